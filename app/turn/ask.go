package turn

import (
	"context"
	"errors"
	"strings"

	"icode/domain/history"
	"icode/ports"
)

// ask gets the model's next reply and stores it, recovering from what can be recovered from.
func (t *turn) ask(ctx context.Context) (*ports.Reply, error) {
	for overflowed := false; ; {
		if _, err := t.Arrivals(ctx); err != nil {
			return nil, err
		}
		request, err := t.fittingRequest(ctx)
		if err != nil {
			return nil, err
		}
		reply, partial, err := t.sender.persist(ctx, request, func(delta ports.Delta) { t.journal.Emit(delta) })
		failure, refused := errors.AsType[*ports.ModelError](err)
		switch {
		case err == nil:
			return t.keep(request, history.Admit(t.Gate.Mend(reply), t.journal.Items()))
		case ctx.Err() != nil:
			return nil, errors.Join(ctx.Err(), t.keepPartial(request, partial))
		case !refused:
		case failure.Failure != ports.FailureOverflow:
			err = t.sender.omitRefused(request, failure)
		case overflowed:
			err = t.stillTooLong(failure)
		default:
			overflowed, err = true, t.overflowed(ctx, request, failure)
		}
		if err != nil {
			return nil, err
		}
	}
}

// keep accounts for a reply and stores it.
func (t *turn) keep(request ports.Request, reply ports.Reply) (*ports.Reply, error) {
	reply.Origin, reply.Usage = t.Profile.Origin(), t.sender.account(request, reply)
	t.end.Usage = t.end.Usage.Plus(reply.Usage)
	return &reply, t.journal.Store(ports.Item{Reply: &reply})
}

// keepPartial stores the text of an interrupted reply, which the user has seen.
func (t *turn) keepPartial(request ports.Request, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	_, err := t.keep(request, ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: text}}, Stop: ports.StopInterrupted})
	return err
}
