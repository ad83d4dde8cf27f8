package acp

import (
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	// terminalOutput is the flag of a client that can draw output in a terminal without running the command.
	terminalOutput = "terminal_output"
	// wholeBytes is how much output is sure to come live with nothing skipped.
	wholeBytes = 16 << 10
)

// terminal shows a command that icode runs in one of the client's terminals. The
// client is never asked to run one: terminal/create cannot take keys out of the
// environment, and its output is on the screen before it could be masked.
type terminal struct {
	id sdk.ToolCallId
	// unfinished is the last line, which waits for its end, since escape sequences reach across pieces.
	unfinished string
	received   int // bytes
}

func (t *terminal) content() []sdk.ToolCallContent {
	return []sdk.ToolCallContent{sdk.ToolTerminalRef(string(t.id))}
}

func (t *terminal) open(call *sdk.SessionUpdateToolCall, dir string) {
	call.Content = t.content()
	call.Meta = withMeta(call.Meta, "terminal_info", object{"terminal_id": t.id, "cwd": dir})
}

// print names the terminal each time, since a permission request replaces a call's content.
func (t *terminal) print(text string) (update sdk.SessionUpdate, news bool) {
	t.received += len(text)
	text = t.unfinished + text
	end := strings.LastIndexByte(text, '\n') + 1
	t.unfinished = clip.Tail(text[end:], wholeBytes)
	update = sdk.UpdateToolCall(t.id, sdk.WithUpdateContent(t.content()))
	update.ToolCallUpdate.Meta = sdk.PatchSet(t.output(text[:end]))
	return update, end > 0
}

func (t *terminal) output(text string) sdk.Meta {
	return withMeta(nil, terminalOutput, object{"terminal_id": t.id, "data": termtext.Plain(text)})
}

// close adds the result's text where that says more than the terminal: why the
// command did not end by itself, or what was skipped of a flood.
func (t *terminal) close(result ports.ToolResult, status sdk.ToolCallStatus) sdk.SessionUpdate {
	var exitCode *int
	if result.View.Terminal != nil {
		exitCode = result.View.Terminal.ExitCode
	}
	rest, content := t.unfinished, t.content()
	switch {
	case t.received == 0:
		rest = result.Text
	case exitCode == nil || t.received > wholeBytes:
		content = append(content, verbatim(result.Text)...)
	}
	update := sdk.UpdateToolCall(t.id, sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content))
	exit := object{"terminal_id": t.id, "exit_code": exitCode}
	update.ToolCallUpdate.Meta = sdk.PatchSet(withMeta(t.output(rest), "terminal_exit", exit))
	return update
}
