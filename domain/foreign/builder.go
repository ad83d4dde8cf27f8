package foreign

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

// builder numbers the items and turns of a conversation, and pairs results with their calls.
type builder struct {
	items []ports.Item
	turn  int
	now   time.Time                 // of the latest message that had a time
	open  map[string]ports.ToolCall // the calls without a result, by the source's id
	calls int
	lost  map[string]int // by kind of content
}

func newBuilder() *builder {
	return &builder{open: map[string]ports.ToolCall{}, lost: map[string]int{}}
}

// parseTime is zero for what is no time, or one that the store cannot hold.
func parseTime(text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil || at.Year() < 1970 || at.Year() > 2200 {
		return time.Time{}
	}
	return at.UTC()
}

// advance never goes back, since agents stamp some lines long before they write them.
func (b *builder) advance(timestamp string) {
	switch at := parseTime(timestamp); {
	case at.IsZero() && timestamp != "":
		b.lost["times that cannot be read"]++
	case at.After(b.now):
		b.now = at
	}
}

func (b *builder) add(item ports.Item) {
	item.Seq, item.Turn, item.At = len(b.items)+1, max(b.turn, 1), b.now
	b.items = append(b.items, item)
}

func (b *builder) prompt(said content, injected bool) {
	if said.empty() {
		return
	}
	injected = injected && b.turn > 0
	if !injected {
		b.turn++
	}
	b.add(ports.Item{User: &ports.UserMessage{Text: said.text(), Images: said.images, Injected: injected}})
}

func (b *builder) notice(text string) {
	if strings.TrimSpace(text) != "" {
		b.add(ports.Item{Notice: &ports.Notice{Text: text}})
	}
}

// say adds a part to the reply that was added last, or else starts one.
func (b *builder) say(part ports.Part, model string) {
	if part.Call == nil && strings.TrimSpace(part.Text) == "" {
		return
	}
	if len(b.items) == 0 || b.items[len(b.items)-1].Reply == nil {
		b.turn = max(b.turn, 1)
		origin := ports.Origin{Format: Format, ModelID: model}
		b.add(ports.Item{Reply: &ports.Reply{Stop: ports.StopDone, Origin: origin}})
	}
	reply := b.items[len(b.items)-1].Reply
	if last := len(reply.Parts) - 1; part.Kind == ports.PartText && last >= 0 && reply.Parts[last].Kind == part.Kind {
		part.Text = "\n\n" + part.Text
	}
	reply.Parts = append(reply.Parts, part)
}

// call gives each call a new id, since a source's may repeat or be refused by another provider.
func (b *builder) call(id, name, arguments, model string) {
	b.calls++
	call := ports.ToolCall{ID: fmt.Sprintf("call%05d", b.calls), Name: name, Arguments: arguments}
	b.open[id] = call
	b.say(ports.Part{Kind: ports.PartCall, Call: &call}, model)
}

func (b *builder) result(id string, output content, status ports.CallStatus) {
	call, found := b.open[id]
	if !found {
		b.lost["results without a call"]++
		return
	}
	delete(b.open, id)
	result := ports.ToolResult{
		CallInfo: ports.CallInfo{ID: call.ID, Tool: call.Name},
		Output:   ports.Output{Text: output.text(), Images: output.images},
		Status:   status,
	}
	b.add(ports.Item{Result: &result})
}

// summary stands for the items up to a Seq from now on.
func (b *builder) summary(text string, through, tokensBefore int) {
	b.add(ports.Item{Compaction: &ports.Compaction{
		Kind: ports.CompactSummary, Through: through, Summary: text, Text: text,
		TokensBefore: tokensBefore, TokensAfter: len(text) / ports.BytesPerToken,
	}})
}

// content is the text and the images of one message or result.
type content struct {
	texts  []string
	images []ports.Image
}

func (c content) text() string { return strings.Join(c.texts, "\n") }
func (c content) empty() bool  { return strings.TrimSpace(c.text()) == "" && len(c.images) == 0 }

func (b *builder) addImage(to *content, mediaType, encoded string) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(data) == 0 {
		b.leaveOut(to, "image")
		return
	}
	to.images = append(to.images, ports.Image{MediaType: mediaType, Data: data})
}

// leaveOut tells both the model and the user of content that has no form here.
func (b *builder) leaveOut(from *content, kind string) {
	b.lose(kind)
	from.texts = append(from.texts, fmt.Sprintf("[Content of the type %.40q was not imported.]", kind))
}

func (b *builder) lose(kind string) { b.lost[fmt.Sprintf("content of the type %.40q", kind)]++ }

// finish completes a session. Items from before the first time that is known take the one given as start.
func (b *builder) finish(session Session, start time.Time) (Session, error) {
	if b.turn == 0 {
		return Session{}, Unwanted("it holds no conversation")
	}
	b.add(ports.Item{Notice: &ports.Notice{Topic: Topic, Text: "The conversation so far took place in " +
		string(session.Agent) + ", whose tools may differ from yours. Call only the tools that you are offered now. " +
		"Files may have changed since, so read one again before you edit it."}})
	for i := range b.items {
		b.items[i].At = cmp.Or(b.items[i].At, start)
	}
	session.Items = b.items
	for _, kind := range slices.Sorted(maps.Keys(b.lost)) {
		session.Losses = append(session.Losses, fmt.Sprintf("Left out: %s (%d).", kind, b.lost[kind]))
	}
	return session, nil
}
