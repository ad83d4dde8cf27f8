package ports

import (
	"context"
	"errors"
	"time"
)

// ApprovalMode says who decides on the calls that need approval.
type ApprovalMode string

// The approval modes.
const (
	ModeManual ApprovalMode = "manual" // a person
	ModeAuto   ApprovalMode = "auto"   // a judge model, and a person where it has doubts
	ModePlan   ApprovalMode = "plan"   // nothing may change until a plan is accepted
	ModeBypass ApprovalMode = "bypass" // nobody
)

// Valid reports whether m is one of the modes.
func (m ApprovalMode) Valid() bool {
	return m == ModeManual || m == ModeAuto || m == ModePlan || m == ModeBypass
}

// ErrNobodyToAsk is the answer to any question in a session that no person attends.
var ErrNobodyToAsk = errors.New("nobody is there to ask")

// Person is whoever attends a session.
type Person interface {
	// Ask opens a question and waits. It fails with the context's error, with
	// context.DeadlineExceeded at the question's deadline, or with ErrNobodyToAsk.
	Ask(ctx context.Context, question Question) (Answer, error)
	// Revise replaces the question that has the same ID, if it is open or the next to open.
	Revise(question Question)
}

// Question is something that only a person can settle. Exactly one pointer is set.
type Question struct {
	ID       string    `json:"question_id"` // unique among the session's open questions
	Agent    string    `json:"agent"`       // who asks
	Deadline time.Time `json:"deadline,omitzero"`

	// SubAgent is the ID of the sub-agent that the question comes from or is about.
	SubAgent string `json:"invocation_id,omitempty"`

	Approval *Approval  `json:"approval,omitempty"`
	Form     *Form      `json:"form,omitempty"`
	Plan     *PlanOffer `json:"plan,omitempty"`
	// Failure has the sub-agent's ID as the question's own.
	Failure *AgentFailure `json:"failure,omitempty"`
	// Relayed marks the question of another session, whose calls this one does not show.
	Relayed bool `json:"relayed,omitempty"`
}

// Approval asks whether a call may run.
type Approval struct {
	Call      CallInfo `json:"call"`
	Arguments string   `json:"arguments"`
	Preview   View     `json:"preview,omitzero"`
	Reason    string   `json:"reason"` // why it needs approval
	// Rules is what an answer for the session or the project would remember,
	// such as "go test *". With none, and none in the answer, the call is allowed only once.
	Rules []string `json:"rules,omitempty"`
	// Subjects is what rules must cover to allow the call. There are none if no rule can.
	Subjects []string `json:"subjects,omitempty"`

	Review     Review `json:"review,omitempty"`
	ReviewNote string `json:"review_note,omitempty"` // the judge's reason, or why it failed
}

// Review is how far the judge model has come with an approval. It is empty
// where no judge is involved.
type Review string

// The reviews.
const (
	ReviewPending Review = "pending" // a person may answer, but need not yet
	ReviewPassed  Review = "passed"  // the question is about to close
	ReviewFlagged Review = "flagged"
	ReviewFailed  Review = "failed"
)

// Form holds the agent's own questions.
type Form struct {
	Fields []FormField `json:"fields"`
}

// FormField is one question of a form. Free text is always a valid answer.
type FormField struct {
	Question    string       `json:"question" jsonschema:"Complete in itself"`
	Header      string       `json:"header,omitempty" jsonschema:"A word or two"`
	Options     []FormOption `json:"options,omitempty" jsonschema:"Answers to pick from"`
	MultiSelect bool         `json:"multi_select,omitempty" jsonschema:"Allow several"`
}

// FormOption is an answer on offer.
type FormOption struct {
	Label       string `json:"label" jsonschema:"The answer"`
	Description string `json:"description,omitempty" jsonschema:"What it would mean"`
}

// PlanOffer is a plan that the model has submitted: allowing it leaves plan mode and carries it out.
type PlanOffer struct {
	Text string `json:"text"`
}

// Verdict is a person's decision. The zero value declines.
type Verdict string

// The verdicts.
const (
	Decline         Verdict = ""
	AllowOnce       Verdict = "once" // also submits a form and accepts a plan
	AllowForSession Verdict = "session"
	AllowForProject Verdict = "project"
)

// Answer is the Command that closes a question. It fails with CodeInvalidInput
// if the question is no longer open, or if its Rules do not fit the call.
type Answer struct {
	QuestionID string  `json:"question_id,omitempty"`
	Verdict    Verdict `json:"verdict,omitempty"`
	// Reason tells the model why something was declined.
	Reason string `json:"reason,omitempty"`
	// Arguments, for an approval, replaces the call's own if it is not empty.
	Arguments string `json:"arguments,omitempty"`
	// Rules, for an approval, replaces the rules on offer if there are any.
	Rules []string `json:"rules,omitempty"`
	// Choices, for a form, has one entry for each field.
	Choices []Choice `json:"choices,omitempty"`
	// Mode, for a plan, is the mode to carry it out in; empty is the one before plan mode.
	Mode ApprovalMode `json:"mode,omitempty"`
}

// Choice answers one field: with offered labels, or with one free text, or not at all.
type Choice struct {
	Values []string `json:"values,omitempty"`
	Note   string   `json:"note,omitempty"` // only beside offered labels
}
