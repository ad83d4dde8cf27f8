package transport

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"icode/adapters/provider/wire"
)

const endMarker = "[DONE]"

// streamEvents yields the objects of a stream of server-sent events. Each one's data lasts until the next.
func streamEvents(body *bufio.Reader) iter.Seq2[wire.Event, error] {
	return func(yield func(wire.Event, error) bool) {
		for f := (framer{source: body}); !f.exhausted(); {
			var event wire.Event
			name, data, err := f.next()
			switch {
			case err != nil:
			case string(data) == endMarker:
				event.End = true
			case bytes.HasPrefix(data, []byte("{")):
				event = wire.Event{Name: name, Data: data}
			case name == "error":
				err = wire.ParseFault(data)
			default:
				continue // other text only keeps the connection alive
			}
			if !yield(event, err) || err != nil {
				return
			}
		}
	}
}

// framer splits a stream into events. Libraries end one only at a blank line, which
// some servers leave out, so that their events would show late or not at all.
type framer struct {
	source     *bufio.Reader
	line, data []byte
	// rest is what is left of line, in which a lone carriage return also ends one.
	rest []byte
	err  error // of source
}

// exhausted holds once the stream has ended well, and all of it has been read.
func (f *framer) exhausted() bool { return len(f.rest) == 0 && errors.Is(f.err, io.EOF) }

// next reads one event, which at the end of the stream may be empty.
func (f *framer) next() (name string, data []byte, err error) {
	f.data = f.data[:0]
	for {
		line, err := f.nextLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return "", nil, err
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		ended := len(line) == 0
		switch {
		case string(field) == "event":
			name = string(value)
		case string(field) == "data" && len(f.data)+len(value) > 0:
			ended = len(f.data) == 0 && f.standsAlone(bytes.TrimSpace(value))
			f.data = append(append(f.data, value...), '\n')
			if len(f.data) > maxEventBytes {
				return "", nil, errTooLarge
			}
		}
		if ended {
			return name, bytes.TrimSpace(f.data), nil
		}
	}
}

// standsAlone reports whether an event's first line of data is all of it. A blank
// line that has already arrived spares a well-formed stream the check of its JSON.
func (f *framer) standsAlone(data []byte) bool {
	next, _ := f.source.Peek(min(1, f.source.Buffered()))
	blankFollows := len(f.rest) == 0 && len(next) == 1 && (next[0] == '\n' || next[0] == '\r')
	return blankFollows || !bytes.HasPrefix(data, []byte("{")) || json.Valid(data)
}

// nextLine reports an error only after the text that came before it.
func (f *framer) nextLine() (line []byte, err error) {
	if len(f.rest) == 0 && f.err == nil {
		f.fill()
	}
	if len(f.rest) == 0 {
		return nil, f.err
	}
	line, f.rest, _ = bytes.Cut(f.rest, []byte("\r"))
	return line, nil
}

func (f *framer) fill() {
	f.line, f.err = f.line[:0], bufio.ErrBufferFull
	for errors.Is(f.err, bufio.ErrBufferFull) {
		var piece []byte
		piece, f.err = f.source.ReadSlice('\n')
		f.line = append(f.line, piece...)
		if len(f.line) > maxEventBytes {
			f.line, f.err = nil, errTooLarge
		}
	}
	f.rest = bytes.TrimRight(f.line, "\r\n")
}
