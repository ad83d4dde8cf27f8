package editor

import (
	"iter"
	"strconv"
	"strings"
)

// A chip is in the text as its number between two control characters, which no
// input can contain. Undo, kill and yank therefore carry chips like any text.
const (
	markStart = '\x01'
	markEnd   = '\x02'
)

// Chip is drawn as its label, edited as one character, and read as its text.
type Chip struct {
	Label, Text string
}

// InsertChip puts a chip in at the caret.
func (e *Editor) InsertChip(chip *Chip) {
	e.replace(e.caret, e.caret, e.chips.add(chip), edited)
}

// Text is the content, with each chip's text in its place.
func (e *Editor) Text() string { return e.chips.expand(e.text) }

// Parts yields the content as runs of text, each with the chip that follows it or nil.
func (e *Editor) Parts() iter.Seq2[string, *Chip] { return e.chips.parts(e.text) }

// ChipBefore is the chip just before the caret, or nil.
func (e *Editor) ChipBefore() *Chip {
	before := e.text[:e.caret]
	if !strings.HasSuffix(before, string(markEnd)) {
		return nil
	}
	return e.chips.of(before[strings.LastIndexByte(before, markStart):])
}

// OpenChip turns the chip before the caret into its text.
func (e *Editor) OpenChip() {
	if chip := e.ChipBefore(); chip != nil {
		e.replace(e.previous(e.caret), e.caret, e.clean(chip.Text), edited)
	}
}

// chipTable holds the chips that marks stand for, by their numbers.
type chipTable []*Chip

func (t *chipTable) add(chip *Chip) (mark string) {
	*t = append(*t, chip)
	return string(markStart) + strconv.Itoa(len(*t)-1) + string(markEnd)
}

func (t chipTable) parts(text string) iter.Seq2[string, *Chip] {
	return func(yield func(string, *Chip) bool) {
		for part := range strings.SplitAfterSeq(text, string(markEnd)) {
			plain, _, _ := strings.Cut(part, string(markStart))
			if !yield(plain, t.of(part[len(plain):])) {
				return
			}
		}
	}
}

func (t chipTable) expand(text string) string {
	if !strings.ContainsRune(text, markStart) {
		return text
	}
	var all strings.Builder
	for plain, chip := range t.parts(text) {
		all.WriteString(plain)
		if chip != nil {
			all.WriteString(chip.Text)
		}
	}
	return all.String()
}

// of is nil for a character that is not a mark.
func (t chipTable) of(character string) *Chip {
	if character == "" || character[0] != markStart {
		return nil
	}
	number, _ := strconv.Atoi(character[1 : len(character)-1])
	return t[number]
}
