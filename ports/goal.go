package ports

// The codes of a goal that has stopped short of being complete.
const (
	CodeGoalBlocked Code = "goal_blocked"
	CodeGoalPaused  Code = "goal_paused"
)

// KindGoal is the kind of the tool with which the model reports on a goal.
const KindGoal ToolKind = "goal"

// GoalSender is the From of the messages that keep a goal going.
const GoalSender = "icode:goal"

// ContinuesGoal reports whether an item is the message of a goal's automatic turn, which says nothing new.
func (i Item) ContinuesGoal() bool { return i.User != nil && i.User.From == GoalSender }

// GoalStatus is how a goal stands.
type GoalStatus string

// The statuses. A goal is active only while a turn runs.
const (
	GoalActive   GoalStatus = "active"
	GoalPaused   GoalStatus = "paused"  // by the user, an interruption or an error
	GoalBlocked  GoalStatus = "blocked" // by an obstacle, a spent budget, its check or a lack of progress
	GoalComplete GoalStatus = "complete"
)

// GoalAmounts is what a goal may spend, where 0 is no limit, or what it has spent.
type GoalAmounts struct {
	Turns int `json:"turns,omitempty"`
	// Tokens is input and output together.
	Tokens int   `json:"tokens,omitempty"`
	MS     int64 `json:"ms,omitempty"`
	// Cost is in US dollars.
	Cost float64 `json:"cost_usd,omitempty"`
}

// Goal is an objective that a session pursues over automatic turns.
type Goal struct {
	Objective string `json:"objective"`
	// Criterion says in words when it is complete. With a Check, only that completes it.
	Criterion string `json:"criterion,omitempty"`
	Check     Check  `json:"check,omitzero"`
	MaxRounds *int   `json:"max_rounds,omitempty"`
	// ByModel is set unless the user gave it.
	ByModel bool `json:"by_model,omitempty"`

	// Status is empty for a goal in the queue. Reason says why it is paused or blocked.
	Status GoalStatus  `json:"status,omitempty"`
	Reason string      `json:"reason,omitempty"`
	Budget GoalAmounts `json:"budget,omitzero"`
	Spent  GoalAmounts `json:"spent,omitzero"`
	// FirstTurn and LastTurn are the session's turns that began it and that last worked on it.
	FirstTurn int `json:"first_turn,omitempty"`
	LastTurn  int `json:"last_turn,omitempty"`
}

// Goals is a session's goal and the queue behind it. It is also an Event, sent when it changes.
type Goals struct {
	// Current is nil once a goal is complete or cancelled.
	Current  *Goal  `json:"goal,omitempty"`
	Upcoming []Goal `json:"upcoming,omitempty"`
}

// GoalStart makes a Prompt the start of a goal: its text is the objective, and its check the goal's.
type GoalStart struct {
	Budget GoalAmounts `json:"budget,omitzero"`
	// Replace drops the goal that there is.
	Replace bool `json:"replace,omitempty"`
	// Resume takes that goal up again, or else the first in the queue. The prompt needs no text then.
	Resume bool `json:"resume,omitempty"`
}

// GoalAction is what a ChangeGoal does.
type GoalAction string

// The actions.
const (
	PauseGoal   GoalAction = "pause"
	CancelGoal  GoalAction = "cancel"
	BudgetGoal  GoalAction = "budget" // takes the Budget of Goal
	QueueGoal   GoalAction = "queue"  // adds Goal to the end of the queue
	DropGoal    GoalAction = "drop"   // takes the goal at Position out of the queue
	PromoteGoal GoalAction = "first"  // moves it to the front
)

// ChangeGoal is the Command for all that starts no turn. It may come at any time, and interrupts nothing.
type ChangeGoal struct {
	Action   GoalAction `json:"action,omitempty"`
	Goal     Goal       `json:"goal,omitzero"`
	Position int        `json:"position,omitempty"` // from 1
}

func (ChangeGoal) isCommand() {}
func (Goals) isEvent()        {}

// GoalsView is what /goal came to.
type GoalsView struct {
	Goals Goals
	// Done is empty if it only shows them.
	Done GoalAction
}
