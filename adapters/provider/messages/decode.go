package messages

import (
	"cmp"
	"encoding/json"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// event is an event of a stream or, by its embedded fields, a whole message.
type event struct {
	Type    string          `json:"type"`
	Error   json.RawMessage `json:"error"`
	Index   wire.Count      `json:"index"`
	Block   json.RawMessage `json:"content_block"`
	Delta   delta           `json:"delta"`
	Message *reply          `json:"message"`
	reply
}

type reply struct {
	Content     []json.RawMessage `json:"content"`
	StopReason  string            `json:"stop_reason"`
	StopDetails stopDetails       `json:"stop_details"`
	Usage       usage             `json:"usage"`
}

type delta struct {
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	PartialJSON wire.Literal    `json:"partial_json"`
	Citation    json.RawMessage `json:"citation"`
	Content     string          `json:"content"` // of a compaction block
	StopReason  string          `json:"stop_reason"`
	StopDetails stopDetails     `json:"stop_details"`
	Usage       usage           `json:"usage"`
}

// stopDetails says why the model refused.
type stopDetails struct {
	Category    string `json:"category"`
	Explanation string `json:"explanation"`
}

func (s stopDetails) String() (text string) {
	if s.Category != "" {
		text = " (" + s.Category + ")"
	}
	if s.Explanation != "" {
		text += ": " + s.Explanation
	}
	return text
}

type usage struct {
	Input      wire.Count `json:"input_tokens"` // those neither read from the cache nor written to it
	Output     wire.Count `json:"output_tokens"`
	CacheRead  wire.Count `json:"cache_read_input_tokens"`
	CacheWrite wire.Count `json:"cache_creation_input_tokens"`
	wire.Charge
}

// update takes over what a later, cumulative report states.
func (u *usage) update(later usage) {
	*u = usage{
		Input:      cmp.Or(later.Input, u.Input),
		Output:     cmp.Or(later.Output, u.Output),
		CacheRead:  cmp.Or(later.CacheRead, u.CacheRead),
		CacheWrite: cmp.Or(later.CacheWrite, u.CacheWrite),
		Charge:     cmp.Or(later.Charge, u.Charge),
	}
}

type decoder struct {
	onDelta  func(ports.Delta)
	blocks   []*incoming
	byIndex  map[wire.Count]*incoming
	usage    usage
	stop     string
	why      stopDetails
	progress wire.Progress
}

func (d *decoder) Progress() wire.Progress { return d.progress }

func (d *decoder) Decode(raw wire.Event) error {
	if raw.End {
		if d.progress == wire.Open {
			return wire.ErrCutOff
		}
		d.progress = wire.Closed
		return nil
	}
	var e event
	if err := wire.Unmarshal(raw.Data, &e); err != nil {
		return err
	}
	kind := cmp.Or(e.Type, raw.Name)
	if kind == "error" || wire.IsError(e.Error) {
		return wire.ParseFault(raw.Data)
	}
	d.usage.update(e.Usage)
	switch kind {
	case "message_start":
		if e.Message != nil {
			d.addWhole(e.Message)
		}
	case "content_block_start":
		d.byIndex[e.Index] = d.begin(e.Block)
	case "content_block_delta":
		d.extend(e.Index, &e.Delta)
	case "message_delta":
		d.usage.update(e.Delta.Usage)
		d.stop, d.why = cmp.Or(e.Delta.StopReason, d.stop), cmp.Or(e.Delta.StopDetails, d.why)
		if d.stop != "" {
			d.progress = wire.Complete
		}
	case "message_stop":
		d.progress = wire.Closed
	case "message", "":
		if e.Content != nil || e.StopReason != "" {
			d.addWhole(&e.reply)
			d.progress = wire.Closed
		}
	}
	return nil
}

func (d *decoder) addWhole(whole *reply) {
	for _, raw := range whole.Content {
		d.begin(raw)
	}
	d.stop, d.why = whole.StopReason, whole.StopDetails
	d.usage.update(whole.Usage)
}

func (d *decoder) begin(raw json.RawMessage) *incoming {
	added := &incoming{raw: raw}
	_ = wire.Unmarshal(raw, &added.start) // a block without a type is ignored
	d.blocks = append(d.blocks, added)
	switch added.start.Type {
	case typeText:
		d.write(added, ports.PartText, added.start.Text)
	case typeThinking:
		d.write(added, ports.PartReasoning, added.start.Thinking)
	}
	return added
}

func (d *decoder) extend(index wire.Count, piece *delta) {
	if piece.Thinking != "" {
		d.write(d.blockOf(index, typeThinking), ports.PartReasoning, piece.Thinking)
	}
	if piece.Text != "" {
		d.write(d.blockOf(index, typeText), ports.PartText, piece.Text)
	}
	target := d.byIndex[index]
	if target == nil {
		return
	}
	target.signature.WriteString(piece.Signature)
	target.input.WriteString(string(piece.PartialJSON))
	target.text.WriteString(piece.Content)
	if !wire.IsNull(piece.Citation) {
		target.start.Citations = append(target.start.Citations, piece.Citation)
	}
}

// blockOf returns the block at an index, and starts it if the server did not.
func (d *decoder) blockOf(index wire.Count, kind string) *incoming {
	if known := d.byIndex[index]; known == nil || known.start.Type != kind {
		d.byIndex[index] = d.begin(wire.With(nil, "type", kind))
	}
	return d.byIndex[index]
}

func (d *decoder) write(target *incoming, kind ports.PartKind, text string) {
	target.text.WriteString(text)
	wire.Emit(d.onDelta, kind, text)
}

func (d *decoder) Reply() (ports.Reply, error) {
	if d.progress == wire.Open {
		return ports.Reply{}, wire.ErrCutOff
	}
	whole := ports.Reply{Stop: ports.StopDone, Usage: ports.Usage{
		Input:      int(d.usage.Input + d.usage.CacheRead + d.usage.CacheWrite),
		Output:     int(d.usage.Output),
		CacheRead:  int(d.usage.CacheRead),
		CacheWrite: int(d.usage.CacheWrite),
		Cost:       max(0, d.usage.Dollars()),
	}}
	switch d.stop {
	case "max_tokens":
		whole.Stop = ports.StopLength
	case "model_context_window_exceeded":
		return ports.Reply{}, wire.WindowFull(d.stop).Costing(whole.Usage)
	case "pause_turn":
		whole.Stop = ports.StopPaused
	case "refusal":
		return ports.Reply{}, wire.Filtered(d.stop + d.why.String()).Costing(whole.Usage)
	}
	for _, block := range d.blocks {
		if part, ok := block.part(); ok {
			whole.Parts = append(whole.Parts, part)
		}
	}
	return whole, nil
}
