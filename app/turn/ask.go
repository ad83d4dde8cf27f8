package turn

import (
	"context"
	"errors"
	"strings"
	"time"

	"icode/domain/history"
	"icode/ports"
)

// silenceInterval is how often people hear that the model is still silent.
const silenceInterval = 15 * time.Second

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
		reply, partial, err := t.persist(ctx, request, func(delta ports.Delta) { t.journal.Emit(delta) })
		failure, refused := errors.AsType[*ports.ModelError](err)
		switch {
		case err == nil:
			return t.keep(request, history.Admit(t.Gate.Mend(reply), t.journal.Items()))
		case ctx.Err() != nil:
			return nil, errors.Join(ctx.Err(), t.keepPartial(request, partial))
		case !refused:
		case failure.Failure != ports.FailureOverflow:
			err = t.omitRefused(request, failure)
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

// generate makes one request, passing on its deltas and reporting long silences.
func (t *turn) generate(ctx context.Context, request ports.Request, show func(ports.Delta)) (reply ports.Reply, partial string, err error) {
	silence := watchSilence(t.Clock, silenceInterval, func(silent time.Duration) {
		t.journal.Emit(ports.Waiting{SilentMS: silent.Milliseconds()})
	})
	defer silence.stop()
	var text strings.Builder
	reply, err = t.Model.Generate(ctx, request, func(delta ports.Delta) {
		silence.broken()
		if delta.Kind == ports.PartText {
			text.WriteString(delta.Text)
		}
		show(delta)
	})
	return reply, text.String(), err
}

// keep accounts for a reply and stores it.
func (t *turn) keep(request ports.Request, reply ports.Reply) (*ports.Reply, error) {
	reply.Origin, reply.Usage = t.Profile.Origin(), t.account(request, reply)
	t.end.Usage = t.end.Usage.Plus(reply.Usage)
	return &reply, t.journal.Store(ports.Item{Reply: &reply})
}

// account learns from what an exchange used, and pays for it.
func (t *turn) account(request ports.Request, reply ports.Reply) ports.Usage {
	if reply.Usage.Input > 0 {
		t.checkWindow(request, reply.Usage)
		t.Gauge.observe(request, reply.Usage)
	}
	usage := price(t.Profile, request, reply)
	t.Budget.spend(usage)
	return usage
}

// keepPartial stores the text of an interrupted reply, which the user has seen.
func (t *turn) keepPartial(request ports.Request, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	_, err := t.keep(request, ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: text}}, Stop: ports.StopInterrupted})
	return err
}
