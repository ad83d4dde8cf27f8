package editor

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"icode/adapters/tui/ui"
)

func check(t *testing.T, property func(*rapid.T)) {
	if err := flag.Set("rapid.seed", "4"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

func texts() *rapid.Generator[string] {
	pieces := []string{"a", "word", " ", "\n", "\t", "你", "，", "\u0301", "\u200d", "\ufe0f", "👩", "🏽", "🇫", "🇷", "ᄒ", "ᅡ", "\u0600", "\x01", "\x02", "7", "\xff"}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(p []string) string { return strings.Join(p, "") })
}

// act does one random thing that a user could, other than undo.
func act(t *rapid.T, e *Editor) {
	keys := strings.Fields("left right up down home end alt+b alt+f backspace delete ctrl+w alt+backspace alt+d ctrl+u ctrl+k ctrl+y ctrl+t ctrl+j")
	switch rapid.IntRange(0, 9).Draw(t, "action") {
	case 0:
		e.Handle(ui.Paste{Text: texts().Draw(t, "pasted")})
	case 1, 2:
		e.Handle(ui.Key{Text: texts().Draw(t, "typed")})
	case 3:
		e.InsertChip(&Chip{Label: "[c]", Text: "chip"})
	case 4:
		e.mouse(ui.Mouse{Action: ui.Press, X: rapid.IntRange(0, 20).Draw(t, "x"), Y: rapid.IntRange(0, 5).Draw(t, "y")})
	default:
		e.Handle(ui.Key{Name: rapid.SampledFrom(keys).Draw(t, "key")})
	}
}

func TestCaretStaysBetweenCharactersAndInView(t *testing.T) {
	check(t, func(t *rapid.T) {
		e, width := New(ui.Env{}, Options{MultiLine: true}), rapid.IntRange(8, 20).Draw(t, "width")
		for range 40 {
			act(t, e)
			if text := e.Text(); !utf8.ValidString(text) || strings.ContainsAny(text, "\x01\x02") {
				t.Fatalf("holds %q", text)
			}
			count := uniseg.GraphemeClusterCount
			if before, after := e.text[:e.caret], e.text[e.caret:]; count(before)+count(after) != count(e.text) {
				t.Fatalf("the caret splits a character: %q|%q", before, after)
			}
			var shown strings.Builder
			for _, r := range e.layout(width) {
				if shown.WriteString(e.text[r.start:r.end]); !r.wrapped {
					shown.WriteByte('\n')
				}
				if e.view.glyphs.width(e.text[r.start:r.end]) > width {
					t.Fatalf("row %q is wider than %d", e.text[r.start:r.end], width)
				}
			}
			if x, _ := e.view.place(e.caret); x >= width || shown.String() != e.text+"\n" {
				t.Fatalf("caret in column %d of %d; rows hold %q of %q", x, width, shown.String(), e.text)
			}
		}
	})
}

func TestUndoWalksBackThroughEarlierTextsAndRedoReturns(t *testing.T) {
	check(t, func(t *rapid.T) {
		e := New(ui.Env{}, Options{MultiLine: rapid.Bool().Draw(t, "multi-line")})
		seen := []string{""}
		for range 30 {
			act(t, e)
			seen = append(seen, e.text)
		}
		final := e.Draft
		for range 30 {
			e.Handle(ui.Key{Name: "ctrl+_"})
			for seen[len(seen)-1] != e.text {
				if seen = seen[:len(seen)-1]; len(seen) == 0 {
					t.Fatalf("undo gave %q, which is not an earlier text", e.text)
				}
			}
		}
		if !e.Empty() {
			t.Fatalf("undoing everything left %q", e.text)
		}
		for range 30 {
			e.Handle(ui.Key{Name: "alt+Z"})
		}
		if e.Draft != final {
			t.Fatalf("redo gave %+v, want %+v", e.Draft, final)
		}
	})
}

func TestUndoKeepsABoundedPast(t *testing.T) {
	e := New(ui.Env{}, Options{})
	for range 2 * maxSteps {
		e.Insert("a")
	}
	if len(e.steps.past) != maxSteps {
		t.Errorf("%d steps are kept", len(e.steps.past))
	}
}
