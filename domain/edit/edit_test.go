package edit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"icode/domain/edit"
)

func TestApply(t *testing.T) {
	for _, c := range []struct {
		name, text, old, new, want string
		all, loose                 bool
	}{
		{name: "plain", text: "a\nb\n", old: "b", new: "c", want: "a\nc\n"},
		{name: "no final newline", text: "a\nb", old: "b", new: "c", want: "a\nc"},
		{name: "all", text: "x y\r\nx\n", old: "x", new: "1\n2", all: true, want: "1\r\n2 y\r\n1\n2\n"},
		{name: "LF request in a CRLF file", text: "a\r\nb\r\nc\r\n", old: "a\nb", new: "a\nx\nb", want: "a\r\nx\r\nb\r\nc\r\n"},
		{name: "CRLF request in an LF file", text: "a\nb\n", old: "a\r\nb", new: "x\r\ny", want: "x\ny\n"},
		{name: "starts at a CRLF", text: "a\r\nb\r\n", old: "\nb", new: "", want: "a\r\n"},
		{name: "new line at the end of a CRLF file", text: "a\r\nb", old: "b", new: "b\nc", want: "a\r\nb\r\nc"},
		{name: "mixed endings stay with their lines", text: "a\r\nb\nc\r\nd\n", old: "a\nb\nc\nd", new: "x\na\nB\nc\nd", want: "x\r\na\r\nB\nc\r\nd\n"},
		{name: "invalid byte elsewhere", text: "caf\xE9\nb\n", old: "b", new: "c", want: "caf\xE9\nc\n"},
		{name: "invalid bytes inside", text: "1 \xE9\xE8 2\n", old: "1 \uFFFD\uFFFD 2", new: "3 \uFFFD\uFFFD 4", want: "3 \xE9\xE8 4\n"},
		{name: "numbered data", text: "1|a\n2|b\n", old: "2|b", new: "2|b\n3|c", want: "1|a\n2|b\n3|c\n"},
		{name: "an expression like a line number", text: "x = 1\n", old: "1", new: "1|2", want: "x = 1|2\n"},
		{
			name: "spaces for tabs", loose: true, text: "func f() {\r\n\tif a {\r\n\t\tb()\r\n\t}\r\n}\r\n",
			old: "    if a {\n        b()\n    }\n", new: "    if a {\n        for {\n            b()\n        }\n    }\n",
			want: "func f() {\r\n\tif a {\r\n\t\tfor {\r\n\t\t\tb()\r\n\t\t}\r\n\t}\r\n}\r\n",
		},
		{
			name: "tabs for spaces", loose: true, text: "a:\n  b:\n    c\n",
			old: "\t\tc", new: "\t\tc:\n\t\t\td\n\te", want: "a:\n  b:\n    c:\n      d\n  e\n",
		},
		{
			name: "dedented", loose: true, text: "def f():\n    if a:\n        b()\n",
			old: "if a:\n    b()", new: "if a:\n    c()\nd()", want: "def f():\n    if a:\n        c()\n    d()\n",
		},
		{
			name: "copied from the first word", loose: true, text: "{\n\tif a {\n\t\tb()\n\t}\n}\n",
			old: "if a {\n        b()\n    }", new: "if c {\n        d()\n    }", want: "{\n\tif c {\n\t\td()\n\t}\n}\n",
		},
		{name: "untouched lines keep their spacing", loose: true, text: "a  = 1 \nb  = 2\n", old: "a = 1\nb = 2", new: "a = 1\nb = 3", want: "a  = 1 \nb = 3\n"},
		{name: "loose deletion takes the line break", loose: true, text: "a\n\tb\nc\n", old: "  b\n", new: "", want: "a\nc\n"},
		{name: "loose match adds no final newline", loose: true, text: "a\nb", old: "b\n", new: "c\n", want: "a\nc"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := edit.Apply(c.text, edit.Request{Old: c.old, New: c.new, All: c.all})
			if err != nil || got.Text != c.want || got.Loose != c.loose {
				t.Errorf("got %q (loose %v, %v), want %q", got.Text, got.Loose, err, c.want)
			}
		})
	}
}

func TestApplyExplainsFailure(t *testing.T) {
	const code = "package p\n\nfunc total(items []int) int {\n\treturn sum(items)\n}\n"
	for _, c := range []struct{ name, text, old, new, want string }{
		{"empty", code, "", "x", "old_string is empty"},
		{"same", code, "sum", "sum", "the same"},
		{"several", code, "items", "x", "lines 3, 4;"},
		{"overlapping", "a\na\na\n", "a\na", "x", "lines 1, 2;"},
		{"very many", strings.Repeat("a\n", 99), "a", "x", "10 and more"},
		{"several loosely", "\ta\n\t\ta\n", "  a", "x", "lines 1, 2;"},
		{"nearest", code, "func total(items []int) int {\n\treturn add(items)", "x\ny", "line 4. The nearest text is:\n3|func total(items []int) int {\n4|\treturn sum(items)"},
		{"nearest to a word", code, "totals(item", "x", "3|func total"},
		{"nothing near", code, "completely different", "x", "Nothing in the file"},
		{"deletion from a short file", "a", "b", "", "not found"},
		{"made already", code, "return add(items)", "return sum(items)", "new_string is at line 4"},
		{"other nesting", "if one:\n\ttwo()\nthree()\n", "if one:\n  two()\n  three()", "x", "nearest text"},
		{"numbers in old", code, "4|\treturn sum(items)\n5|}", "x", "old_string has line numbers"},
		{"numbers in new", code, "\treturn sum(items)\n}", "4|\treturn 0\n5|}", "new_string has line numbers"},
		{"a number in one new line", code, "\treturn sum(items)", "4|\treturn 0", "new_string has line numbers"},
		{"unclear invalid bytes", "\xE9 \xE8", "\uFFFD \uFFFD", "\uFFFD", "not UTF-8"},
		{"too large", "a", "a", strings.Repeat("b", edit.MaxBytes+1), "over 16 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := edit.Apply(c.text, edit.Request{Old: c.old, New: c.new}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestOverwriteKeepsEndings(t *testing.T) {
	for _, c := range [][3]string{
		{"a\r\n", "x\ny\n", "x\r\ny\r\n"},
		{"a\n", "x\r\ny", "x\ny"},
		{"", "x\r\n", "x\r\n"},
		{"a\r\nb\n\xE9\r\n", "a\nB\n\uFFFD\n", "a\r\nB\n\xE9\r\n"},
	} {
		if got, err := edit.Overwrite(c[0], c[1]); err != nil || got != c[2] {
			t.Errorf("%q over %q: got %q, %v", c[1], c[0], got, err)
		}
	}
}

// Whatever the endings, encoding and indents, an edit of one word that quotes
// the lines around it changes that word alone.
func TestOnlyTheBytesAskedForChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 3000 {
		unit, unitSent := pick("\t", "  ", "    "), pick("\t", "  ", "    ")
		var raw, sent []string
		for i := range 1 + random.IntN(8) {
			depth, word := random.IntN(4), fmt.Sprintf("w%d%s", i, pick("", "é", " \xE9"))
			raw = append(raw, strings.Repeat(unit, depth)+word+pick("\n", "\r\n"))
			sent = append(sent, strings.Repeat(unitSent, depth)+strings.ToValidUTF8(word, "\uFFFD")+"\n")
		}
		at := random.IntN(len(raw))
		text, word := strings.Join(raw, ""), fmt.Sprint("w", at)
		old := strings.Join(sent[random.IntN(at+1):at+1+random.IntN(len(raw)-at)], "")
		got, err := edit.Apply(text, edit.Request{Old: old, New: strings.Replace(old, word, "new", 1)})
		if want := strings.Replace(text, word, "new", 1); err != nil || got.Text != want {
			t.Fatalf("%q in %q: got %q, %v", old, text, got.Text, err)
		}
	}
}

func FuzzApply(f *testing.F) {
	f.Add("a\nb\n", "b", "c", false)
	f.Add("\ta\r\n\t\tb\xE9\n", "  a\n    b\uFFFD\n", "x\n      y", false)
	f.Add("aaa", "a", "", true)
	f.Add("a\na\n", "a  \n", "x y", true)
	f.Fuzz(func(t *testing.T, text, from, to string, all bool) {
		got, err := edit.Apply(text, edit.Request{Old: from, New: to, All: all})
		if err != nil || strings.Contains(text+from+to, "\r") || slices.ContainsFunc([]string{text, from, to}, func(s string) bool { return !utf8.ValidString(s) }) {
			return
		}
		exact := !got.Loose && !got.Lookalike
		if exact && got.Text != strings.ReplaceAll(text, from, to) {
			t.Errorf("got %q", got.Text)
		}
		if !exact && ink(got.Text) != ink(text)+got.Count*(ink(to)-ink(from)) {
			t.Errorf("more than whitespace was lost or added: %q", got.Text)
		}
	})
}

func ink(text string) int { return len(strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "")) }

func BenchmarkMissInLargestFile(b *testing.B) {
	const line = "\tresult = append(result, value)\n"
	text := strings.Repeat(line, edit.MaxBytes/len(line))
	for b.Loop() {
		if _, err := edit.Apply(text, edit.Request{Old: strings.Repeat(line, 50) + "gone", New: "x"}); err == nil {
			b.Fatal("matched")
		}
	}
}
