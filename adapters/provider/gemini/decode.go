package gemini

import (
	"cmp"
	"encoding/json"
	"strings"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// chunk is a piece of a stream, or a whole reply.
type chunk struct {
	Error      json.RawMessage `json:"error"`
	Candidates []struct {
		Index   wire.Count `json:"index"`
		Content struct {
			Parts []json.RawMessage `json:"parts"`
		} `json:"content"`
		FinishReason  string `json:"finishReason"`
		FinishMessage string `json:"finishMessage"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason  string `json:"blockReason"`
		BlockMessage string `json:"blockReasonMessage"`
	} `json:"promptFeedback"`
	Usage struct {
		Prompt     wire.Count `json:"promptTokenCount"` // includes the cached ones
		ToolPrompt wire.Count `json:"toolUsePromptTokenCount"`
		Cached     wire.Count `json:"cachedContentTokenCount"`
		Candidates wire.Count `json:"candidatesTokenCount"`
		Thoughts   wire.Count `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
}

type incomingPart struct {
	Text      *string `json:"text"`
	Thought   bool    `json:"thought"`
	Signature string  `json:"thoughtSignature"`
	Call      *struct {
		ID        string       `json:"id"`
		Name      string       `json:"name"`
		Arguments wire.Literal `json:"args"`
	} `json:"functionCall"`
}

type decoder struct {
	onDelta func(ports.Delta)
	parts   []ports.Part
	text    strings.Builder // of the last part
	usage   ports.Usage

	finish, finishMessage string
}

// Progress never says Closed, as the format has no mark for the end of a stream.
func (d *decoder) Progress() wire.Progress {
	if d.finish == "" {
		return wire.Open
	}
	return wire.Complete
}

func (d *decoder) Decode(event wire.Event) error {
	if event.End {
		return nil
	}
	var c chunk
	if err := wire.Unmarshal(event.Data, &c); err != nil {
		return err
	}
	d.count(&c)
	switch {
	case wire.IsError(c.Error):
		return wire.ParseFault(event.Data).Costing(d.usage)
	case c.Feedback.BlockReason != "":
		return wire.Filtered(strings.TrimSpace(c.Feedback.BlockReason + " " + c.Feedback.BlockMessage)).Costing(d.usage)
	}
	for _, candidate := range c.Candidates {
		if candidate.Index != 0 {
			continue
		}
		for _, raw := range candidate.Content.Parts {
			d.add(raw)
		}
		if reason := candidate.FinishReason; reason != "" && reason != "FINISH_REASON_UNSPECIFIED" {
			d.finish, d.finishMessage = reason, candidate.FinishMessage
		}
	}
	return nil
}

// count takes the latest figures, which correct earlier ones in either direction.
func (d *decoder) count(c *chunk) {
	d.usage.Input = cmp.Or(int(c.Usage.Prompt+c.Usage.ToolPrompt), d.usage.Input)
	d.usage.CacheRead = cmp.Or(int(c.Usage.Cached), d.usage.CacheRead)
	d.usage.Reasoning = cmp.Or(int(c.Usage.Thoughts), d.usage.Reasoning)
	if c.Usage.Candidates+c.Usage.Thoughts > 0 {
		d.usage.Output = int(c.Usage.Candidates) + d.usage.Reasoning
	}
}

func (d *decoder) add(raw json.RawMessage) {
	var part incomingPart
	var members map[string]json.RawMessage
	_ = wire.Unmarshal(raw, &part) // the chunk was valid JSON
	switch {
	case part.Call != nil:
		call := &ports.ToolCall{ID: part.Call.ID, Name: toolName(part.Call.Name), Arguments: string(part.Call.Arguments)}
		echoed := echo{Signature: part.Signature, CallID: call.ID}
		d.parts = append(d.parts, ports.Part{Kind: ports.PartCall, Call: call, Opaque: echoed.opaque()})
	case part.Text != nil:
		d.addText(*part.Text, part)
	default:
		_ = json.Unmarshal(raw, &members) // what is no object holds nothing
		delete(members, "thought")
		delete(members, "thoughtSignature")
		if len(members) == 0 {
			d.addText("", part)
		} else {
			d.parts = append(d.parts, ports.Part{Kind: ports.PartOpaque, Opaque: raw})
		}
	}
}

// addText joins the pieces of a text or a thought, of which one may be signed. A
// signature that comes after a text is that text's; one with no text is secret reasoning.
func (d *decoder) addText(text string, piece incomingPart) {
	if text == "" && piece.Signature == "" {
		return
	}
	kind := ports.PartText
	if piece.Thought {
		kind = ports.PartReasoning
	}
	n := len(d.parts)
	continues := n > 0 && d.parts[n-1].Kind == kind && d.parts[n-1].Text != ""
	if !continues || piece.Signature != "" && d.parts[n-1].Opaque != nil {
		if text == "" {
			kind = ports.PartReasoning
		}
		d.parts = append(d.parts, ports.Part{Kind: kind})
		d.text.Reset()
	}
	d.text.WriteString(text)
	last := &d.parts[len(d.parts)-1]
	last.Text = d.text.String()
	if piece.Signature != "" {
		last.Opaque = echo{Signature: piece.Signature}.opaque()
	}
	wire.Emit(d.onDelta, kind, text)
}

func (d *decoder) Reply() (ports.Reply, error) {
	reply := ports.Reply{Parts: d.parts, Stop: ports.StopDone, Usage: d.usage}
	var fault *wire.Fault
	switch reason := strings.TrimSpace(d.finish + " " + d.finishMessage); d.finish {
	case "":
		return ports.Reply{}, wire.ErrCutOff
	case "STOP":
		return reply, nil
	case "MAX_TOKENS":
		reply.Stop = ports.StopLength
		return reply, nil
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR",
		"IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		fault = wire.Filtered(reason)
	case "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS":
		fault = wire.Malformed(reason)
	default:
		fault = wire.Aborted(reason)
	}
	return ports.Reply{}, fault.Costing(d.usage)
}
