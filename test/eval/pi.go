package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
)

// piReserve is pi's default for the tokens that it keeps free. It would compact a smaller window after every reply.
const piReserve = 16384

// pi is @earendil-works/pi-coding-agent with its default tools.
type pi struct{ program string }

func (a pi) command(ctx context.Context, s scratch, j job) (*exec.Cmd, error) {
	model, home := j.server, filepath.Join(s.home(), ".pi", "agent")
	cmd := s.command(ctx, a.program, "--provider", profileName, "--model", model.model, "--mode", "json", "-p", j.prompt)
	cmd.Env = append(cmd.Env, "PI_OFFLINE=1", "PI_TELEMETRY=0")
	provider := object{
		"baseUrl": model.url, "api": "openai-completions", "apiKey": placeholderKey,
		"models": []object{{"id": model.model, "contextWindow": model.window, "maxTokens": model.reply}},
	}
	return cmd, errors.Join(
		writeJSON(filepath.Join(home, "models.json"), object{"providers": object{profileName: provider}}),
		writeJSON(filepath.Join(home, "settings.json"), object{
			"compaction":        object{"reserveTokens": min(piReserve, model.window/4)},
			"httpIdleTimeoutMs": model.patience.Milliseconds(),
			"retry":             object{"provider": object{"timeoutMs": model.patience.Milliseconds()}},
		}))
}

// piEvent is what is read of a line of `pi --mode json`.
type piEvent struct {
	Type    string
	IsError bool
	Message struct {
		Role, StopReason string
		Content          []struct{ Text string }
	}
}

func (pi) read(t trace) (w work, err error) {
	w.ending = "error"
	for line := range bytes.Lines(t.stdout) {
		var e piEvent
		if json.Unmarshal(line, &e) != nil {
			continue // an event of another shape, or one that the time limit cut
		}
		switch {
		case e.Type == "tool_execution_end":
			w.countCall(e.IsError)
		case e.Type == "message_end" && e.Message.Role == "assistant":
			w.answer, w.ending = e.answer()
		}
	}
	return w, nil
}

func (e piEvent) answer() (text, how string) {
	if reason := e.Message.StopReason; reason != "stop" && reason != "length" {
		return "", "error"
	}
	for _, part := range e.Message.Content {
		text += part.Text
	}
	return text, ending(text)
}
