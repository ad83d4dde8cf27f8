package transport

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"icode/adapters/provider/wire"
	"icode/ports"
)

const (
	maxEventBytes  = 16 << 20 // also of a reply that is not streamed
	maxStreamBytes = 256 << 20
	readBytes      = 64 << 10
	startBytes     = 4 << 10 // of a body, kept to say what it was instead of a reply
)

var errTooLarge = errors.New("the reply is too large")

// notReplyError holds the start of a body that is not of the wire format at all.
type notReplyError string

func (e notReplyError) Error() string { return string(e) }

// readReply decodes a response body. It goes by what the body holds, since
// servers stream when asked not to, and the reverse, under any content type.
// onProgress learns whether the reply is whole so far.
func readReply(body io.Reader, decoder wire.Decoder, onProgress func(whole bool)) (ports.Reply, error) {
	reader := bufio.NewReaderSize(&cappedReader{body, maxStreamBytes}, readBytes)
	first, err := skipBlanks(reader)
	if err != nil {
		return ports.Reply{}, err
	}
	buffered, _ := reader.Peek(min(reader.Buffered(), startBytes))
	start := string(buffered)
	events, streamed := streamEvents(reader), startsStream(start)
	if first == '{' || first == '[' {
		events = jsonEvents(&cappedReader{reader, maxEventBytes})
	}
	for event, err := range events {
		if err == nil {
			err = decoder.Decode(event)
		}
		// Once the reply is whole, a broken connection loses only the trailer.
		if err != nil && (decoder.Progress() == wire.Open || is[*wire.Fault](err)) {
			return ports.Reply{}, err
		}
		if err != nil || decoder.Progress() == wire.Closed {
			break
		}
		onProgress(decoder.Progress() == wire.Complete)
	}
	reply, err := decoder.Reply()
	if errors.Is(err, wire.ErrCutOff) && !streamed {
		return ports.Reply{}, notReplyError(start)
	}
	return reply, err
}

// skipBlanks passes a byte order mark and the blanks that keep a slow response
// alive, and returns the next character without consuming it.
func skipBlanks(reader *bufio.Reader) (rune, error) {
	for {
		r, _, err := reader.ReadRune()
		if errors.Is(err, io.EOF) {
			return 0, wire.ErrCutOff
		}
		if err != nil {
			return 0, err
		}
		if !strings.ContainsRune("\uFEFF \t\r\n", r) {
			return r, reader.UnreadRune()
		}
	}
}

// startsStream reports whether text could be the start of an event stream.
func startsStream(text string) bool {
	for _, field := range []string{"data:", "event:", "id:", "retry:", ":"} {
		if strings.HasPrefix(text, field) || strings.HasPrefix(field, text) {
			return true
		}
	}
	return false
}

// jsonEvents yields JSON values that follow one another.
func jsonEvents(body io.Reader) iter.Seq2[wire.Event, error] {
	return func(yield func(wire.Event, error) bool) {
		values := json.NewDecoder(body)
		for {
			var value json.RawMessage
			err := values.Decode(&value)
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil && bytes.HasPrefix(value, []byte("[")) {
				err = wire.ParseFault(value) // only errors come as lists
			} else if _, broken := errors.AsType[*json.SyntaxError](err); broken {
				err = fmt.Errorf("%w: %w", wire.ErrCutOff, err)
			}
			if !yield(wire.Event{Data: value}, err) || err != nil {
				return
			}
		}
	}
}

// cappedReader fails once more than a number of bytes have been read.
type cappedReader struct {
	source io.Reader
	left   int
}

func (c *cappedReader) Read(p []byte) (int, error) {
	if c.left < 0 {
		return 0, errTooLarge
	}
	n, err := c.source.Read(p[:min(len(p), c.left+1)])
	c.left -= n
	return n, err
}
