package responses

import (
	"cmp"
	"encoding/json"
	"strings"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// item is one output item, as last stated in full, with the deltas that came for it.
type item struct {
	fields itemFields
	raw    json.RawMessage
	done   bool

	streamed strings.Builder // text, plain reasoning or arguments
	summary  strings.Builder
}

type itemFields struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Content   wire.Content    `json:"content"`
	Phase     string          `json:"phase"`
	Summary   json.RawMessage `json:"summary"`
	Encrypted string          `json:"encrypted_content"`
	CallID    wire.Literal    `json:"call_id"`
	Name      string          `json:"name"`
	Arguments wire.Literal    `json:"arguments"`
	Input     string          `json:"input"`
}

func parseItem(raw json.RawMessage, done bool) *item {
	parsed := &item{raw: raw, done: done}
	_ = wire.Unmarshal(raw, &parsed.fields) // an item without a type is ignored
	return parsed
}

// finish takes over the final statement of the item. What that leaves out stands.
func (i *item) finish(final *item) {
	i.raw, i.done = final.raw, true
	_ = wire.Unmarshal(final.raw, &i.fields)
}

// either chooses between a value as stated and as streamed.
func (i *item) either(stated string) string {
	if i.done {
		return cmp.Or(stated, i.streamed.String())
	}
	return cmp.Or(i.streamed.String(), stated)
}

// part converts the item, unless it holds nothing. The next item may be nil.
func (i *item) part(next *item) (ports.Part, bool) {
	switch i.fields.Type {
	case typeMessage:
		part := ports.Part{Kind: ports.PartText, Text: i.either(i.fields.Content.Text)}
		if i.fields.Phase != "" {
			part.Opaque = wire.Raw(messageEcho{i.fields.Phase})
		}
		return part, part.Text != ""
	case typeCall:
		return ports.Part{Kind: ports.PartCall, Call: &ports.ToolCall{
			ID:        cmp.Or(string(i.fields.CallID), i.fields.ID),
			Name:      i.fields.Name,
			Arguments: i.either(string(i.fields.Arguments)),
		}}, true
	case typeFreeform:
		return ports.Part{Kind: ports.PartCall, Opaque: json.RawMessage(freeformEcho), Call: &ports.ToolCall{
			ID:        cmp.Or(string(i.fields.CallID), i.fields.ID),
			Name:      i.fields.Name,
			Arguments: string(wire.Raw(freeformInput{i.either(i.fields.Input)})),
		}}, true
	case typeReasoning:
		part := i.reasoning(next != nil && next.providerRun())
		return part, part.Text != "" || part.Opaque != nil
	}
	return ports.Part{Kind: ports.PartOpaque, Opaque: i.raw}, i.providerRun() && i.done
}

func (i *item) providerRun() bool {
	kind := i.fields.Type
	return kind != "" && kind != typeMessage && kind != typeCall && kind != typeFreeform && kind != typeReasoning
}

// reasoning can be sent back only if it is encrypted or written out in full: an
// id alone names something that the server did not store.
func (i *item) reasoning(bound bool) ports.Part {
	var sections []wire.Content
	_ = wire.Unmarshal(i.fields.Summary, &sections) // often absent
	texts := make([]string, len(sections))
	for n, section := range sections {
		texts[n] = section.Text
	}
	plain := i.either(i.fields.Content.Text)
	part := ports.Part{Kind: ports.PartReasoning, Text: cmp.Or(plain, strings.Join(texts, "\n\n"), i.summary.String())}

	echo := reasoningItem{Type: typeReasoning, ID: i.fields.ID, Summary: json.RawMessage("[]"), Encrypted: i.fields.Encrypted}
	if len(sections) > 0 {
		echo.Summary = i.fields.Summary
	}
	if plain != "" {
		echo.Content = []contentPart{{Type: "reasoning_text", Text: plain}}
	} else if !bound {
		echo.ID = "" // with its id, OpenAI wants the id of the item after it too
	}
	if echo.Encrypted != "" || plain != "" {
		part.Opaque = wire.Raw(echo)
	}
	return part
}
