package lsp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/ports"
)

func TestEntriesTakeExtensionsFromBuiltinServers(t *testing.T) {
	servers, faults := Servers([]string{
		`.Zig, .zon = "/my tools/zls" --flag=1`, ".go = /opt/gopls", ".py .pyi = off", "zig = zls", ".zig =", "zls",
	})
	var got []string
	for _, s := range servers[:3] {
		got = append(got, fmt.Sprintf("%s %q %s %s", s.Name, s.Argv, s.Extensions[0], s.Env))
	}
	want := []string{
		`zls ["/my tools/zls" "--flag=1"] .zig []`, `gopls ["/opt/gopls"] .go [GOPROXY=off GONOPROXY=none]`,
		`typescript-language-server ["typescript-language-server" "--stdio"] .ts []`,
	}
	if !slices.Equal(got, want) || len(servers) != 5 || len(faults) != 3 {
		t.Errorf("got %q of %d servers, and the faults %v", got, len(servers), faults)
	}
}

func TestIntroducedKnowsOldErrorsWhereverTheyMove(t *testing.T) {
	at := func(path string, line int, message string) (d ports.Diagnostic) {
		d.Path, d.Line, d.Message = path, line, message
		return d
	}
	type list = []ports.Diagnostic
	edited := []ports.Revision{{Path: "b", Before: "old x\n", After: "new x\nold x\n"}}
	moved := []ports.Revision{
		{Path: "a", Before: "x\n", Deleted: true}, {Path: "b", After: "x\n", Created: true, MovedFrom: "a"},
	}
	for name, c := range map[string]struct {
		revisions           []ports.Revision
		before, after, want list
	}{
		"shifted":       {edited, list{at("b", 0, "x")}, list{at("b", 1, "x")}, nil},
		"once more":     {edited, list{at("b", 0, "x")}, list{at("b", 0, "x"), at("b", 1, "x")}, list{at("b", 0, "x")}},
		"quotes a line": {edited, list{at("c", 0, "see b:1")}, list{at("c", 0, "see b:2")}, nil},
		"edited first":  {edited, nil, list{at("a", 0, "y"), at("b", 1, "z")}, list{at("b", 1, "z"), at("a", 0, "y")}},
		"moved":         {moved, list{at("a", 0, "x")}, list{at("b", 0, "x")}, nil},
		"created":       {moved, list{at("b", 0, "y")}, list{at("b", 0, "y")}, list{at("b", 0, "y")}},
	} {
		if got := Introduced(c.before, c.after, c.revisions); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEditsAtTheColumnsOfAWordReplaceIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{" old ", "😀", "é", "\xe9", "\r\n", "\n", "\r", "\t", " bold "})
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		var edits []ports.TextEdit
		for number, line := range Lines(text) {
			for _, column := range FindWord(line, "old", 0) {
				start := ports.TextPosition{Line: number, Character: column}
				end := ports.TextPosition{Line: number, Character: column + 3}
				edits = slices.Insert(edits, 0, ports.TextEdit{Start: start, End: end, Text: "fresh"})
			}
		}
		if got, err := Apply(text, edits); err != nil || got != strings.ReplaceAll(text, " old ", " fresh ") {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestEditsThatDoNotFitAreRefused(t *testing.T) {
	span := func(line, from, to int) ports.TextEdit {
		return ports.TextEdit{
			Start: ports.TextPosition{Line: line, Character: from}, End: ports.TextPosition{Line: line, Character: to},
		}
	}
	for _, edits := range [][]ports.TextEdit{{span(5, 0, 1)}, {span(0, 2, 1)}, {span(0, 0, 2), span(0, 1, 3)}} {
		if _, err := Apply("text", edits); err == nil {
			t.Errorf("%v were applied", edits)
		}
	}
}

func TestNamesMayBeQualified(t *testing.T) {
	symbol := ports.Symbol{Name: "(*Cart[T]).Total", CodePlace: ports.CodePlace{Path: "/shop/basket/items.go"}}
	for name, want := range map[string]bool{
		"Total": true, "Total()": true, "Cart.Total": true, "Cart::Total": true, "basket.Cart.Total": true,
		"items.Cart.Total": true, "total": false, "Till.Total": false, "Cart": false,
	} {
		if got := Names(Parts(name), symbol); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestRedactHidesValuesEvenWhenCutShort(t *testing.T) {
	sources := []string{"const Key = \"sk-0123456789abcdefghij\"\npin = 482913\nword = 'open sesame'\nx = \"a\""}
	got := Redact(`Key (constant "sk-0123456789abcd...) Literal['open sesame'] 482913 in a file`, sources)
	if want := `Key (constant "[withheld]...) Literal['[withheld]'] [withheld] in a file`; got != want {
		t.Errorf("got %s", got)
	}
}
