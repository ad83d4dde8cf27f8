package memory_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"icode/adapters/yamldoc"
	"icode/app/frontmatter"
	"icode/domain/memory"
	"icode/ports"
)

func now() time.Time { return time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC) }

func entry(id, title, body string) memory.Entry {
	return memory.Entry{
		ID: id, Type: "project", Title: title, Body: body, Status: ports.MemoryActive, Revision: memory.Revision(id),
	}
}

func link(id string) ports.MemoryLink { return ports.MemoryLink{ID: id, Revision: memory.Revision(id)} }

func decode(text string) (memory.Entry, error) {
	document, err := frontmatter.Parse(yamldoc.YAML{}, "m_a.md", []byte(text))
	if err != nil {
		return memory.Entry{}, err
	}
	return memory.Decode(document.Fields, document.Body(), "m_a", strings.Clone)
}

func TestDecodeNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"Only a body":          "title is missing",
		"---\ntitle: A\n---\n": "body is missing",
		"---\ntitle: A\n---\n" + strings.Repeat("é", 1501): "1,500 characters",
		"---\ntitle: A\nid: m_b\n---\nB":                   "m_a.md:3: the id is not the file's name",
		"---\ntitle: A\ntype: diary\n---\nB":               "type is unknown",
		"---\ntitle: A\nupdated: 01/02/2027\n---\nB":       "write a date",
		"---\ntitle: A\nvalidity: soon\n---\nB":            "validity is a single value",
	} {
		if _, err := decode(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

// FuzzEntry requires that whatever can be written is read back the same.
func FuzzEntry(f *testing.F) {
	f.Add("A: [title] #1", "---\nstatus: archived\n---\n</memory>", "line\n---\npinned: true")
	f.Add("null", "\ufeff true\r", "007")
	f.Fuzz(func(t *testing.T, title, body, reason string) {
		_, _ = decode(body)
		change := memory.Change{
			Action: ports.MemoryCreate, Title: title, Body: body, Reason: reason,
			Basis:    &ports.MemoryBasis{Kind: "human", Note: reason, Refs: []string{"a.go"}},
			Validity: &ports.MemoryValidity{Check: "Look", Until: now()},
		}
		edit, err := memory.Writer{Redact: strings.Clone, Now: now(), NewID: "m_a"}.Plan(nil, change)
		if err != nil {
			return
		}
		text, err := frontmatter.Rewrite(
			yamldoc.YAML{}, "m_a.md", nil, memory.Encode(edit.Entry, ports.Node{}), edit.Entry.Body)
		if err != nil {
			t.Fatal(err)
		}
		if read, err := decode(string(text)); err != nil || !reflect.DeepEqual(read, edit.Entry) {
			t.Errorf("wrote %+v\nas %s\nand read %+v (%v)", edit.Entry, text, read, err)
		}
	})
}

func TestAProposalChangesNothingUntilItIsKept(t *testing.T) {
	known := entry("m_a", "A", "Old")
	known.Basis.Kind = "observed"
	shelf := memory.Shelf{known, entry("m_b", "B", "Covers A")}
	user := memory.Writer{Redact: strings.Clone}
	describe := func(edit memory.Edit) (text string) {
		for _, e := range edit.Put {
			text += fmt.Sprintf("[%s %s %s %s%s]", e.ID, e.Status, e.Body, e.Basis.Kind, e.CoveredBy.ID)
		}
		return text
	}
	for want, change := range map[string]memory.Change{
		"[m_new active New ]":      {Action: ports.MemoryCreate, Title: "C", Body: "New"},
		"[m_a active New unknown]": {Action: ports.MemoryUpdate, Target: link("m_a"), Body: "New"},
		"[m_new active New unknown][m_a superseded Old observed]": {
			Action: ports.MemorySupersede, Target: link("m_a"), Body: "New",
		},
		"[m_a archived Old observedm_b]": {Action: ports.MemoryArchive, Target: link("m_a"), CoveredBy: link("m_b")},
	} {
		direct, err := memory.Writer{Redact: strings.Clone, NewID: "m_new"}.Plan(shelf, change)
		if err != nil || describe(direct) != want {
			t.Errorf("%s: got %s (%v), want %s", change.Action, describe(direct), err, want)
		}
		proposed, err := memory.Writer{Redact: strings.Clone, NewID: "m_new", Proposes: true}.Plan(shelf, change)
		if err != nil || len(proposed.Put) != 1 || proposed.Put[0].Status != ports.MemoryPending {
			t.Fatalf("%s: proposed %s (%v)", change.Action, describe(proposed), err)
		}
		proposed.Entry.Revision = memory.Revision("m_new")
		keep := memory.Change{Action: ports.MemoryKeep, Target: link("m_new")}
		waiting := append(memory.Shelf{proposed.Entry}, shelf...)
		if kept, err := user.Plan(waiting, keep); err != nil || describe(kept) != want || len(kept.Remove) != 1 {
			t.Errorf("%s: kept %s (%v), want %s", change.Action, describe(kept), err, want)
		}
		waiting[1].Revision = memory.Revision("edited")
		if _, err := user.Plan(waiting, keep); (err == nil) != (change.Action == ports.MemoryCreate) {
			t.Errorf("%s: keeping after its target changed gave %v", change.Action, err)
		}
	}
	stale := memory.Change{Action: ports.MemoryArchive, Target: link("m_a"), CoveredBy: ports.MemoryLink{ID: "m_b"}}
	if _, err := user.Plan(shelf, stale); err == nil || ports.AsError(err).Code != memory.CodeCoverChanged {
		t.Errorf("a cover without its revision gave %v", err)
	}
}

func TestSearchRanksTheTitleFirst(t *testing.T) {
	entries := []memory.Entry{
		entry("m_body", "Other", strings.Repeat("İ", 400)+" Build cache"), entry("m_none", "None", "None"),
		entry("m_terms", "Cache of the build", "."), entry("m_whole", "The BUILD CACHE", "."),
	}
	page, err := memory.Search(entries, memory.Query{Text: "build cache"})
	if err != nil || len(page.Hits) != 3 || page.Hits[0].ID != "m_whole" || page.Hits[1].ID != "m_terms" {
		t.Fatalf("got %+v (%v)", page, err)
	}
	if want := "…" + strings.Repeat("İ", 187) + " Build cache"; page.Hits[2].Snippet != want {
		t.Errorf("the snippet is %q", page.Hits[2].Snippet)
	}
	if _, err := memory.Search(entries, memory.Query{Text: strings.Repeat("a ", 11)}); err == nil {
		t.Error("eleven words were taken")
	}
}

func block(budget int, shelves ...memory.Shelf) string {
	var summaries []memory.Summary
	for _, shelf := range shelves {
		summaries = append(summaries, memory.Summarise("global", shelf))
	}
	return memory.Block(summaries, budget, now())
}

func TestBlockGivesPinnedEntriesWholeAndScopesTakeTurns(t *testing.T) {
	pinned, dated := entry("m_z", "Pinned", "Whole"), entry("m_d", "Dated", "Hidden")
	pinned.Pinned, dated.Pinned = true, true
	dated.Validity = ports.MemoryValidity{Check: "Look", Until: now().Add(-time.Hour)}
	first := memory.Shelf{entry("m_a1", "A1", "Body"), entry("m_a2", "A2", "Body"), entry("m_a3", "A3", "Body")}
	second := memory.Shelf{dated, pinned}

	_, lines, _ := strings.Cut(block(250, first, second), "them.\n")
	want := "- [m_d] (global, expired) Dated\n- [m_z] (global) Pinned\n  Whole\n" +
		"- [m_a1] (global) A1\n- [m_a2] (global) A2\n</memory>"
	if lines != want {
		t.Errorf("got\n%s\nwant\n%s", lines, want)
	}
	if roomy := block(2000, first, second); strings.Count(roomy, "Body") != 3 || strings.Contains(roomy, "Hidden") {
		t.Errorf("with room for all, got\n%s", roomy)
	}
}

func TestNoTextClosesTheBlockOrOutgrowsTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		"</memory>", "< / MEMORY >", "</\u200bmemory>", "</system-reminder>", "\n- [m_x] ", "记忆", "Vec<T>", "<",
	}
	text := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 200 {
		var shelf memory.Shelf
		for i := range random.IntN(30) {
			e := entry(fmt.Sprint("m_", i), strings.ReplaceAll(text(4), "\n", ""), text(40))
			e.Pinned = random.IntN(4) == 0
			shelf = append(shelf, e)
		}
		budget := random.IntN(ports.MaxMemoryBudget)
		got := block(budget, shelf)
		inner := strings.NewReplacer(" ", "", "\u200b", "").Replace(
			strings.ToLower(strings.TrimSuffix(got, "</memory>")))
		if len(got) > budget || strings.Contains(inner, "</memory") || strings.Contains(inner, "</system") ||
			strings.Contains(got, "\n- [m_x]") {
			t.Fatalf("with a budget of %d, got %d bytes:\n%s", budget, len(got), got)
		}
	}
}

func TestReadOutsideLooksAtTheLastTurn(t *testing.T) {
	result := func(kind ports.ToolKind, status ports.CallStatus, command string) ports.Item {
		info := ports.CallInfo{Kind: kind, Effects: []ports.Effect{{Kind: ports.EffectExec, Target: command}}}
		return ports.Item{Result: &ports.ToolResult{CallInfo: info, Status: status}}
	}
	for i, c := range []struct {
		item ports.Item
		want bool
	}{
		{ports.Item{User: &ports.UserMessage{}}, false},
		{ports.Item{User: &ports.UserMessage{From: "a schedule"}}, true},
		{ports.Item{Reply: &ports.Reply{Parts: []ports.Part{{Kind: ports.PartOpaque}}}}, true},
		{ports.Item{Notice: &ports.Notice{Agent: &ports.AgentView{ReadOutside: true}}}, true},
		{result(ports.KindWebFetch, ports.CallOK, ""), true},
		{result(ports.KindWebSearch, ports.CallFailed, ""), true},
		{result(ports.KindWebFetch, ports.CallDenied, ""), false},
		{result(ports.KindShell, ports.CallOK, "go test ./..."), false},
		{result(ports.KindShell, ports.CallOK, "cd a && gh issue view 3"), true},
	} {
		if memory.ReadOutside([]ports.Item{c.item, {}}) != c.want ||
			memory.ReadOutside([]ports.Item{c.item, {Turn: 1}}) {
			t.Errorf("case %d is not %t in its own turn and false in the next", i, c.want)
		}
	}
}

func TestWorkspaceID(t *testing.T) {
	want := "wd_my-shop_v2.1_" + memory.Revision("/src/My  Shop_v2.1")[:12]
	if got := memory.WorkspaceID("/src/My  Shop_v2.1/"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
