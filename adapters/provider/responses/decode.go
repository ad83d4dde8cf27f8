package responses

import (
	"cmp"
	"encoding/json"
	"slices"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// event is an event of a stream or, by its embedded fields, a whole response.
type event struct {
	Type        string          `json:"type"`
	ItemID      string          `json:"item_id"`
	OutputIndex wire.Literal    `json:"output_index"`
	Item        json.RawMessage `json:"item"`
	Delta       string          `json:"delta"`
	Text        string          `json:"text"`
	Arguments   wire.Literal    `json:"arguments"`
	Response    *response       `json:"response"`
	response
}

type response struct {
	Status     string            `json:"status"`
	Output     []json.RawMessage `json:"output"`
	Error      json.RawMessage   `json:"error"`
	Usage      *wire.Usage       `json:"usage"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
}

type decoder struct {
	onDelta func(ports.Delta)
	shown   map[ports.PartKind]bool

	items   []*item
	byID    map[string]*item
	byIndex map[wire.Literal]*item

	usage    ports.Usage
	stop     ports.StopReason
	progress wire.Progress
}

func newDecoder(onDelta func(ports.Delta)) *decoder {
	return &decoder{
		onDelta: onDelta,
		shown:   map[ports.PartKind]bool{},
		byID:    map[string]*item{},
		byIndex: map[wire.Literal]*item{},
		stop:    ports.StopDone,
	}
}

func (d *decoder) Progress() wire.Progress { return d.progress }

func (d *decoder) Decode(raw wire.Event) error {
	if raw.End {
		if len(d.items) == 0 || !d.allDone() {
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
	if kind == "error" || kind == "response.error" || wire.IsError(e.Error) {
		return wire.ParseFault(raw.Data)
	}
	e.Usage.AddTo(&d.usage)
	final := cmp.Or(e.Response, &e.response)
	switch kind {
	case "response.completed", "response.done":
		return d.end(final, final.Status)
	case "response.incomplete":
		return d.end(final, "incomplete")
	case "response.failed":
		return d.end(final, "failed")
	case "", "response":
		if final.Output != nil {
			return d.end(final, final.Status)
		}
	default:
		d.advance(kind, &e)
	}
	return nil
}

// advance applies an event from the middle of a stream.
func (d *decoder) advance(kind string, e *event) {
	switch kind {
	case "response.output_item.added":
		d.add(parseItem(e.Item, false), e.OutputIndex)
	case "response.output_item.done":
		final := parseItem(e.Item, true)
		e.ItemID = final.fields.ID
		d.find(e, final.fields.Type).finish(final)
	case "response.output_text.delta", "response.refusal.delta":
		d.find(e, typeMessage).streamed.WriteString(e.Delta)
		d.show(ports.PartText, e.Delta)
	case "response.output_text.done":
		if target := d.find(e, typeMessage); target.streamed.Len() == 0 {
			target.streamed.WriteString(e.Text)
		}
	case "response.reasoning_text.delta", "response.reasoning.delta":
		d.find(e, typeReasoning).streamed.WriteString(e.Delta)
		d.show(ports.PartReasoning, e.Delta)
	case "response.reasoning_summary_part.added":
		if target := d.find(e, typeReasoning); target.summary.Len() > 0 {
			target.summary.WriteString("\n\n")
			d.show(ports.PartReasoning, "\n\n")
		}
	case "response.reasoning_summary_text.delta":
		d.find(e, typeReasoning).summary.WriteString(e.Delta)
		d.show(ports.PartReasoning, e.Delta)
	case "response.function_call_arguments.delta":
		d.find(e, typeCall).streamed.WriteString(e.Delta)
	case "response.custom_tool_call_input.delta":
		d.find(e, typeFreeform).streamed.WriteString(e.Delta)
	case "response.function_call_arguments.done":
		if target := d.find(e, typeCall); e.Arguments != "" {
			target.streamed.Reset()
			target.streamed.WriteString(string(e.Arguments))
		}
	}
}

func (d *decoder) show(kind ports.PartKind, text string) {
	d.shown[kind] = d.shown[kind] || text != ""
	wire.Emit(d.onDelta, kind, text)
}

func (d *decoder) add(added *item, index wire.Literal) *item {
	d.items = append(d.items, added)
	d.byIndex[index] = added
	if added.fields.ID != "" {
		d.byID[added.fields.ID] = added
	}
	return added
}

// find returns the item that an event is about. Some servers leave out the id,
// the index or the announcement of an item, and some change ids midway.
func (d *decoder) find(e *event, kind string) *item {
	if known := d.byID[e.ItemID]; known != nil && known.fields.Type == kind {
		return known
	}
	if known := d.byIndex[e.OutputIndex]; known != nil && known.fields.Type == kind && !known.done {
		return known
	}
	return d.add(&item{fields: itemFields{Type: kind, ID: e.ItemID}}, e.OutputIndex)
}

func (d *decoder) allDone() bool {
	return !slices.ContainsFunc(d.items, func(i *item) bool { return !i.done })
}

func (d *decoder) end(final *response, status string) error {
	final.Usage.AddTo(&d.usage)
	switch {
	case wire.IsError(final.Error):
		return wire.ParseFault(final.Error).Costing(d.usage)
	case status == "failed", status == "cancelled":
		return wire.Aborted(status).Costing(d.usage)
	case status == "queued", status == "in_progress":
		return &wire.Fault{Message: "the response is still " + status + "; background responses are not supported"}
	case final.Incomplete.Reason == "content_filter":
		return wire.Filtered(final.Incomplete.Reason).Costing(d.usage)
	case status == "incomplete":
		d.stop = ports.StopLength
	}
	// The closing list may be empty or abridged, so it counts only where it says more.
	if len(final.Output) > len(d.items) || len(final.Output) == len(d.items) && !d.allDone() {
		d.items = d.items[:0]
		for _, raw := range final.Output {
			d.items = append(d.items, parseItem(raw, true))
		}
	}
	d.progress = wire.Closed
	return nil
}

func (d *decoder) Reply() (ports.Reply, error) {
	if d.progress == wire.Open {
		return ports.Reply{}, wire.ErrCutOff
	}
	reply := ports.Reply{Stop: d.stop, Usage: d.usage}
	for n, current := range d.items {
		var next *item
		if n+1 < len(d.items) {
			next = d.items[n+1]
		}
		if part, ok := current.part(next); ok {
			reply.Parts = append(reply.Parts, part)
			if !d.shown[part.Kind] {
				wire.Emit(d.onDelta, part.Kind, part.Text)
			}
		}
	}
	return reply, nil
}
