package search

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"icode/adapters/search/match"
)

const (
	// A scanner's buffer doubles from minBuffer until a line fits. A line longer
	// than maxBuffer is searched in pieces that overlap.
	minBuffer    = 128 << 10
	maxBuffer    = 4 << 20
	pieceOverlap = 4 << 10
)

var errBinary = errors.New("binary file")

// scanner searches one file after another, through one buffer.
type scanner struct {
	matcher *match.Matcher
	context int
	buffer  []byte
}

// scan adds a file's matches to found. It stops at the block with the first NUL.
func (s *scanner) scan(ctx context.Context, path string, found *excerpt) error {
	// Should the file have become a pipe since it was listed, opening must not wait.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	// Closing also ends a read that waits, as some files under /proc do.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	if s.buffer == nil {
		s.buffer = make([]byte, minBuffer)
	}
	// Each file starts small, so that its blocks do not depend on earlier files.
	s.buffer = s.buffer[:minBuffer]
	var source io.Reader = file
	filled, atEnd, err := s.fill(source, 0)
	if head := s.buffer[:filled]; hasBOM(head) {
		source = transform.NewReader(io.MultiReader(bytes.NewReader(bytes.Clone(head)), file), unicode.BOMOverride(transform.Nop))
		filled, atEnd, err = s.fill(source, 0)
	}
	for err == nil {
		text := s.buffer[:filled]
		if bytes.IndexByte(text, 0) >= 0 {
			return errBinary
		}
		if atEnd {
			found.add(text, s.matcher.Lines(ctx, text))
			return nil
		}
		block, rest := s.split(text)
		found.add(block, s.matcher.Lines(ctx, block))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		found.advance(block)
		filled, atEnd, err = s.fill(source, copy(s.buffer, rest))
	}
	return err
}

// fill reads into the buffer, after the bytes that are kept.
func (s *scanner) fill(source io.Reader, kept int) (filled int, atEnd bool, err error) {
	n, err := io.ReadFull(source, s.buffer[kept:])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return kept + n, true, nil
	}
	return kept + n, false, err
}

// split divides a full buffer into what can be searched now and what must be
// kept, and makes room if that is everything.
func (s *scanner) split(text []byte) (block, rest []byte) {
	if end := bytes.LastIndexByte(text, '\n') + 1; end > 0 {
		return text[:end], text[end:]
	}
	if len(text) >= maxBuffer {
		return text, text[len(text)-pieceOverlap:]
	}
	if cap(s.buffer) < 2*len(text) {
		s.buffer = make([]byte, 2*len(text))
	}
	s.buffer = s.buffer[:2*len(text)]
	return nil, text
}

func hasBOM(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\ufeff")) ||
		bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff"))
}
