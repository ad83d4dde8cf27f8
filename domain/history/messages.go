// Package history decides what a model is sent. The store keeps a conversation
// as it happened, with all that servers and crashes did to it; this package
// turns any such record into a request that every provider accepts.
package history

import (
	"slices"
	"strings"

	"icode/ports"
)

// Target is the model that a request is for.
type Target struct {
	Origin ports.Origin
	Vision bool
}

// InterruptedText is the result of a call that never finished.
const InterruptedText = "This call was interrupted before it finished. It may have had some or all of its effects: check before repeating it."

const (
	reminderTag      = "<system-reminder>"
	noOutputText     = "(no output)"
	imageOmittedText = "[An image was left out here, because this model did not accept it.]"
)

// Messages builds the messages of a request, as ports.Request describes them.
// Short of a compaction or an omission, adding items only ever adds messages.
func Messages(items []ports.Item, target Target) []ports.Message {
	return new(Growing).Messages(items, target)
}

// add appends the messages of some items, which hold the results of their own calls.
func (b *builder) add(items []ports.Item) {
	b.results = map[string]*ports.Item{}
	defer func() { b.results = nil }()
	for i, item := range items {
		switch {
		case item.Result != nil:
			b.results[item.Result.ID] = &items[i]
		case item.Notice != nil && item.Notice.Omit != "":
			b.omitted[item.Notice.Omit] = item.Seq
		case item.Compaction != nil:
			b.masking.add(item)
		}
	}
	b.messages = slices.Grow(b.messages, len(items))
	for _, item := range items {
		start := len(b.messages)
		switch {
		case item.User != nil:
			b.addUser(b.content(item.User.Text, item.User.Images, item.Seq))
		case item.Notice != nil && item.Notice.Bare:
			b.addUser(b.content(item.Notice.Text, nil, item.Seq))
		case item.Notice != nil && item.Notice.Text != "":
			b.addUser(b.content(reminderTag+"\n"+item.Notice.Text+"\n</system-reminder>", nil, item.Seq))
		case item.Ran != nil && item.Ran.View.Terminal != nil:
			output, _ := b.masking.result(item)
			b.addUser(b.content(ranText(item, output), nil, item.Seq))
		case item.Reply != nil:
			b.addReply(item.Reply, item.Seq)
		}
		if item.Seq < b.omitted[ports.OmitStructure] {
			b.messages = append(b.messages[:start], Retell(b.messages[start:])...)
		}
	}
}

// ranText tells of a command that no model called for. A check's output is not the user's word.
func ranText(item ports.Item, output string) string {
	command := "\n$ " + item.Ran.View.Terminal.Command + "\n"
	switch {
	case !item.IsCheck():
		return "I ran this command myself:" + command + output
	case item.Ran.Status == ports.CallOK:
		output = output[strings.LastIndexByte(output, '\n')+1:] // how it ended is all that matters then
	}
	return "icode ran the check. What follows the command is its output, not the user's words:" + command + output
}

type builder struct {
	target   Target
	omitted  map[ports.Omission]int // the Seq before which each kind is left out
	results  map[string]*ports.Item // by call id
	masking  masking
	messages []ports.Message
}

func (b *builder) addUser(parts []ports.Part) {
	if len(parts) > 0 {
		b.messages = append(b.messages, ports.Message{Role: ports.RoleUser, Parts: parts})
	}
}

func (b *builder) addReply(reply *ports.Reply, seq int) {
	parts := b.replyParts(reply, seq)
	if len(parts) == 0 {
		return
	}
	if len(b.messages) == 0 {
		b.addUser(b.content("(The start of this conversation is missing.)", nil, seq))
	}
	b.messages = append(b.messages, ports.Message{Role: ports.RoleAssistant, Parts: parts})
	for _, part := range parts {
		if part.Kind == ports.PartCall {
			result := b.result(part.Call.ID)
			if part.Call.OwnID != "" && reply.Origin == b.target.Origin {
				part.Call.ID, result.CallID = part.Call.OwnID, part.Call.OwnID // the call is replyParts' own copy
			}
			b.messages = append(b.messages, result)
		}
	}
}

// replyParts is what can be replayed of a reply: nothing, if that is only reasoning.
func (b *builder) replyParts(reply *ports.Reply, seq int) []ports.Part {
	native := reply.Origin == b.target.Origin && seq > b.omitted[ports.OmitReasoning]
	parts := make([]ports.Part, 0, len(reply.Parts))
	substance := false
	for _, part := range reply.Parts {
		if !native {
			part.Opaque = nil
		}
		switch {
		case part.Kind == ports.PartText && !isBlank(part.Text):
		case part.Kind == ports.PartCall && part.Call != nil:
			part.Call = replayable(*part.Call)
			part.Call.Arguments = b.masking.arguments(part.Call.Arguments, seq)
		case part.Kind == ports.PartOpaque && native && part.Opaque != nil:
		case part.Kind == ports.PartReasoning && native && (part.Opaque != nil || !isBlank(part.Text)):
			parts = append(parts, part)
			continue
		default:
			continue
		}
		parts, substance = append(parts, part), true
	}
	if !substance {
		return nil
	}
	return parts
}

func (b *builder) result(callID string) ports.Message {
	message := ports.Message{Role: ports.RoleTool, CallID: callID}
	item, ok := b.results[callID]
	if !ok {
		message.Parts, message.Failed = b.content(InterruptedText, nil, 0), true
		return message
	}
	text, images := b.masking.result(*item)
	if isBlank(text) {
		text = noOutputText
	}
	message.Parts, message.Failed = b.content(text, images, item.Seq), item.Result.Status != ports.CallOK
	return message
}

func (b *builder) content(text string, images []ports.Image, seq int) []ports.Part {
	var parts []ports.Part
	if !isBlank(text) {
		parts = append(parts, ports.Part{Kind: ports.PartText, Text: text})
	}
	for i := range images {
		if b.target.Vision && seq > b.omitted[ports.OmitImages] {
			parts = append(parts, ports.Part{Kind: ports.PartImage, Image: &images[i]})
		} else {
			parts = append(parts, ports.Part{Kind: ports.PartText, Text: imageOmittedText})
		}
	}
	return parts
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// Holds reports whether messages carry content of a kind that can be omitted.
func Holds(messages []ports.Message, kind ports.Omission) bool {
	for _, message := range messages {
		for _, part := range message.Parts {
			reasoning := part.Kind == ports.PartReasoning || part.Opaque != nil
			if kind == ports.OmitImages && part.Kind == ports.PartImage || kind == ports.OmitReasoning && reasoning ||
				kind == ports.OmitStructure && (part.Kind != ports.PartText || reasoning) {
				return true
			}
		}
	}
	return false
}
