package thread_test

import (
	"fmt"
	"strings"
	"testing"

	"icode/domain/thread"
	"icode/ports"
)

func TestNarrower(t *testing.T) {
	order := []ports.ApprovalMode{ports.ModePlan, ports.ModeManual, ports.ModeAuto, ports.ModeBypass, ""}
	for i, a := range order {
		for j, b := range order {
			if got := a.Narrower(b); got != order[min(i, j)] {
				t.Errorf("%q and %q give %q", a, b, got)
			}
		}
	}
}

func TestWhatAMessageDoesToTheCause(t *testing.T) {
	before := ports.Cause{Chain: "old", Rights: thread.RightsOf(ports.ModeManual, "/a")}
	envelope := &ports.Envelope{Cause: ports.Cause{Chain: "new", Rights: thread.RightsOf(ports.ModeAuto, "/b")}}
	for want, message := range map[string]ports.UserMessage{
		"{ { []}}":               {},
		"{old {manual [/a]}}":    {Injected: true},
		"{ {manual [/a]}}":       {From: "a timer"},
		"{new {auto [/b]}}":      {From: "a thread", Envelope: envelope},
		"{old {manual [/a /b]}}": {From: "a thread", Envelope: envelope, Injected: true},
	} {
		if got := fmt.Sprint(thread.After(before, message)); got != want {
			t.Errorf("%+v gives %s, want %s", message, got, want)
		}
	}
}

func TestAdmit(t *testing.T) {
	for _, c := range []struct {
		handoff  bool
		before   ports.InboxTraffic
		admitted bool
	}{
		{true, ports.InboxTraffic{InChain: 49, HandoffsThisHour: 29, Waiting: 99}, true},
		{false, ports.InboxTraffic{HandoffsThisHour: 30}, true},
		{true, ports.InboxTraffic{HandoffsThisHour: 30}, false},
		{false, ports.InboxTraffic{InChain: 50}, false},
		{false, ports.InboxTraffic{Waiting: 100}, false},
	} {
		if err := thread.Admit(ports.InboxMessage{Handoff: c.handoff}, c.before, 30); (err == nil) != c.admitted {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestFinishedSaysHowEachTurnEnded(t *testing.T) {
	asked := ports.Item{User: &ports.UserMessage{Text: "?"}}
	answer := ports.Item{Reply: &ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: "!"}}}}
	failed := ports.Item{Notice: &ports.Notice{Failure: ports.Errorf(ports.CodeOther, "no")}}
	stopped := ports.Item{Notice: &ports.Notice{Text: ports.InterruptedNotice}}
	var items []ports.Item
	for i, turn := range [][]ports.Item{
		{asked, answer}, {asked, failed}, {asked, failed, answer}, {asked, stopped}, {asked}, {asked, answer, asked},
	} {
		for _, item := range turn {
			item.Seq, item.Turn = len(items)+1, i+1
			items = append(items, item)
		}
	}
	var got strings.Builder
	for _, turn := range thread.Finished(items) {
		fmt.Fprintf(&got, "%s %d %s; ", turn.Reason, len(turn.Said), turn.Failure)
	}
	if want := "completed 2 ; failed 1 no; completed 2 ; cancelled 1 ; cancelled 1 ; "; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
