package python

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"icode/ports"
)

const (
	loadTime     = 60 * time.Second
	maxJoinBytes = 12 << 20
)

// worker implements ports.Worker.
type worker struct {
	process
	version string
	// These are set by Load.
	loaded         bool
	printed        strings.Builder
	printedTooMuch bool
}

// request is a line to the worker.
type request struct {
	ID int    `json:"id"`
	Op string `json:"op"`

	Path   string            `json:"path,omitempty"`
	Source *string           `json:"source,omitempty"`
	Files  map[string]string `json:"files,omitempty"`

	Node     string             `json:"node,omitempty"`
	Value    *ports.NodeValue   `json:"value,omitempty"`
	Sources  []ports.NodeOutput `json:"sources,omitempty"`
	Attended bool               `json:"attended,omitempty"`

	Question int            `json:"question,omitempty"`
	Choices  []ports.Choice `json:"choices,omitempty"`
}

func (r request) line() []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // its only raw part was decoded as JSON
	return line.Bytes()
}

// reply is a line from the worker. One with a graph, a fault, a result or a failure ends its request.
type reply struct {
	ID      int    `json:"id"`
	Version string `json:"version"`

	Emitted  string      `json:"emitted"`
	Printed  string      `json:"printed"`
	Question int         `json:"question"`
	Form     *ports.Form `json:"form"`

	Graph     *ports.LoadedGraph   `json:"graph"`
	Fault     *ports.WorkflowFault `json:"fault"`
	Result    *ports.StepResult    `json:"result"`
	Failure   *ports.NodeFailure   `json:"failure"`
	Truncated bool                 `json:"truncated"`
}

func (w *worker) Version() string { return w.version }

func (w *worker) Load(ctx context.Context, source ports.WorkflowSource) (ports.LoadedGraph, error) {
	waiting, cancel := context.WithTimeout(ctx, loadTime)
	defer cancel()
	e := w.begin()
	defer w.end(e)
	w.send(waiting, request{ID: e.id, Op: "load", Path: source.Path, Source: &source.Text, Files: source.Files}.line())
	for {
		r, err := w.next(waiting, e)
		w.printed.WriteString(r.Printed)
		w.printedTooMuch = r.Truncated
		switch {
		case ctx.Err() != nil:
			return ports.LoadedGraph{}, ctx.Err()
		case waiting.Err() != nil:
			return ports.LoadedGraph{}, ports.Faultf("load_timeout",
				"the file's top level still ran after %s; move slow work into a node", loadTime)
		case err != nil:
			return ports.LoadedGraph{}, ports.Faultf("worker_failed", "%v", err)
		case r.Fault != nil:
			return ports.LoadedGraph{}, r.Fault
		case r.Graph != nil:
			w.loaded = true
			return *r.Graph, nil
		}
	}
}

func (w *worker) Call(ctx context.Context, call ports.WorkerCall) (ports.StepResult, error) {
	e := w.begin()
	defer w.end(e)
	line, err := callLine(e.id, call)
	if err != nil {
		return ports.StepResult{}, err
	}
	w.send(ctx, line)
	var questions sync.WaitGroup
	defer questions.Wait()
	asking, withdraw := context.WithCancel(ctx)
	defer withdraw()
	for {
		switch r, err := w.next(ctx, e); {
		case r.Result != nil:
			return *r.Result, nil
		case r.Failure != nil:
			return ports.StepResult{}, r.Failure
		case ctx.Err() != nil:
			go w.send(w.life, request{ID: e.id, Op: "cancel"}.line())
			return ports.StepResult{}, ctx.Err()
		case err != nil:
			return ports.StepResult{}, &ports.NodeFailure{Class: ports.WorkerLost, Message: err.Error()}
		case r.Form != nil && call.Ask != nil:
			questions.Go(func() {
				if choices, err := call.Ask(asking, *r.Form); err == nil {
					w.send(asking, request{ID: e.id, Op: "answer", Question: r.Question, Choices: choices}.line())
				}
			})
		case r.Printed != "":
			call.Print(r.Printed)
		case r.Emitted != "":
			call.Emit(r.Emitted)
		}
	}
}

func callLine(id int, call ports.WorkerCall) ([]byte, error) {
	r := request{ID: id, Op: string(call.Step), Node: call.Node, Value: &call.Input, Attended: call.Ask != nil}
	limit := maxMessageBytes
	if call.Sources != nil {
		r.Value, r.Sources, limit = nil, call.Sources, maxJoinBytes
	}
	line := r.line()
	if len(line) > limit {
		return nil, &ports.NodeFailure{
			Class:   ports.ValueTooLarge,
			Message: fmt.Sprintf("its input has %d bytes, and the limit is %d MiB", len(line), limit>>20),
		}
	}
	return line, nil
}

func (w *worker) Close() ports.WorkerOutput {
	w.shutDown(w.loaded)
	native, dropped := w.native.contents()
	return ports.WorkerOutput{
		Load: w.printed.String(), LoadTruncated: w.printedTooMuch, Native: native, NativeDropped: dropped,
	}
}
