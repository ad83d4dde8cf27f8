package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	titleChars   = 200
	maxLocations = 50
	// liveBytes is how much of a running call's output is shown. Each update repeats all of it.
	liveBytes = 4 << 10
)

// calls follows the tool calls of a conversation.
type calls struct {
	uses    map[string]int // some models give the calls of every reply the same ids
	running map[string]*call
	// terminals is set if the client draws the output of commands in terminals.
	terminals bool
}

type call struct {
	id       sdk.ToolCallId
	preview  ports.View
	tool     string
	output   string
	terminal *terminal // nil unless one shows its output
}

func newCalls(c *client) calls {
	return calls{uses: map[string]int{}, running: map[string]*call{}, terminals: c.offersExtension(terminalOutput)}
}

// number gives a new call an id that is unique in the session, and the same in a replay.
func (c calls) number(id string) sdk.ToolCallId {
	if c.uses[id]++; c.uses[id] > 1 {
		return sdk.ToolCallId(fmt.Sprintf("%s#%d", id, c.uses[id]))
	}
	return sdk.ToolCallId(id)
}

// id is the client's id of a running call.
func (c calls) id(id string) sdk.ToolCallId {
	if running := c.running[id]; running != nil {
		return running.id
	}
	return sdk.ToolCallId(id)
}

// tool is the name of a running call's tool.
func (c calls) tool(id string) string { return cmp.Or(c.running[id], &call{}).tool }

func (c calls) start(started ports.CallStarted) sdk.SessionUpdate {
	running := &call{id: c.number(started.ID), tool: started.Tool, preview: started.Preview}
	c.running[started.ID] = running
	update := &sdk.SessionUpdateToolCall{
		Name:       optional(started.Tool),
		ToolCallId: c.id(started.ID),
		Title:      title(started.CallInfo),
		Kind:       kind(started.Kind),
		Status:     sdk.ToolCallStatusInProgress,
		Locations:  locations(started.CallInfo, started.Preview),
		Content:    diffs(started.Preview),
		RawInput:   rawInput(started.Arguments),
	}
	if command := started.Preview.Terminal; command != nil && c.terminals {
		running.terminal = &terminal{id: running.id}
		running.terminal.open(update, command.Dir)
	}
	return sdk.SessionUpdate{ToolCall: update}
}

func (c calls) output(more ports.CallOutput) (update sdk.SessionUpdate, news bool) {
	call := c.running[more.CallID]
	if call == nil {
		return update, false
	}
	if call.terminal != nil {
		return call.terminal.print(more.Text)
	}
	call.output = clip.Tail(call.output+more.Text, liveBytes)
	return sdk.UpdateToolCall(call.id, sdk.WithUpdateContent(verbatim(termtext.Plain(call.output)))), true
}

func (c calls) end(result ports.ToolResult) sdk.SessionUpdate {
	defer delete(c.running, result.ID)
	status := sdk.ToolCallStatusFailed
	if result.Status == ports.CallOK {
		status = sdk.ToolCallStatusCompleted
	}
	view := result.View
	call := c.running[result.ID]
	if call != nil && call.terminal != nil {
		return call.terminal.close(result, status)
	}
	if call != nil && slices.EqualFunc(call.preview.Diffs(), view.Diffs(), sameChange) {
		view = call.preview
	}
	content := diffs(view)
	if content == nil {
		content = verbatim(result.Text)
	}
	for _, image := range result.Images {
		content = append(content, sdk.ToolContent(imageBlock(image)))
	}
	return sdk.UpdateToolCall(c.id(result.ID), sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content),
		sdk.WithUpdateRawOutput(result.Text), sdk.WithUpdateLocations(locations(result.CallInfo, result.View)))
}

func sameChange(a, b ports.DiffView) bool { return a.Unified == b.Unified }

// title leaves out the verb that the kind of a command or a file already says.
func title(info ports.CallInfo) string {
	text := strings.TrimSpace(info.Title.Verb + " " + info.Title.Subject)
	if slices.Contains([]ports.ToolKind{ports.KindShell, ports.KindRead, ports.KindWrite}, info.Kind) {
		text = cmp.Or(info.Title.Subject, text)
	}
	return cmp.Or(clip.Line(text, titleChars), info.Tool)
}

func kind(kind ports.ToolKind) sdk.ToolKind {
	switch kind {
	case ports.KindRead, ports.KindDocuments:
		return sdk.ToolKindRead
	case ports.KindWrite:
		return sdk.ToolKindEdit
	case ports.KindShell:
		return sdk.ToolKindExecute
	case ports.KindSearch, ports.KindWebSearch:
		return sdk.ToolKindSearch
	case ports.KindWebFetch:
		return sdk.ToolKindFetch
	default:
		return sdk.ToolKindOther
	}
}

func rawInput(arguments string) json.RawMessage {
	if !json.Valid([]byte(arguments)) {
		return nil
	}
	return json.RawMessage(strings.ToValidUTF8(arguments, "\uFFFD"))
}

// locations lists the places that an editor can follow the agent to.
func locations(info ports.CallInfo, view ports.View) []sdk.ToolCallLocation {
	places := []sdk.ToolCallLocation{}
	switch {
	case view.Diffs() != nil:
		for _, diff := range view.Diffs() {
			places = append(places, sdk.ToolCallLocation{Path: diff.Path, Line: optional(firstChange(diff.Unified))})
		}
	case view.Locations != nil:
		for _, found := range view.Locations.Locations[:min(len(view.Locations.Locations), maxLocations)] {
			places = append(places, sdk.ToolCallLocation{Path: found.Path, Line: optional(int64(found.Line))})
		}
	case (info.Kind == ports.KindRead || info.Kind == ports.KindWrite) && len(info.Effects) > 0:
		places = append(places, sdk.ToolCallLocation{Path: info.Effects[0].Target})
	}
	return places
}

// verbatim fences text, since editors draw content as Markdown.
func verbatim(text string) []sdk.ToolCallContent {
	if text = strings.TrimRight(text, "\n"); text == "" {
		return []sdk.ToolCallContent{}
	}
	return []sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(ports.Fenced("", text)))}
}
