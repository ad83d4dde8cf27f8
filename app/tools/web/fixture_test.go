package web_test

import (
	"context"
	"encoding/json"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"icode/adapters/clock"
	network "icode/adapters/web"
	"icode/app/tools/web"
	"icode/domain/settings"
	"icode/ports"
)

type args = map[string]any

// scripted is a network without sockets, so that tests may run on a fake clock.
type scripted struct {
	network.Client
	answer func(ctx context.Context, url string) (ports.WebResponse, error)

	mu   sync.Mutex
	sent []string
}

func (*scripted) Lookup(context.Context, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("8.8.8.8")}, nil
}

func (s *scripted) Send(ctx context.Context, _ ports.WebRoute, request ports.WebRequest) (ports.WebResponse, error) {
	s.mu.Lock()
	s.sent = append(s.sent, request.URL)
	s.mu.Unlock()
	return s.answer(ctx, request.URL)
}

func (s *scripted) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.sent)
}

func serving(text string) *scripted {
	return &scripted{answer: func(context.Context, string) (ports.WebResponse, error) {
		return ports.WebResponse{Status: 200, MediaType: "text/plain", Text: text}, nil
	}}
}

func hang(ctx context.Context, _ string) (ports.WebResponse, error) {
	<-ctx.Done()
	return ports.WebResponse{}, ctx.Err()
}

type agent struct {
	*web.Tools
	t testing.TB
}

// newAgent has both tools. Its changes to the settings come as keys and values.
func newAgent(t testing.TB, deps web.Deps, changes ...string) agent {
	t.Helper()
	values := settings.Values{}
	for _, setting := range settings.Defaults().Settings {
		values[setting.Key] = setting
	}
	for i := 0; i < len(changes); i += 2 {
		values[changes[i]] = ports.Setting{Value: ports.TextNode(changes[i+1])}
	}
	deps.Settings, deps.Gets, deps.Credential = values, func(ports.ToolSpec) bool { return true }, func(string) string { return "the-secret-key" }
	deps.Clock = clock.System{}
	tools := web.New(deps)
	if len(tools.List) != 2 {
		t.Fatal(tools.Warnings)
	}
	return agent{tools, t}
}

// call gives the text of a result or of an error.
func (a agent) call(tool ports.Tool, arguments args) string {
	encoded, _ := json.Marshal(arguments)
	plan, err := tool.Prepare(a.t.Context(), encoded)
	var output ports.Output
	if err == nil {
		output, err = plan.Run(a.t.Context(), nil)
	}
	if err != nil {
		return "Error: " + err.Error()
	}
	return output.Text
}

func (a agent) search(arguments args) string { return a.call(a.List[0], arguments) }

func (a agent) fetch(url string, offset, tokens int) string {
	return a.call(a.List[1], args{"url": url, "prompt": "all", "offset": offset, "max_tokens": tokens})
}

// framed splits a result at its tags.
func framed(result string) (inside, after string) {
	_, rest, _ := strings.Cut(result, "<untrusted-")
	hash, rest, _ := strings.Cut(rest, ">\n")
	inside, after, _ = strings.Cut(rest, "\n</untrusted-"+hash+">")
	return inside, after
}
