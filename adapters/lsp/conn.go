// Package lsp is a client of the Language Server Protocol over a child process's
// standard streams. Whatever a server does, it costs bounded time and memory.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	maxMessageBytes = 32 << 20
	// A server floods if it writes more than this in one window. A message counts as at least messageCost.
	floodBytes  = 128 << 20
	floodWindow = 10 * time.Second
	messageCost = 2 << 10
	maxUnsent   = 4096
	lastWords   = 400
)

// The protocol's error codes.
const (
	methodNotFound  = -32601
	contentModified = -32801
	serverCancelled = -32802
)

type object = map[string]any

type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *refusal        `json:"error"`
}

// refusal is a server's answer that it cannot do something.
type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (r *refusal) Error() string { return clip.Line(termtext.Plain(r.Message), lastWords) }

// conn is JSON-RPC with a process. Sending never waits for it.
type conn struct {
	life    context.Context // its cause is why the server ended
	end     context.CancelCauseFunc
	process ports.Process
	unsent  chan object
	log     clip.Last

	mu          sync.Mutex
	lastID      int
	waiting     map[string]chan message
	windowStart time.Time
	windowBytes int
}

// handler takes what a server sends unasked, in order, and must not wait.
type handler func(method string, params json.RawMessage) (result any, known bool)

func dial(processes ports.Processes, spec ports.ProcessSpec, handle handler) (*conn, error) {
	c := &conn{unsent: make(chan object, maxUnsent), waiting: map[string]chan message{}}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.log.Limit = lastWords
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	spec.Stdin, spec.Stdout, spec.Stderr = stdin, stdout, errorLog{c}
	var err error
	if c.process, err = processes.Start(spec); err != nil {
		c.end(err)
		return nil, err
	}
	go func() {
		<-c.process.Exited()
		stdout.Close()
	}()
	context.AfterFunc(c.life, func() {
		stdin.Close()
		output.Close()
		c.process.Stop()
	})
	go c.write(input)
	go func() { c.end(c.read(bufio.NewReader(output), handle)) }()
	return c, nil
}

// Err implements ports.LanguageServer.
func (c *conn) Err() error { return context.Cause(c.life) }

// Stop implements ports.LanguageServer. A server holds nothing that it has to save.
func (c *conn) Stop() {
	c.end(errors.New("it was stopped"))
	c.process.Stop()
}

func (c *conn) send(m object) {
	m["jsonrpc"] = "2.0"
	select {
	case c.unsent <- m:
	default:
		c.end(errors.New("it stopped reading its input"))
	}
}

func (c *conn) notify(method string, params object) {
	c.send(object{"method": method, "params": params})
}

func (c *conn) write(input io.Writer) {
	for {
		select {
		case m := <-c.unsent:
			body, _ := json.Marshal(m) // it holds only JSON values
			// A write fails only once the process has ended, and read says how.
			_, _ = fmt.Fprintf(input, "Content-Length: %d\r\n\r\n%s", len(body), body)
		case <-c.life.Done():
			return
		}
	}
}

// call asks again while the server says that it is not ready to answer.
func (c *conn) call(ctx context.Context, method string, params object, result any) error {
	for {
		answer, err := c.ask(ctx, method, params)
		switch {
		case err != nil:
			return err
		case answer.Error == nil && (result == nil || len(answer.Result) == 0):
			return nil
		case answer.Error == nil:
			return json.Unmarshal(answer.Result, result)
		case answer.Error.Code == methodNotFound:
			return fmt.Errorf("%s: %w", method, errors.ErrUnsupported)
		case answer.Error.Code != contentModified && answer.Error.Code != serverCancelled:
			return answer.Error
		}
		if err := c.pause(ctx, nil, 50*time.Millisecond); err != nil {
			return err
		}
	}
}

func (c *conn) ask(ctx context.Context, method string, params object) (message, error) {
	answer := make(chan message, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[strconv.Itoa(id)] = answer
	c.mu.Unlock()
	defer c.forget(strconv.Itoa(id))
	c.send(object{"id": id, "method": method, "params": params})
	select {
	case m := <-answer:
		return m, nil
	case <-ctx.Done():
		c.notify("$/cancelRequest", object{"id": id})
		return message{}, ctx.Err()
	case <-c.life.Done():
		return message{}, c.Err()
	}
}

// forget returns where the answer to a request is awaited, or nil.
func (c *conn) forget(id string) chan<- message {
	c.mu.Lock()
	defer c.mu.Unlock()
	answer := c.waiting[id]
	delete(c.waiting, id)
	return answer
}

// pause waits for a signal, but no longer than the limit.
func (c *conn) pause(ctx context.Context, signal <-chan struct{}, limit time.Duration) error {
	select {
	case <-signal:
	case <-time.After(limit):
	case <-ctx.Done():
		return ctx.Err()
	case <-c.life.Done():
		return c.Err()
	}
	return nil
}

func (c *conn) read(output *bufio.Reader, handle handler) error {
	for c.life.Err() == nil {
		body, err := c.frame(output)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return c.obituary()
		} else if err != nil {
			return err
		}
		var m message
		if json.Unmarshal(body, &m) != nil {
			return errors.New("it sent a message that is not JSON-RPC")
		}
		c.dispatch(m, handle)
	}
	return nil
}

func (c *conn) dispatch(m message, handle handler) {
	if m.Method == "" {
		if answer := c.forget(string(m.ID)); answer != nil {
			answer <- m
		}
		return
	}
	switch result, known := handle(m.Method, m.Params); {
	case m.ID == nil:
	case known:
		c.send(object{"id": m.ID, "result": result})
	default:
		c.send(object{"id": m.ID, "error": refusal{methodNotFound, "not supported"}})
	}
}

// frame passes over lines that are no header, such as a wrapper script's banner.
func (c *conn) frame(output *bufio.Reader) ([]byte, error) {
	size := -1
	for c.life.Err() == nil {
		line, err := output.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		c.meter(len(line))
		header := strings.ToLower(strings.TrimSpace(string(line)))
		if value, found := strings.CutPrefix(header, "content-length:"); found {
			size, err = strconv.Atoi(strings.TrimSpace(value))
			if err != nil || size > maxMessageBytes {
				return nil, fmt.Errorf("it sent a message of over %d MiB", maxMessageBytes>>20)
			}
		} else if header == "" && size >= 0 {
			c.meter(size)
			body := make([]byte, size)
			_, err := io.ReadFull(output, body)
			return body, err
		}
	}
	return nil, c.Err()
}

func (c *conn) meter(bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.windowStart) > floodWindow {
		c.windowStart, c.windowBytes = time.Now(), 0
	}
	c.windowBytes += max(bytes, messageCost/3) // two lines and a body make a message
	if c.windowBytes > floodBytes {
		c.end(errors.New("it flooded icode with output"))
	}
}

type errorLog struct{ conn *conn }

func (l errorLog) Write(data []byte) (int, error) {
	l.conn.meter(len(data))
	return l.conn.log.Write(data)
}

func (c *conn) obituary() error {
	exit := c.process.Exit()
	how := fmt.Sprintf("it exited with status %d", exit.Code)
	if exit.Signal != "" {
		how = "it was killed by " + exit.Signal
	}
	if said := strings.Fields(termtext.Plain(c.log.String())); len(said) > 0 {
		how += ", after writing: " + strings.Join(said, " ")
	}
	return errors.New(how)
}
