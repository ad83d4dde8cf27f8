package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// chunk is a piece of a stream, or a whole reply.
type chunk struct {
	Object  string          `json:"object"`
	Error   json.RawMessage `json:"error"`
	Choices []choice        `json:"choices"`
	Usage   *wire.Usage     `json:"usage"`
	Groq    struct {
		Usage *wire.Usage `json:"usage"`
	} `json:"x_groq"`
}

type choice struct {
	Delta        *delta          `json:"delta"`
	Message      *delta          `json:"message"`
	FinishReason string          `json:"finish_reason"`
	NativeFinish string          `json:"native_finish_reason"` // OpenRouter quotes the provider behind it
	Error        json.RawMessage `json:"error"`
	Usage        *wire.Usage     `json:"usage"`
}

type delta struct {
	Content          wire.Content      `json:"content"`
	Refusal          string            `json:"refusal"`
	ReasoningContent wire.Content      `json:"reasoning_content"`
	Reasoning        wire.Content      `json:"reasoning"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ToolCalls        []callFragment    `json:"tool_calls"`
	FunctionCall     *functionFragment `json:"function_call"` // the older form of one call
	ExtraContent     json.RawMessage   `json:"extra_content"` // Gemini's signature of a reply
}

type decoder struct {
	onDelta       func(ports.Delta)
	requireFinish bool

	text         strings.Builder
	reasoning    reasoning
	calls        calls
	usage        ports.Usage
	finish       string
	nativeFinish string
	extra        json.RawMessage
	progress     wire.Progress

	// Each event is decoded into these, so that it leaves little garbage.
	piece chunk
	room  [1]choice
	delta delta
}

func (d *decoder) Progress() wire.Progress { return d.progress }

func (d *decoder) Decode(event wire.Event) error {
	if event.End {
		if d.finish == "" && (d.requireFinish || d.empty()) {
			return fmt.Errorf("%w: no finish reason", wire.ErrCutOff)
		}
		d.progress = wire.Closed
		return nil
	}
	piece, err := d.read(event.Data)
	if err != nil {
		return err
	}
	if wire.IsError(piece.Error) || piece.Object == "error" || event.Name == "error" {
		return wire.ParseFault(event.Data)
	}
	piece.Usage.AddTo(&d.usage)
	piece.Groq.Usage.AddTo(&d.usage)
	if len(piece.Choices) == 0 {
		if piece.Usage != nil && d.progress == wire.Complete {
			d.progress = wire.Closed
		}
		return nil
	}
	return d.addChoice(piece.Choices[0])
}

// read gives a chunk that lasts until the next.
func (d *decoder) read(data []byte) (*chunk, error) {
	d.delta, d.room, d.piece = delta{}, [1]choice{{Delta: &d.delta}}, chunk{Choices: d.room[:0]}
	err := wire.Unmarshal(data, &d.piece)
	// A message with no delta is a whole reply, and the reused delta would hide that none came.
	if len(d.piece.Choices) > 0 && d.piece.Choices[0].Message != nil {
		d.piece = chunk{}
		err = wire.Unmarshal(data, &d.piece)
	}
	return &d.piece, err
}

func (d *decoder) addChoice(first choice) error {
	if wire.IsError(first.Error) {
		return wire.ParseFault(first.Error)
	}
	first.Usage.AddTo(&d.usage)
	if first.Delta != nil {
		d.add(first.Delta, d.calls.extend)
	}
	// After deltas, a whole message only repeats them.
	if first.Message != nil && d.empty() {
		d.add(first.Message, d.calls.begin)
	}
	d.nativeFinish = cmp.Or(first.NativeFinish, d.nativeFinish)
	if first.FinishReason != "null" {
		d.finish = cmp.Or(first.FinishReason, d.finish)
	}
	if d.finish != "" || first.Message != nil && first.Delta == nil {
		d.progress = wire.Complete
	}
	return nil
}

func (d *decoder) add(piece *delta, addCall func(callFragment)) {
	wire.Emit(d.onDelta, ports.PartReasoning, d.reasoning.add(piece))
	text := piece.Content.Text + piece.Refusal
	d.text.WriteString(text)
	wire.Emit(d.onDelta, ports.PartText, text)
	if !wire.IsNull(piece.ExtraContent) {
		d.extra = wire.Raw(textEcho{piece.ExtraContent})
	}
	for _, fragment := range piece.ToolCalls {
		addCall(fragment)
	}
	if piece.FunctionCall != nil && len(piece.ToolCalls) == 0 {
		addCall(callFragment{Function: *piece.FunctionCall})
	}
}

func (d *decoder) empty() bool {
	return d.text.Len() == 0 && d.reasoning.empty() && len(d.calls.list) == 0
}

func (d *decoder) Reply() (ports.Reply, error) {
	if d.progress == wire.Open {
		return ports.Reply{}, wire.ErrCutOff
	}
	reply := ports.Reply{Stop: ports.StopDone, Usage: d.usage}
	// Gemini adds its own reason after a colon.
	switch reason, _, _ := strings.Cut(strings.ToLower(d.finish), ":"); reason {
	case "length", "max_tokens":
		reply.Stop = ports.StopLength
	case "model_length", "model_context_window_exceeded":
		return ports.Reply{}, wire.WindowFull(d.finish).Costing(d.usage)
	case "content_filter", "sensitive", "safety":
		return ports.Reply{}, wire.Filtered(d.finish).Costing(d.usage)
	case "error", "abort", "network_error", "insufficient_system_resource", "function_call_filter", "malformed_function_call":
		return ports.Reply{}, wire.Aborted(strings.TrimSpace(d.finish + " " + d.nativeFinish)).Costing(d.usage)
	}
	blank := len(d.calls.list) == 0 && strings.TrimSpace(d.text.String()) == ""
	if blank && strings.HasPrefix(d.nativeFinish, "MALFORMED") {
		return ports.Reply{}, wire.Malformed(d.nativeFinish).Costing(d.usage)
	}
	if !d.reasoning.empty() {
		reply.Parts = append(reply.Parts, d.reasoning.part())
	}
	if d.text.Len() > 0 {
		reply.Parts = append(reply.Parts, ports.Part{Kind: ports.PartText, Text: d.text.String(), Opaque: d.extra})
	}
	reply.Parts = append(reply.Parts, d.calls.parts()...)
	return reply, nil
}
