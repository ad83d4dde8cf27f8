package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	// exitGrace is how long a server may take to end by itself once its input has.
	exitGrace = 300 * time.Millisecond
	lastWords = 600
)

// child is a server's process as a transport. The SDK's own ends the session at
// the first line that is not JSON-RPC, and many servers print a banner.
type child struct {
	conn     *connection
	process  ports.Process
	charset  encoding.Encoding
	input    *io.PipeWriter
	lines    *bufio.Scanner
	errorLog clip.Last
}

func (c *connection) startChild(processes ports.Processes, endpoint ports.MCPEndpoint) (*child, error) {
	charset, err := htmlindex.Get(cmp.Or(endpoint.Encoding, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("its encoding %.40q is unknown; write a name such as utf-8, gbk or windows-1252", endpoint.Encoding)
	}
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	ch := &child{conn: c, charset: charset, input: input, lines: bufio.NewScanner(charset.NewDecoder().Reader(output))}
	ch.errorLog.Limit = lastWords
	ch.lines.Buffer(nil, maxMessageBytes)
	ch.lines.Split(scanLinesOnce())
	spec := ports.ProcessSpec{
		Argv: append([]string{endpoint.Command}, endpoint.Args...), Dir: endpoint.Dir,
		Stdin: stdin, Stdout: patient{stdout}, Stderr: &ch.errorLog,
	}
	for name, value := range endpoint.Env {
		spec.Env = append(spec.Env, name+"="+value)
	}
	if ch.process, err = processes.Start(spec); errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("its command %.200q is not on the PATH; install it, and put any arguments in args", endpoint.Command)
	} else if err != nil {
		return nil, err
	}
	go func() {
		<-ch.process.Exited()
		stdin.Close()
		stdout.Close()
	}()
	context.AfterFunc(c.life, func() {
		input.Close()
		output.Close()
	})
	c.release = ch.stop
	return ch, nil
}

// scanLinesOnce is bufio.ScanLines in linear time. That searches a long line afresh after
// every read, and a decoder's reads are small.
func scanLinesOnce() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

func (ch *child) stop() {
	select {
	case <-ch.process.Exited():
	case <-time.After(exitGrace):
	}
	ch.process.Stop()
}

func (ch *child) Connect(context.Context) (sdk.Connection, error) { return ch, nil }
func (ch *child) SessionID() string                               { return "" }
func (ch *child) Close() error                                    { return ch.input.Close() }

func (ch *child) Read(context.Context) (jsonrpc.Message, error) {
	for ch.conn.Err() == nil && ch.lines.Scan() {
		line := bytes.TrimPrefix(ch.lines.Bytes(), []byte("\ufeff"))
		if message, err := jsonrpc.DecodeMessage(bytes.Clone(line)); err == nil {
			return message, nil
		}
		ch.conn.unasked()
		_, _ = fmt.Fprintf(&ch.errorLog, "%s\n", line[:min(len(line), lastWords)])
	}
	if errors.Is(ch.lines.Err(), bufio.ErrTooLong) {
		ch.conn.end(fmt.Errorf("it sent a message of over %d MiB, and was stopped", maxMessageBytes>>20))
	} else if ch.conn.Err() == nil {
		ch.conn.end(ch.obituary())
	}
	return nil, ch.conn.Err()
}

func (ch *child) obituary() error {
	exit := ch.process.Exit()
	how := fmt.Sprintf("it exited with status %d", exit.Code)
	if exit.Signal != "" {
		how = "it was killed by " + exit.Signal
	}
	said, _ := ch.charset.NewDecoder().String(ch.errorLog.String()) // decoders replace what they cannot read
	if said = strings.Join(strings.Fields(termtext.Plain(said)), " "); said != "" {
		how += ", after writing: " + said
	}
	return errors.New(how)
}

// Write does not wait past ctx for a server that has stopped reading.
func (ch *child) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		line, err = encoding.ReplaceUnsupported(ch.charset.NewEncoder()).Bytes(append(line, '\n'))
	}
	if err != nil {
		return err
	}
	written := make(chan struct{})
	go func() {
		if _, err := ch.input.Write(line); err == nil { // otherwise the process has ended, and Read says how
			close(written)
		}
	}()
	select {
	case <-written:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-ch.conn.Ended():
		return ch.conn.Err()
	}
}

// patient takes output that nobody reads any more, so that a server can finish in peace.
type patient struct{ io.Writer }

func (p patient) Write(data []byte) (int, error) {
	_, _ = p.Writer.Write(data)
	return len(data), nil
}
