package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// lineIndex finds runs of whole lines in a view whose every line has an ending.
type lineIndex struct {
	view  string
	exact spelling
	loose func() spelling
}

// spelling is a text with a line break before and after each line.
type spelling struct {
	text   string
	starts []int // of the break before each line, and of the last break
}

func newLineIndex(view string) *lineIndex {
	return &lineIndex{
		view:  view,
		exact: spell("\n" + view),
		loose: sync.OnceValue(func() spelling { return spell(strings.TrimSuffix(loosen(view), "\n")) }),
	}
}

func spell(text string) spelling {
	s := spelling{text: text}
	for at := range len(text) {
		if text[at] == '\n' {
			s.starts = append(s.starts, at)
		}
	}
	return s
}

// loosen is squeeze, with the punctuation that models copy as ASCII made so, and without what does not show.
func loosen(text string) string {
	return squeeze(strings.Map(func(r rune) rune {
		switch {
		case '‐' <= r && r <= '―', r == '−':
			return '-'
		case '‘' <= r && r <= '‛':
			return '\''
		case '“' <= r && r <= '‟':
			return '"'
		case r > unicode.MaxASCII && unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text))
}

// find lists the lines, counted from 0, at whose opening break part starts.
func (s spelling) find(part string, from int) []int {
	lines := linesWith(s.text[s.starts[from]:], part)
	for i := range lines {
		lines[i] += from - 1
	}
	return lines
}

func (f *lineIndex) count() int { return len(f.exact.starts) - 1 }

func (f *lineIndex) lines(first, count int) []string {
	return strings.Split(f.view[f.exact.starts[first]:f.exact.starts[first+count]], "\n")[:count]
}

// matches lists where lines stand, at or after from. Only if that is nowhere are they compared loosely.
func (f *lineIndex) matches(lines []string, from int) (found []int, loose bool) {
	wanted := strings.Join(lines, "\n")
	if found = f.exact.find("\n"+wanted+"\n", from); found != nil {
		return found, false
	}
	return f.loose().find(loosen(wanted), from), true
}

// place is where a hunk's expected lines are.
type place struct {
	line, count int
	loose       bool
	rivals      []int // later lines at which they are too, with no anchor to choose
}

// placeAll looks for each hunk below the one before it. A hunk that could as
// well go further down, and still be above the next, is refused.
func (f *lineIndex) placeAll(hunks []Hunk) ([]place, error) {
	places, cursor := make([]place, len(hunks)), 0
	for i, hunk := range hunks {
		found, err := f.place(hunk, cursor)
		if err != nil {
			return nil, hunkError(i, err)
		}
		places[i], cursor = found, found.line+found.count
	}
	for i, found := range places {
		limit := f.count()
		if i+1 < len(places) && places[i+1].line >= found.line {
			limit = places[i+1].line
		}
		// A hunk that changes nothing only moves the search on.
		changes := !slices.Equal(hunks[i].Before(), hunks[i].After())
		if changes && len(found.rivals) > 0 && found.rivals[0]+found.count <= limit {
			return nil, hunkError(i, ambiguous(append([]int{found.line}, found.rivals...)))
		}
	}
	return places, nil
}

func (f *lineIndex) place(hunk Hunk, cursor int) (place, error) {
	before := hunk.Before()
	anchor, missing := f.anchor(hunk.Anchors, cursor)
	if len(before) == 0 {
		return f.placeInsertion(hunk, anchor, missing)
	}
	if hunk.AtEnd {
		if found, loose := f.matches(before, max(f.count()-len(before), 0)); found != nil {
			return place{line: found[0], count: len(before), loose: loose}, nil
		}
	}
	if found, loose := f.matches(before, max(anchor, cursor)); found != nil {
		if anchor >= 0 {
			found = found[:1]
		}
		return place{line: found[0], count: len(before), loose: loose, rivals: found[1:]}, nil
	}
	// The hunks may be out of order, or share their kept lines.
	switch found, loose := f.matches(before, max(anchor, 0)); {
	case len(found) == 1:
		return place{line: found[0], count: len(before), loose: loose}, nil
	case len(found) > 1:
		return place{}, ambiguous(found)
	}
	return place{}, f.explainMiss(hunk, anchor)
}

// placeInsertion places a hunk that expects no lines: below its anchor, or else at the end.
func (f *lineIndex) placeInsertion(hunk Hunk, anchor int, missing string) (place, error) {
	switch {
	case hunk.AtEnd:
	case missing != "":
		return place{}, fmt.Errorf("goes below %.80q, which is not in the file; give the lines around the place", missing)
	case hunk.numbered:
		return place{}, errors.New("has only line numbers to say where it goes; give the lines around the place")
	case anchor >= 0:
		return place{line: anchor + 1}, nil
	}
	return place{line: f.count()}, nil
}

// anchor returns the line of the last anchor, or -1 and the one that the file
// lacks. Hunks in one function name the same anchor, so it may be above the cursor.
func (f *lineIndex) anchor(anchors []string, cursor int) (line int, missing string) {
	line = -1
	for _, anchor := range anchors {
		found := f.anchorFrom(anchor, max(cursor, line+1))
		if found == nil {
			found = f.anchorFrom(anchor, line+1)
		}
		if found == nil {
			return -1, anchor
		}
		line = found[0]
	}
	return line, ""
}

// anchorFrom also takes the first words of a line for the whole.
func (f *lineIndex) anchorFrom(anchor string, from int) []int {
	found, _ := f.matches([]string{anchor}, from)
	for _, next := range []string{"(", ":", " ", "{", "<"} {
		if found == nil {
			found = f.loose().find(strings.TrimSuffix(loosen(anchor), "\n")+next, from)
		}
	}
	return found
}

func ambiguous(lines []int) error {
	for i := range lines {
		lines[i]++
	}
	return fmt.Errorf(`matches at lines %s; add kept lines around it, or a line above it after "@@", to pick one`,
		listed(lines))
}

func (f *lineIndex) explainMiss(hunk Hunk, anchor int) error {
	before, after := hunk.Before(), hunk.After()
	if found, _ := f.matches(before, 0); found != nil {
		return fmt.Errorf(`is at line %d, above its "@@" line (%d); name a line above the change`, found[0]+1, anchor+1)
	}
	if pastedNumbers(f.view, strings.Join(before, "\n")) {
		return errLineNumbers()
	}
	message := "was not found"
	adds := slices.ContainsFunc(hunk.Lines, func(line string) bool { return line[0] == '+' })
	if found, _ := f.matches(after, 0); adds && len(found) == 1 {
		message += fmt.Sprintf(", but its result is at line %d, so it may be applied already", found[0]+1)
	}
	return nearMiss(message, f.view, strings.Join(before, "\n"))
}
