package chat

import (
	"slices"
	"strconv"

	"icode/adapters/tui/action"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// viewer searches, folds and moves through the transcript.
type viewer struct {
	env        ui.Env
	state      *State
	transcript *transcript.View
}

func (v viewer) actions() action.Table {
	return action.Table{
		{
			Name:  "find",
			Usage: "[text]",
			Keys:  []string{"ctrl+s"},
			Help:  "Search the conversation",
			Run:   v.transcript.Search,
		},
		{
			Name:     "turns",
			Help:     "Jump to an earlier turn",
			Disabled: v.state.needsTurn,
			Run:      action.Plain(v.pickTurn),
		},
		{
			Name: "fold",
			Help: "Collapse or expand all tool calls",
			Run:  action.Plain(v.transcript.ToggleFold),
		},
		{
			Name: "open",
			Keys: []string{"f6"},
			Help: "Open or close one tool call, group or thought",
			More: "Up and Down move a cursor through the conversation, and Enter opens what it is on.",
			Run:  action.Plain(v.browseCalls),
		},
		{
			Name: "verbose",
			Keys: []string{"f3"},
			Help: "Show or shorten reasoning and tool output",
			Run:  action.Plain(v.transcript.ToggleDetail),
		},
	}
}

func (v viewer) pickTurn() {
	var options []widget.Option
	for _, t := range slices.Backward(v.state.turns) {
		number := strconv.Itoa(t.number)
		options = append(options, widget.Option{Value: number, Label: number + "  " + t.label})
	}
	widget.Pick(v.env, widget.Picking{Title: v.env.T("Turns"), Options: options, Chosen: func(value string) {
		number, _ := strconv.Atoi(value) // it is one of those above
		v.transcript.JumpToTurn(number)
	}})
}

func (v viewer) browseCalls() {
	if !v.transcript.Browse() {
		v.env.Toast(ui.Info, v.env.T("There is nothing to open yet."))
	}
}
