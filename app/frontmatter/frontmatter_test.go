package frontmatter_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/adapters/yamldoc"
	"icode/app/frontmatter"
)

func parse(text string) (frontmatter.Document, error) {
	return frontmatter.Parse(yamldoc.YAML{}, "f.md", []byte(text))
}

func block(text string) string { return "---\n" + text + "\n---\nBody\n" }

func TestReadsWhatPeopleWrite(t *testing.T) {
	for name, c := range map[string]struct {
		text, want string
		line       int
		warns      bool
	}{
		"clean":             {block("d: one"), "one", 2, false},
		"BOM and CRLF":      {"\ufeff---\r\nd: one\r\n---\r\nBody\r\n", "one", 2, false},
		"blank lines first": {"\n\n--- \n\nd: one\n---\t\n\nBody", "one", 5, false},
		"a rule in a value": {block("d: |-\n  a\n  ---\n  b"), "a\n---\nb", 2, false},
		"symbols in text":   {block("d: R&D of *.go"), "R&D of *.go", 2, false},
		"a colon":           {block("a: 1\nd: Use when: x"), "Use when: x", 3, true},
		"a colon, wrapped":  {block("d: Use when: x\r\n  or y\r\n# note\nz: 1"), "Use when: x or y", 2, true},
		"inner quotes":      {block(`d: "say "hi" now"`), `say "hi" now`, 2, true},
		"emphasis":          {block("d: *Always* use it"), "*Always* use it", 2, true},
		"a tab":             {block("d: >\n\tone\n\ttwo"), "one two", 2, true},
		"examples": {
			block("d: Use: <example>\nuser: a\nuser: b\n</example>\nz: 1"), "Use: <example> user: a user: b </example>", 2, true,
		},
		"a sound neighbour": {block("a: b: c\nd: >-\n  one\n  two"), "one two", 3, true},
	} {
		document, err := parse(c.text)
		value := document.Fields.Get("d")
		if err != nil || value.Text != c.want || value.Line != c.line || value.File != "f.md" ||
			document.Body() != "Body" || (len(document.Warnings) > 0) != c.warns {
			t.Errorf("%s: got %+v, body %q, %v, %v", name, value, document.Body(), document.Warnings, err)
		}
	}
}

func TestAFileWithoutABlockIsAllBody(t *testing.T) {
	document, err := parse("# Title\r\n---\r\ntext")
	if err != nil || document.Present || document.Body() != "# Title\n---\ntext" {
		t.Errorf("got %+v, %v", document, err)
	}
}

func refusals() map[string][2]string {
	bomb := []byte("a0: &a0 [x, x, x, x]")
	for i := 1; i < 40; i++ {
		bomb = fmt.Appendf(bomb, "\na%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]", i, i-1)
	}
	return map[string][2]string{
		"aliases":             {block(string(bomb)), "f.md:2: anchors"},
		"an anchor, by lines": {block("d: a: b\ne: &x 1"), "f.md:3: anchors"},
		"an alias alone":      {block("d: *x"), "unknown anchor"},
		"deep":                {block("d: " + nested(8000)), "more than 64 deep"},
		"just too deep":       {block("d: " + nested(65)), "more than 64 deep"},
		"just too long":       {block("d: " + strings.Repeat("é", frontmatter.MaxChars-3)), "longer than 16384"},
		"long":                {"---\n" + strings.Repeat("a: b\n", 1<<20), "longer than 16384"},
		"open":                {"---\nd: one\n", "never ends"},
		"a list":              {block("- d"), "not a mapping"},
		"a key twice":         {block("d: 1\nd: 2"), "also on line 2"},
		"twice, by lines":     {block("d: a: b\nd: 2"), "also on line 2"},
		"Latin-1":             {block("d: caf\xe9"), "UTF-8"},
		"UTF-16":              {"-\x00-\x00-\x00\n\x00", "UTF-8"},
		"CR":                  {"---\rd: one\r---\r", "CR alone"},
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestRefusalsNameTheCause(t *testing.T) {
	for name, c := range refusals() {
		if _, err := parse(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v, want %q", name, err, c[1])
		}
	}
}

func TestTheLimitsThemselvesAreAllowed(t *testing.T) {
	for _, value := range []string{nested(64), strings.Repeat("é", frontmatter.MaxChars-4)} {
		if _, err := parse(block("d: " + value)); err != nil {
			t.Error(err)
		}
	}
}

func TestLineEndsAndABOMChangeNothing(t *testing.T) {
	pieces := []string{"---", "d: one", "e: a: b", "  more", "", "# c", "f: |", "- x", "g: &a 1", "h: [", "\t"}
	rapid.Check(t, func(t *rapid.T) {
		text := block(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "lines"), "\n"))
		show := func(text string) string {
			document, err := parse(text)
			return fmt.Sprint(document.Fields, document.Body(), document.Warnings, err)
		}
		if clean, saved := show(text), show("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")); clean != saved {
			t.Fatalf("%s\n%s", clean, saved)
		}
	})
}

func BenchmarkRefusal(b *testing.B) {
	for _, name := range []string{"aliases", "deep", "long"} {
		text := refusals()[name][0]
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = parse(text)
			}
		})
	}
}
