package session

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"icode/ports"
)

func text(s string) ports.Event { return ports.Delta{Kind: ports.PartText, Text: s} }

func wantEvents(t *testing.T, got []ports.Event, want ...ports.Event) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestALateWatcherIsShownOnlyWhatIsUnfinished(t *testing.T) {
	started := ports.TurnStarted{Turn: 1}
	call := func(id string) ports.Event { return ports.CallStarted{CallInfo: ports.CallInfo{ID: id}} }
	result := ports.ItemStored{Item: ports.Item{Result: &ports.ToolResult{CallInfo: ports.CallInfo{ID: "a"}}}}
	reply := ports.ItemStored{Item: ports.Item{Reply: &ports.Reply{}}}
	asked := func(id, agent string) ports.Event {
		return ports.QuestionOpened{Question: ports.Question{ID: id, Agent: agent}}
	}
	queued := ports.Queued{Messages: []ports.UserMessage{{Text: "more"}}}
	below := func(event ports.Event) ports.Event {
		return ports.SubAgentEvent{SubAgent: ports.SubAgent{ID: "child"}, Event: event}
	}
	type events = []ports.Event
	for name, c := range map[string]struct{ published, shown events }{
		"text is merged":          {events{text("a"), text("b")}, events{text("ab")}},
		"a reply replaces it":     {events{text("a"), reply}, nil},
		"a retry voids it":        {events{text("a"), ports.Retrying{}, text("b")}, events{text("b")}},
		"a result ends one call":  {events{call("a"), call("b"), ports.CallOutput{CallID: "a"}, result}, events{call("b")}},
		"a question is revised":   {events{asked("q", "old"), asked("q", "new")}, events{asked("q", "new")}},
		"a question closes":       {events{asked("q", ""), asked("r", ""), ports.QuestionClosed{ID: "q"}}, events{asked("r", "")}},
		"the last queue counts":   {events{ports.Queued{}, queued}, events{queued}},
		"a sub-agent's call ends": {events{call("a"), below(call("a")), below(result)}, events{call("a")}},
		"its latest status counts": {
			events{below(ports.AgentView{}), below(ports.AgentView{ToolCalls: 1})},
			events{below(ports.AgentView{ToolCalls: 1})},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var f feed
			for _, event := range append(events{started}, c.published...) {
				f.publish(event)
			}
			wantEvents(t, f.unfinished.list(), append(events{started}, c.shown...)...)
			f.publish(ports.TurnEnded{})
			wantEvents(t, f.unfinished.list())
		})
	}
}

func TestAWatcherThatNeverReadLosesNothingFinal(t *testing.T) {
	var f feed
	w := newWatcher(t.Context())
	f.add(w)
	for _, event := range []ports.Event{text("a"), text("b"), ports.Waiting{}, text("c"), ports.TurnEnded{}} {
		f.publish(event)
	}
	f.end()
	wantEvents(t, slices.Collect(w.events), text("ab"), ports.Waiting{}, text("c"), ports.TurnEnded{})
}

func TestUnreadOutputIsBoundedAndKeepsItsEnd(t *testing.T) {
	var b backlog
	for range 1000 {
		b.push(ports.CallOutput{CallID: "a", Text: strings.Repeat("x", 1000)})
	}
	b.push(ports.CallOutput{CallID: "a", Text: "end"})
	output := b.list()[0].(ports.CallOutput).Text
	if len(output) < outputKept || len(output) > 2*outputKept || !strings.HasSuffix(output, "end") {
		t.Errorf("%d bytes are kept", len(output))
	}
}

func TestAWatcherThatLeftIsDroppedAndWarningsWaitForTheNext(t *testing.T) {
	var f feed
	ctx, leave := context.WithCancel(t.Context())
	f.add(newWatcher(ctx))
	leave()
	f.publish(ports.Warning{Code: "kept"})
	if warnings := f.takeEarlyWarnings(); len(f.watchers) > 0 || len(warnings) != 1 || len(f.takeEarlyWarnings()) > 0 {
		t.Errorf("%d watchers, and the warnings %v", len(f.watchers), warnings)
	}
}
