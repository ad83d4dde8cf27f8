package guide

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"icode/adapters/tui/highlight"
	"icode/adapters/tui/markdown"
	"icode/adapters/tui/uitest"
	"icode/docs"
)

func open(t *testing.T, topic string) *uitest.Screen {
	filler := strings.Repeat("Filler.\n\n", 30)
	s := uitest.New(t, 80, 24)
	Open(s.Env, fstest.MapFS{
		"guide/apples.md": {Data: []byte("# Apples\n\nSee [ripening](pears.md#when-to-pick) and [a site](https://example.com).\n\n" + filler + "[Up](#apples)\n")},
		"guide/pears.md": {Data: []byte("# Pears\n\nSoft fruit, picked early.\n\n```sh\n# no heading\n```\n\n" + filler +
			"## When to `pick`\n\nIn autumn.\n\n" + filler + "Beware of wasps.\n")},
		"guide/getting-started.md": {Data: []byte("# Start here\n\nWelcome.\n")},
	}, topic)
	s.Settle()
	return s
}

func TestContentsStartWithTheFirstSteps(t *testing.T) {
	s := open(t, "")
	s.Want("› Start here", "Apples", "Soft fruit")
	s.Press("down", "enter")
	s.Want("Guide › Apples", "See ripening and a site.")
	s.Press("esc")
	if s.Depth() != 0 {
		t.Error("Esc left the guide open")
	}
}

func TestLinksAreFollowedAndRetraced(t *testing.T) {
	for name, follow := range map[string]func(*uitest.Screen){
		"keys":  func(s *uitest.Screen) { s.Press("tab", "enter") },
		"mouse": func(s *uitest.Screen) { s.Click("ripening") },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, "APPLES")
			follow(s)
			s.Want("Guide › Pears", "In autumn.")
			s.Press("backspace")
			s.Want("See ripening")
			s.Click("Backspace back")
			s.Want("Search the guide")
		})
	}
}

func TestTabReachesLinksOutOfSight(t *testing.T) {
	s := open(t, "apples")
	s.Press("tab", "tab", "enter")
	if s.Clipboard != "https://example.com" {
		t.Errorf("a link out of the manual copied %q", s.Clipboard)
	}
	s.Press("tab")
	s.WantNot("See ripening")
	s.Press("enter")
	s.Want("See ripening")
}

func TestSearchOpensAtTheWord(t *testing.T) {
	s := open(t, "Wasps pears")
	s.Want("› Pears › When to pick", "Beware of wasps.")
	s.WantNot("Apples")
	s.Press("enter")
	s.Want("Beware of wasps.")
	s.Press("/")
	s.Type("pick")
	s.Want("› Pears › When to pick", "picked early")
	s.Type(" (\\")
	s.Want("Nothing matches.")
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	m, err := readManual(docs.Pages)
	if err != nil || len(m) == 0 {
		t.Fatal(len(m), err)
	}
	renderer := markdown.New(new(highlight.Highlighter))
	for _, p := range m {
		for _, target := range renderer.Page(p.text, 76).Links {
			if strings.HasPrefix(target, "https://") || strings.HasPrefix(target, "../../") {
				continue
			}
			to, ok := m.resolve(p, target)
			if !ok || to.anchor != "" && !slices.ContainsFunc(to.page.sections, func(s section) bool { return anchor(s.heading) == to.anchor }) {
				t.Errorf("docs/%s links to %s, which does not exist", p.file, target)
			}
		}
	}
}

func BenchmarkOpenAndSearch(b *testing.B) {
	for b.Loop() {
		if m, err := readManual(docs.Pages); err != nil || len(m.search("sandbox network")) == 0 {
			b.Fatal(err)
		}
	}
}
