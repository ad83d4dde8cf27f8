package search

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"icode/adapters/search/match"
	"icode/ports"
)

// maxLineBytes is how much of one line is reported.
const maxLineBytes = 400

// excerpt collects the matches of one file, and their context, from one block
// of lines after another.
type excerpt struct {
	context int
	wanted  int // matches still to keep; the rest are only counted
	lines   []ports.FoundLine
	matches int
	counted bool // the last block was a piece of a line that has matched

	passed int               // lines that end before offset
	offset int               // how far the current block has been handled
	reach  int               // the last line in the latest match's context
	recent []ports.FoundLine // the last lines passed over, in case a match follows
}

// add takes the matching lines of a block.
func (e *excerpt) add(block []byte, matches iter.Seq[match.Line]) {
	for m := range matches {
		if m.Start > 0 || !e.counted {
			e.matches++
		}
		e.counted = true
		if e.wanted <= 0 {
			continue
		}
		e.skipTo(block, m.Start)
		for _, line := range e.recent {
			if line.Number > e.passed-e.context {
				e.keep(line)
			}
		}
		e.recent = nil
		e.keep(e.take(block, m.End, m.MatchEnd))
	}
	if e.wanted > 0 {
		e.trail(block, len(block))
	}
}

// advance leaves a block that another will follow.
func (e *excerpt) advance(block []byte) {
	if bytes.HasSuffix(block, []byte("\n")) {
		e.counted = false
	}
	if e.wanted > 0 {
		e.skipTo(block, len(block))
	}
	e.offset = 0
}

// trail keeps the lines before end that are context to the latest match.
func (e *excerpt) trail(block []byte, end int) {
	for e.offset < end && e.passed < e.reach {
		e.keep(e.takeContext(block))
	}
}

// skipTo passes over the lines before end, none of which match.
func (e *excerpt) skipTo(block []byte, end int) {
	e.trail(block, end)
	start := end
	for n := 0; n < e.context && start > e.offset; n++ {
		start = bytes.LastIndexByte(block[:start-1], '\n') + 1
	}
	e.passed += bytes.Count(block[e.offset:start], []byte("\n"))
	for e.offset = start; e.offset < end; {
		line := e.takeContext(block)
		if n := len(e.recent); n == 0 || e.recent[n-1].Number < line.Number {
			e.recent = append(e.recent, line)
		}
	}
	// One more than the context, since the last may be a piece of the next match.
	e.recent = slices.Delete(e.recent, 0, max(len(e.recent)-e.context-1, 0))
}

func (e *excerpt) takeContext(block []byte) ports.FoundLine {
	end := len(block)
	if length := bytes.IndexByte(block[e.offset:], '\n'); length >= 0 {
		end = e.offset + length + 1
	}
	line := e.take(block, end, e.offset)
	line.Match = false
	return line
}

// take consumes the line up to end, as a match to be shown around focus.
func (e *excerpt) take(block []byte, end, focus int) ports.FoundLine {
	text, whole := bytes.CutSuffix(block[e.offset:end], []byte("\n"))
	text = bytes.TrimSuffix(text, []byte("\r"))
	line := ports.FoundLine{Number: e.passed + 1, Text: clipAround(text, focus-e.offset), Match: true}
	if e.offset = end; whole {
		e.passed++
	}
	return line
}

// keep adds a line. The pieces of a very long line share a number, and the first
// that matches stands for them all.
func (e *excerpt) keep(line ports.FoundLine) {
	if last := len(e.lines) - 1; last >= 0 && e.lines[last].Number == line.Number {
		if e.lines[last].Match || !line.Match {
			return
		}
		e.lines = e.lines[:last]
	}
	e.lines = append(e.lines, line)
	if line.Match {
		e.wanted, e.reach = e.wanted-1, line.Number+e.context
	}
}

// clipAround returns the part of a line around an offset, as valid UTF-8.
func clipAround(line []byte, focus int) string {
	start := max(min(focus-maxLineBytes/2, len(line)-maxLineBytes), 0)
	end := min(start+maxLineBytes, len(line))
	var before, after string
	if start > 0 {
		before, start = "…", runeStart(line, start)
	}
	if end < len(line) {
		after, end = "…", runeStart(line, end)
	}
	return before + strings.ToValidUTF8(string(line[start:end]), "\ufffd") + after
}

func runeStart(text []byte, at int) int {
	for limit := max(at-utf8.UTFMax+1, 0); at > limit && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}
