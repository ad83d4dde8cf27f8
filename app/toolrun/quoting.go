package toolrun

import (
	"context"
	"errors"

	"icode/ports"
)

// QuotingError is a failure of Prepare that tells of the content of files, as
// that of an edit which does not fit does. The model gets it only if it may read them.
type QuotingError struct {
	Err   error
	Title ports.Title
	Reads []ports.Effect
}

func (e *QuotingError) Error() string { return e.Err.Error() }
func (e *QuotingError) Unwrap() error { return e.Err }

// disclosed returns a call's error, or in its place the refusal to read what it quotes.
func (c *call) disclosed(ctx context.Context, err error) error {
	quoting, ok := errors.AsType[*QuotingError](err)
	if !ok || c.gate.Approver == nil {
		return err
	}
	read := Call{Arguments: c.Arguments, CallInfo: ports.CallInfo{
		ID: c.ID, Tool: "read_file", Kind: ports.KindRead, Title: quoting.Title, Effects: quoting.Reads,
	}}
	if _, refusal := c.gate.Approver.Approve(ctx, read); refusal != nil {
		return refusal
	}
	return err
}
