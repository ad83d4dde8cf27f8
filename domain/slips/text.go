package slips

import (
	"encoding/json"
	"slices"
	"strings"
)

// EndsInCall reports whether the text of a reply ends in a call, of one of the known tools,
// that the server did not take as one. Markup that is only quoted or explained does not count.
func EndsInCall(text string, known []string) bool {
	text = strings.TrimSpace(text)
	return len(known) > 0 && (endsInMarkup(text, known) || endsInEnvelope(text, known))
}

// endsInMarkup knows how the chat templates of open models start a call.
func endsInMarkup(text string, known []string) bool {
	closed := strings.LastIndexAny(text, ">}])") == len(text)-1
	return slices.ContainsFunc([]string{
		"<tool_call", "<function=", "<function_call", "<invoke ", "<minimax:tool_call", "[TOOL_CALLS]",
		"[TOOL_REQUEST]", "<|tool_call",
		"<|python_tag|>", "<|channel|>", "<｜tool▁call", "<｜DSML｜", "to=functions.",
	}, func(opener string) bool {
		before, after, found := strings.Cut(text, opener)
		inCode := strings.Count(before, "`")%2 == 1
		namesTool := slices.ContainsFunc(known, func(name string) bool { return strings.Contains(after, name) })
		return found && (before == "" && !strings.HasPrefix(after, "> ") || !inCode && closed && namesTool)
	})
}

// maxEnvelopeStarts bounds the lines that are tried as the start of an envelope.
const maxEnvelopeStarts = 20

// endsInEnvelope looks for {"name": ..., "arguments": ...} on the last lines, bare, listed or fenced.
func endsInEnvelope(text string, known []string) bool {
	offset, tried := 0, 0
	for line := range strings.Lines(text) {
		if strings.IndexAny(line, "{[") == 0 && tried < maxEnvelopeStarts {
			tried++
			if object, ok := Object(text[offset:]); ok && isEnvelope(object, known) {
				return true
			}
		}
		offset += len(line)
	}
	return false
}

func isEnvelope(object string, known []string) bool {
	var call struct {
		Name                  string
		Arguments, Parameters json.RawMessage
	}
	if json.Unmarshal([]byte(object), &call) != nil {
		return false
	}
	return len(call.Arguments)+len(call.Parameters) > 0 && ToolName(call.Name, known) != ""
}
