package acp

import (
	"context"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

type promptParams struct {
	Prompt []sdk.ContentBlock `json:"prompt"`
}

func (s *session) prompt(ctx context.Context, params promptParams) (later, error) {
	if err := s.checkIdle(); err != nil {
		return nil, err
	}
	prompt, err := compose(params.Prompt, s.server.Picture)
	if err != nil {
		return nil, err
	}
	if call, found := s.server.Slash.Find(prompt.Text); found && len(prompt.Images) == 0 {
		return s.runCommand(ctx, call)
	}
	return s.takeTurn(ctx, prompt)
}

// checkIdle also counts a turn that has ended but has updates on their way.
func (s *session) checkIdle() error {
	if s.follower.Busy() {
		return ports.Errorf(ports.CodeTurnRunning,
			"A prompt is still running in this session. Wait for its reply, or send session/cancel.")
	}
	return nil
}

// takeTurn starts a turn. Its reply comes after all its updates.
func (s *session) takeTurn(ctx context.Context, command ports.Command) (later, error) {
	wait, err := s.follower.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	return func() (any, error) { return s.conclude(wait()) }, nil
}

func (s *session) conclude(end ports.TurnEnded) (any, error) {
	s.knownMu.Lock()
	known := s.known
	s.knownMu.Unlock()
	usage := usageOf(known.Usage.Session)
	response := sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn, Usage: &usage}
	switch {
	case end.Outcome == ports.TurnInterrupted:
		response.StopReason = sdk.StopReasonCancelled
	case end.Outcome == ports.TurnOK && known.CutOff:
		response.StopReason = sdk.StopReasonMaxTokens
	case end.Error != nil:
		message := explain(end.Error)
		s.notify("error", object{"code": end.Error.Code, "message": message, "recoverable": true})
		return nil, sdk.NewRequestError(rpcInternal, message, object{
			"code":    end.Error.Code,
			"message": message,
			"usage":   usage,
		})
	}
	return response, nil
}

func usageOf(usage ports.Usage) sdk.Usage {
	return sdk.Usage{
		InputTokens:       int64(usage.Input),
		OutputTokens:      int64(usage.Output),
		TotalTokens:       int64(usage.Input + usage.Output),
		CachedReadTokens:  optional(int64(usage.CacheRead)),
		CachedWriteTokens: optional(int64(usage.CacheWrite)),
		ThoughtTokens:     optional(int64(usage.Reasoning)),
	}
}
