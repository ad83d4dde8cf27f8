package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"
)

// maxMessageBytes is the most that the SDK's connection takes, less a line's end.
const maxMessageBytes = 10<<20 - 2

// inlet stands between the client and the SDK's connection, which would drop a
// malformed line without a word, hang up on a long one, and run requests in any order.
type inlet struct {
	connection io.Writer
	client     io.Writer
	admitted   chan struct{}
	load       *load
	stopped    atomic.Bool
	// awaitsReply describes the message that has yet to be admitted.
	awaitsReply bool
	size        int
}

// envelope is what the connection requires of a line.
type envelope struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id"`
	Method  string            `json:"method,omitempty"`
	Result  json.RawMessage   `json:"result,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

// admit lets the next message in.
func (i *inlet) admit() { i.admitted <- struct{}{} }

// stop lets no more requests in.
func (i *inlet) stop() { i.stopped.Store(true) }

func (i *inlet) run(in io.Reader) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := readLine(lines)
		if i.stopped.Load() {
			return nil
		}
		if len(line) > maxMessageBytes {
			i.refuse(identify(line), sdk.NewInvalidRequest(details("The message is over 10 MiB. Send less, or name a file instead.")))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			i.pass(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("read the client's messages: %w", err)
		}
	}
}

// readLine keeps only the start of a line that is too long.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		if piece, err = lines.ReadSlice('\n'); len(line) <= maxMessageBytes {
			line = append(line, piece...)
		}
	}
	return line, err
}

func (i *inlet) pass(line []byte) {
	var message envelope
	err := json.Unmarshal(line, &message)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		i.refuse(envelope{}, sdk.NewParseError(details("The line is not JSON: "+syntax.Error())))
		return
	}
	isReply := message.Method == "" && message.ID != nil && (message.Result != nil || message.Error != nil)
	if err != nil || message.Version != "2.0" || (message.ID != nil && !isID(message.ID)) || (message.Method == "" && !isReply) {
		if message.Error == nil || isID(message.ID) { // an error about no request needs no answer
			i.refuse(message, sdk.NewInvalidRequest(details(`Send one object on each line, with "jsonrpc": "2.0", a method, and a text or number as its id.`)))
		}
		return
	}
	i.awaitsReply, i.size = message.ID != nil, len(line)
	if i.awaitsReply && !isReply && !i.load.hasRoom(i.size) {
		i.refuse(message, sdk.NewInvalidRequest(details("Too many requests are running. Wait for their answers.")))
		return
	}
	handled := !isReply && (i.awaitsReply || message.Method != sdk.ProtocolMethodCancelRequest)
	if _, err := i.connection.Write(append(line, '\n')); err == nil && handled {
		<-i.admitted
	}
}

// refuse tells whoever waits: the client for its request, or icode for the client's reply.
func (i *inlet) refuse(message envelope, failure *sdk.RequestError) {
	refusal, waiting := envelope{Version: "2.0", Error: failure}, i.client
	if isID(message.ID) {
		refusal.ID = message.ID
		if message.Method == "" && (message.Result != nil || message.Error != nil) {
			waiting = i.connection
		}
	}
	_ = json.NewEncoder(waiting).Encode(refusal) // a broken output ends the server by itself
}

func isID(id json.RawMessage) bool {
	return len(id) > 0 && (id[0] == '"' || id[0] == '-' || (id[0] >= '0' && id[0] <= '9'))
}

// identify reads what it can from the start of a message that was cut off.
func identify(line []byte) (message envelope) {
	decoder := json.NewDecoder(bytes.NewReader(line[:min(len(line), 4<<10)]))
	for _, err := decoder.Token(); err == nil; {
		key, _ := decoder.Token()
		var value json.RawMessage
		err = decoder.Decode(&value)
		switch key {
		case "id":
			message.ID = value
		case "result", "error":
			message.Result = json.RawMessage("null")
		}
	}
	return message
}

// outlet keeps whole messages apart, and says when the client is gone.
type outlet struct {
	mu     sync.Mutex
	out    io.Writer
	err    error
	broken chan struct{}
}

func (o *outlet) Write(message []byte) (n int, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil {
		if n, o.err = o.out.Write(message); o.err != nil {
			close(o.broken)
		}
	}
	return n, o.err
}
