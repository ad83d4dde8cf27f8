package toolrun

import (
	"context"
	"encoding/json"

	"icode/ports"
)

// Call is a call as hooks and approval see it. Before it is prepared, it has no
// effects and no preview.
type Call struct {
	ports.CallInfo
	Qualified string          // see ports.ToolSpec
	Arguments json.RawMessage // a JSON object
	Preview   ports.View
	// Edited is set once a person has rewritten the arguments, which approves them.
	Edited bool
}

// Hooks are the user's own programs around a call.
type Hooks interface {
	// BeforeCall returns the arguments to go on with, or a *Denial.
	BeforeCall(ctx context.Context, call Call) (json.RawMessage, error)
	// AfterPrepare sees the call again, with its effects, and may return a *Denial.
	AfterPrepare(ctx context.Context, call Call) error
	// AfterCall returns text to add to the result. Cause is the error that
	// stopped the call, if one did.
	AfterCall(ctx context.Context, call Call, result ports.ToolResult, cause error) string
}

// Approver decides whether a prepared call may run. It may wait for a person.
type Approver interface {
	// Approve returns a *Denial to refuse the call. If it returns arguments, the
	// call is prepared with those and comes back Edited.
	Approve(ctx context.Context, call Call) (edited json.RawMessage, err error)
}

// Denial is the refusal of a call by a person, a rule or a hook.
type Denial struct {
	Problem string // a few words for people, such as "declined"
	Message string // for the model: why, and what it can do instead
	ByHook  bool
}

func (d *Denial) Error() string { return d.Message }
