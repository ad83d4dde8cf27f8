package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"icode/domain/clip"
	"icode/ports"
)

// window is the part of a file that a read asks for.
type window struct {
	first, last int // lines, from 1
	bytes       int // the most to show in all
	lineChars   int // the most to show of one line
}

// page gathers a window from a stream, holding no more than it shows.
type page struct {
	window
	text         []byte // lines and notes, each after a line break
	shown        int
	cut          bool // the window did not fit
	lines, chars int  // how much was scanned
}

// scan reads to the end of the window or, if whole, of the stream.
func (p *page) scan(source *bufio.Reader, whole bool) error {
	for number := 1; ; number++ {
		open := !p.cut && number <= p.last
		if !open && !whole {
			break
		}
		keep := 0
		if open && number >= p.first {
			keep = p.bytes + utf8.UTFMax
		}
		line, chars, err := readLine(source, keep, whole)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		p.lines, p.chars = number, p.chars+chars
		if keep > 0 {
			p.add(number, line)
		}
	}
	switch {
	case p.cut && p.last == math.MaxInt:
		p.note(fmt.Sprintf("Cut at max_tokens. Continue with line_range [%d, -1].", p.first+p.shown))
	case p.cut:
		p.note(fmt.Sprintf("Cut at max_tokens. Continue with line_range [%d, %d].", p.first+p.shown, p.last))
	}
	return nil
}

// readLine consumes a line of any length, and returns at most keep bytes of it,
// and its length in characters if asked to count.
func readLine(source *bufio.Reader, keep int, count bool) (line []byte, chars int, err error) {
	for size := 0; ; {
		piece, err := source.ReadSlice('\n')
		size += len(piece)
		line = append(line, piece[:min(len(piece), keep-len(line))]...)
		if count {
			chars += runeStarts(piece)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF) && size > 0:
			return line, chars, nil
		default:
			return line, chars, err
		}
	}
}

// runeStarts counts characters in a way that does not mind where pieces are cut.
func runeStarts(piece []byte) (n int) {
	for _, b := range piece {
		if utf8.RuneStart(b) {
			n++
		}
	}
	return n
}

// add shows a line if it fits. The first is always shown, so that paging advances.
func (p *page) add(number int, line []byte) {
	if body, ended := bytes.CutSuffix(line, []byte("\n")); ended {
		line = bytes.TrimSuffix(body, []byte("\r"))
	}
	// Map turns each invalid byte into U+FFFD, which edit_file matches to that byte.
	full := strings.Map(func(r rune) rune { return r }, string(line))
	text := clip.Head(fmt.Sprintf("%.*s", p.lineChars, full), p.bytes)
	if len(text) < len(full) {
		text += fmt.Sprintf("… [line cut; line_range [%d, %[1]d] and a higher max_tokens show more]", number)
	}
	text = fmt.Sprintf("\n%d|%s", number, text)
	if p.cut = p.shown > 0 && len(p.text)+len(text) > p.bytes; !p.cut {
		p.text = append(p.text, text...)
		p.shown++
	}
}

func (p *page) note(text string) { p.text = fmt.Appendf(p.text, "\n[%s]", text) }

func (p *page) summary() string {
	if p.first == 1 && !p.cut && p.last == math.MaxInt {
		return ports.Counted(p.shown, "line")
	}
	return fmt.Sprintf("lines %d-%d", p.first, p.first+p.shown-1)
}
