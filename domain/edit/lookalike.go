package edit

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lens shows a text without what a model cannot see: blanks at the end of a line, characters
// of no width, and how a space, a quote or an accent is encoded.
type lens struct {
	looks func(rune) string // see Request
}

// glyph is one character of a text that shows.
type glyph struct {
	start, end int
	looks      string
}

func (l lens) glyphs(text string) iter.Seq[glyph] {
	return func(yield func(glyph) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			blanksFrom := len(line)
			if strings.HasSuffix(line, "\n") {
				blanksFrom = len(strings.TrimRightFunc(line, l.isBlank))
			}
			for at, r := range line {
				g := glyph{start: offset + at, end: offset + at + utf8.RuneLen(r)}
				g.looks = l.character(r, text[g.start:g.end])
				if g.looks != "" && (at < blanksFrom || r == '\n') && !yield(g) {
					return
				}
			}
			offset += len(line)
		}
	}
}

func (l lens) isBlank(r rune) bool { return strings.TrimSpace(l.character(r, string(r))) == "" }

func (l lens) character(r rune, spelled string) string {
	if r <= unicode.MaxASCII || l.looks == nil {
		return spelled
	}
	return l.looks(r)
}

func (l lens) show(text string) string {
	var shown strings.Builder
	shown.Grow(len(text))
	for g := range l.glyphs(text) {
		shown.WriteString(g.looks)
	}
	return shown.String()
}

// span is a part of a view.
type span struct{ start, end int }

// find returns the parts of view that look like from, and the lines on which they may start.
func (l lens) find(view, from string) (spans []span, lines []int) {
	shown, wanted := l.show(view), l.show(from)
	next := strings.Index(shown, wanted)
	if strings.TrimSpace(wanted) == "" || next < 0 {
		return nil, nil
	}
	at, start := 0, -1
	for g := range l.glyphs(view) {
		if at == next {
			start = g.start
		}
		if at += len(g.looks); at < next+len(wanted) {
			continue
		}
		// A match must hold whole characters, with their accents.
		following, _ := utf8.DecodeRuneInString(shown[at:])
		if start >= 0 && at == next+len(wanted) && !unicode.IsMark(following) {
			spans = append(spans, span{start, g.end})
		}
		gap := strings.Index(shown[at:], wanted)
		if gap < 0 {
			break
		}
		next, start = at+gap, -1
	}
	return spans, linesWith(shown, wanted)
}

// replace puts to in the place of each span, which looks like from.
func (l lens) replace(text, view string, spans []span, from, to string) (Result, error) {
	if int64(len(text))+int64(len(spans))*int64(len(to)-len(from)) > MaxBytes {
		return Result{}, fmt.Errorf("the result would be over %d MiB", MaxBytes>>20)
	}
	splicer, done := newSplicer(text), 0
	for _, s := range spans {
		if err := splicer.replace(s.start-done, s.end-s.start, l.respell(view[s.start:s.end], from, to)); err != nil {
			return Result{}, err
		}
		done = s.end
	}
	return Result{Text: splicer.finish(), Count: len(spans), Lookalike: true}, nil
}

// respell gives to the spelling of actual wherever it only repeats from.
func (l lens) respell(actual, from, to string) string {
	inFile, given, lines := strings.Split(actual, "\n"), strings.Split(from, "\n"), strings.Split(to, "\n")
	for i, origin := range origins(given, lines) {
		if origin >= 0 {
			lines[i] = inFile[origin]
		} else if len(lines) == len(given) {
			lines[i] = l.respellLine(inFile[i], given[i], lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// respellLine keeps the start and the end of a line that its change leaves alone.
func (l lens) respellLine(actual, from, to string) string {
	before, after := []rune(from), []rune(to)
	head, tail, shorter := 0, 0, min(len(before), len(after))
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	start, foundStart := l.lengthOf(actual, string(before[:head]))
	end, foundEnd := l.lengthOf(actual, string(before[:len(before)-tail]))
	if !foundStart || !foundEnd {
		return to
	}
	return actual[:start] + string(after[head:len(after)-tail]) + actual[end:]
}

// lengthOf is how much of the start of a line looks like part.
func (l lens) lengthOf(line, part string) (length int, found bool) {
	rest := len(l.show(part))
	for g := range l.glyphs(line) {
		if rest <= 0 {
			break
		}
		rest, length = rest-len(g.looks), g.end
	}
	return length, rest == 0
}

// spellDifference names the characters at which two lines part, if they may look the same.
func spellDifference(inFile, given string) string {
	a, b := []rune(strings.TrimLeft(inFile, " \t")), []rune(strings.TrimLeft(given, " \t"))
	// What was given may start within the line.
	const anchor = 4
	if before, _, found := strings.Cut(string(a), string(b[:min(len(b), anchor)])); found {
		a = a[utf8.RuneCountInString(before):]
	}
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case max(a[i], b[i]) > unicode.MaxASCII || min(a[i], b[i]) < ' ':
			return fmt.Sprintf(", where the file has %#U and you sent %#U", a[i], b[i])
		default:
			return ""
		}
	}
	return ""
}
