package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// finalAnswer ends every script, so that a run can be checked.
const finalAnswer = "ALL-DONE"

// script is some shell commands, one to a reply, and then an answer of so many deltas.
type script struct {
	steps, deltas int
	// repository, if set, is worked in instead of an empty one.
	repository string
	// observe, if set, is called while the agent waits for each reply.
	observe func(step int)
}

// exchange is one request of the agent's main conversation.
type exchange struct {
	arrived, read, answered time.Time // its headers came; its body had; the reply was about to be sent
	size                    int
}

// model is a scripted server that answers at once, in Chat Completions or
// Responses. Unlike test/fakemodel it checks nothing and decodes only the first
// request, so that its own work is a small and steady part of what is timed.
type model struct {
	*httptest.Server
	script
	answers map[format][]byte

	mu        sync.Mutex
	body      bytes.Buffer
	shell     tool
	exchanges []exchange
}

func startModel(s script) *model {
	words := make([]string, s.deltas)
	for i := range words {
		if words[i] = fmt.Sprint("word", i, " "); i%12 == 11 {
			words[i] += "\n"
		}
	}
	m := &model{script: s, answers: map[format][]byte{}}
	for _, f := range []format{chatFormat{}, responsesFormat{}} {
		m.answers[f] = f.text(append(words, finalAnswer))
	}
	m.Server = httptest.NewServer(m)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	arrived := time.Now()
	if r.Method != http.MethodPost {
		fmt.Fprint(w, `{"data":[{"id":"scripted"}],"models":[]}`)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.body.Reset()
	if _, err := m.body.ReadFrom(r.Body); err != nil {
		return // the agent has gone
	}
	read := time.Now()
	var f format = chatFormat{}
	if strings.HasSuffix(r.URL.Path, "/responses") {
		f = responsesFormat{}
	}
	reply := f.text([]string{"A title"})
	if bytes.Contains(m.body.Bytes(), []byte(`"tools":[{`)) {
		reply = m.next(f)
		m.exchanges = append(m.exchanges, exchange{arrived, read, time.Now(), m.body.Len()})
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Content-Length", fmt.Sprint(len(reply)))
	_, _ = w.Write(reply) // an agent that has gone fails the run's own check
}

func (m *model) next(f format) []byte {
	step := len(m.exchanges)
	if m.observe != nil {
		m.observe(step)
	}
	if step >= m.steps {
		return m.answers[f]
	}
	if step == 0 {
		m.shell = shellTool(m.body.Bytes())
	}
	// Each command changes a file and prints about 1 KB.
	command := fmt.Sprintf("echo %d >> %s; seq %d %d", step, stepLog, 1000+step, 1200+step)
	return f.call(fmt.Sprint("call_", step), m.shell.Name, m.shell.arguments(command))
}

// finish stops the server and returns what it saw.
func (m *model) finish() []exchange {
	m.Close()
	return m.exchanges
}

type tool struct {
	Name       string
	Parameters struct {
		Required   []string
		Properties map[string]json.RawMessage
	}
	Function *tool // where Chat Completions keeps the above
}

// shellTool finds the tool that runs commands, whatever this agent calls it.
func shellTool(request []byte) tool {
	var offer struct{ Tools []tool }
	_ = json.Unmarshal(request, &offer) // then no command runs, which fails the run
	for _, t := range offer.Tools {
		if t.Function != nil {
			t = *t.Function
		}
		if slices.Contains([]string{"shell", "bash", "exec_command", "shell_command"}, t.Name) {
			return t
		}
	}
	return tool{}
}

func (t tool) arguments(command string) string {
	values := map[string]any{}
	for _, name := range t.Parameters.Required {
		values[name] = "Take a step"
	}
	for name, value := range map[string]any{"command": command, "cmd": command, "login": false} {
		if t.Parameters.Properties[name] != nil {
			values[name] = value
		}
	}
	encoded, _ := json.Marshal(values) // strings and a bool
	return string(encoded)
}
