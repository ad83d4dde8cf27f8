package lsp

import (
	"encoding/json"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"icode/domain/clip"
	"icode/ports"
)

const (
	maxKeptErrors = 50_000
	messageChars  = 400
	maxWork       = 1000

	// The protocol does not say when a server has reported all. These stand in for that.
	afterReport = 150 * time.Millisecond // of silence, once each changed file has a report
	afterChange = time.Second            // some servers report nothing if nothing differs
	afterOpen   = 10 * time.Second
)

// reports is what a server has said unasked: its errors, and the work that it has in hand.
type reports struct {
	pulled atomic.Bool   // it gives a file's errors when asked
	news   chan struct{} // holds a value if something has come

	mu      sync.Mutex
	errors  map[string][]ports.Diagnostic
	kept    int
	work    map[string]bool
	awaited map[string]awaited
	last    time.Time // of the latest change or report
}

// awaited is a text that the server has yet to report on.
type awaited struct {
	version  int
	patience time.Duration
}

type diagnostic struct {
	Range    span
	Severity int
	Message  string
}

func newReports() *reports {
	return &reports{
		news: make(chan struct{}, 1), errors: map[string][]ports.Diagnostic{},
		work: map[string]bool{}, awaited: map[string]awaited{},
	}
}

func (r *reports) handle(method string, params json.RawMessage) (result any, known bool) {
	switch method {
	case "textDocument/publishDiagnostics":
		r.published(params)
	case "$/progress":
		r.progressed(params)
	case "client/registerCapability":
		if strings.Contains(string(params), `"textDocument/diagnostic"`) {
			r.pulled.Store(true)
		}
	case "workspace/configuration":
		var asked struct{ Items []struct{} }
		_ = json.Unmarshal(params, &asked) // no items get no answers
		return make([]any, len(asked.Items)), true
	case "window/workDoneProgress/create", "window/showMessageRequest", "client/unregisterCapability",
		"workspace/diagnostic/refresh":
	default: // workspace/applyEdit among them: a server changes no file
		return nil, false
	}
	select {
	case r.news <- struct{}{}:
	default:
	}
	return nil, true
}

func (r *reports) published(params json.RawMessage) {
	var report struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
	if json.Unmarshal(params, &report) != nil || ports.FileOfURI(report.URI) == "" {
		return
	}
	path := ports.FileOfURI(report.URI)
	r.mu.Lock()
	defer r.mu.Unlock()
	if report.Version == 0 || report.Version >= r.awaited[path].version {
		delete(r.awaited, path)
	}
	r.last = time.Now()
	r.keep(path, errorsAmong(path, report.Diagnostics))
}

func (r *reports) keep(path string, found []ports.Diagnostic) {
	r.kept -= len(r.errors[path])
	delete(r.errors, path)
	if found = found[:min(len(found), maxKeptErrors-r.kept)]; len(found) > 0 {
		r.errors[path] = append([]ports.Diagnostic(nil), found...)
		r.kept += len(found)
	}
}

func errorsAmong(path string, all []diagnostic) (found []ports.Diagnostic) {
	for _, d := range all {
		if d.Severity <= 1 { // one without a severity counts as an error
			found = append(found, errorAt(path, d.Range.Start, d.Message))
		}
	}
	return found
}

func errorAt(path string, at ports.TextPosition, text string) ports.Diagnostic {
	text = clip.Line(strings.Join(strings.Fields(text), " "), messageChars)
	return ports.Diagnostic{CodePlace: ports.CodePlace{Path: path, TextPosition: at}, Message: strings.Clone(text)}
}

func (r *reports) progressed(params json.RawMessage) {
	var progress struct {
		Token json.RawMessage
		Value struct{ Kind, Title string }
	}
	if json.Unmarshal(params, &progress) != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch token := clip.Line(string(progress.Token), messageChars); {
	case progress.Value.Kind == "end":
		delete(r.work, token)
		r.last = time.Now()
	case strings.HasPrefix(progress.Value.Title, "Error"): // gopls shows a lasting fault as work that never ends
	case progress.Value.Kind == "begin" && len(r.work) < maxWork:
		r.work[token] = true
	}
}

func (r *reports) expect(path string, version int, opened bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	patience := afterChange
	if opened {
		patience = afterOpen
	}
	r.awaited[path], r.last = awaited{version, patience}, time.Now()
}

func (r *reports) closed(path string, stillChecked bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.awaited, path)
	if !stillChecked {
		r.keep(path, nil)
	}
}

// toWait says how much longer more may come. With guess, silence decides as well as the work in hand.
func (r *reports) toWait(guess bool) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.work) > 0 {
		return time.Minute
	}
	silence := afterReport
	for _, file := range r.awaited {
		silence = max(silence, file.patience)
	}
	if left := silence - time.Since(r.last); guess && left > 0 {
		return left
	}
	clear(r.awaited)
	return 0
}

func (r *reports) all() (found []ports.Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, list := range r.errors {
		found = append(found, list...)
	}
	return found
}
