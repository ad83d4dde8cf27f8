package acp

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// turns answers the client's prompts.
type turns struct {
	session    *session
	unprompted *unprompted
	// compacting is set while the latest prompt is the user's own request for a summary.
	compacting atomic.Bool
	// asides has the way to stop each command that is at work outside a turn, by its context.
	asides sync.Map
}

func newTurns(s *session) *turns { return &turns{session: s, unprompted: newUnprompted(s.out)} }

type promptParams struct {
	Prompt []sdk.ContentBlock `json:"prompt"`
}

func prompt(ctx context.Context, s *session, params promptParams) (later, error) {
	if err := s.checkIdle(); err != nil {
		return nil, err
	}
	prompt, err := compose(params.Prompt, s.server.Picture)
	if err != nil {
		return nil, err
	}
	s.turns.unprompted.catchUp()
	if call, found := s.server.Slash.Find(prompt.Text); found && len(prompt.Images) == 0 {
		return s.turns.runCommand(ctx, call)
	}
	return s.turns.take(ctx, prompt)
}

func cancelTurn(_ context.Context, s *session, _ none) (none, error) {
	s.interrupt()
	return none{}, nil
}

// take starts a turn. Its reply comes after all its updates.
func (t *turns) take(ctx context.Context, command ports.Command) (later, error) {
	prompt, isPrompt := command.(ports.Prompt)
	_, isCompact := command.(ports.Compact)
	t.compacting.Store(isCompact)
	before := t.session.core.State().Turn
	wait, err := t.session.follower.Run(ctx, command)
	switch {
	case err != nil && isPrompt && ports.AsError(err).Code == ports.CodeTurnRunning:
		return t.join(ctx, prompt)
	case err != nil:
		return nil, err
	}
	return func() (any, error) {
		end := wait()
		t.compacting.Store(false)
		if end.Turn == before+1 && t.dropIfRefused(ctx, end) {
			return t.reply(sdk.StopReasonRefusal), nil
		}
		return t.conclude(end)
	}, nil
}

// join adds a prompt to a turn that the session has started by itself, and ends with that.
func (t *turns) join(ctx context.Context, prompt ports.Prompt) (later, error) {
	wait, err := t.session.follower.Run(ctx, ports.Send{Text: prompt.Text, Images: prompt.Images})
	if err != nil {
		return nil, err
	}
	t.unprompted.join()
	return func() (any, error) { return t.conclude(wait()) }, nil
}

// dropIfRefused takes a turn that a content filter stopped out of the conversation,
// as the stop reason "refusal" promises. One that has done some work stays, and fails.
func (t *turns) dropIfRefused(ctx context.Context, end ports.TurnEnded) bool {
	if end.Error == nil || end.Error.Failure != ports.FailureFiltered || end.ToolCalls > 0 {
		return false
	}
	if t.session.do(ctx, ports.Rollback{Keep: end.Turn - 1, Conversation: true}) != nil {
		return false
	}
	t.session.out.say(t.session.out.tellFailure(end.Error) + "\n\nThis prompt is left out of the conversation.")
	return true
}

func (t *turns) conclude(end ports.TurnEnded) (any, error) {
	switch {
	case end.Outcome == ports.TurnInterrupted:
		return t.reply(sdk.StopReasonCancelled), nil
	case end.Outcome == ports.TurnOK && t.session.mirror.told().CutOff:
		return t.reply(sdk.StopReasonMaxTokens), nil
	case end.Error == nil, end.Goal != nil && end.Goal.Status == ports.GoalBlocked: // the relay has told why
		return t.reply(sdk.StopReasonEndTurn), nil
	case end.Error.Code == ports.CodeMaxSteps:
		t.session.out.say(end.Error.Message)
		return t.reply(sdk.StopReasonMaxTurnRequests), nil
	}
	message := t.session.out.tellFailure(end.Error)
	data := object{"code": end.Error.Code, "message": message, "usage": t.usage()}
	return nil, sdk.NewRequestError(rpcInternal, message, data)
}

func (t *turns) reply(reason sdk.StopReason) sdk.PromptResponse {
	return sdk.PromptResponse{StopReason: reason, Usage: new(t.usage())}
}

func (t *turns) usage() sdk.Usage {
	usage := t.session.mirror.told().Usage.Session
	return sdk.Usage{
		InputTokens:       int64(usage.Input),
		OutputTokens:      int64(usage.Output),
		TotalTokens:       int64(usage.Input + usage.Output),
		CachedReadTokens:  optional(int64(usage.CacheRead)),
		CachedWriteTokens: optional(int64(usage.CacheWrite)),
		ThoughtTokens:     optional(int64(usage.Reasoning)),
	}
}

// runCommand answers a prompt with a command's turn, or with words that the model never sees.
func (t *turns) runCommand(ctx context.Context, call ports.SlashCall) (later, error) {
	s := t.session
	result, err := s.server.Slash.Run(ctx, s.core, call)
	switch {
	case err != nil:
		return nil, err
	case result.Turn != nil:
		return t.take(ctx, result.Turn)
	case result.Aside != nil:
		return t.answerAside(ctx, result.Aside), nil
	case result.View.Rollback != nil:
		s.mirror.tellRollback(*result.View.Rollback)
	}
	s.mirror.tellChanges()
	s.out.say(result.Text)
	return func() (any, error) { return t.reply(sdk.StopReasonEndTurn), nil }, nil
}

func (t *turns) answerAside(ctx context.Context, aside ports.Aside) later {
	ctx, stop := context.WithCancel(ctx)
	t.asides.Store(ctx, stop)
	return func() (any, error) {
		defer stop()
		defer t.asides.Delete(ctx)
		answer, err := aside(ctx)
		if errors.Is(err, context.Canceled) {
			return t.reply(sdk.StopReasonCancelled), nil
		} else if err != nil {
			return nil, err
		}
		t.session.mirror.tellChanges()
		t.session.out.say(answer)
		return t.reply(sdk.StopReasonEndTurn), nil
	}
}

func (t *turns) stopAsides() {
	for _, stop := range t.asides.Range {
		stop.(context.CancelFunc)()
	}
}
