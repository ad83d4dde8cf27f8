package chat

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/question"
)

// questionActions is the way back to a question that was set aside.
func questionActions(queue *question.Queue) action.Table {
	return action.Table{{
		Keys: []string{question.AsideKey},
		Help: "Go back to the approval or the plan that is waiting",
		Run:  action.Plain(queue.BringBack),
	}}
}
