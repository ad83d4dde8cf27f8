package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"icode/adapters/mcp"
	"icode/adapters/proc"
	"icode/ports"
	"icode/test/fakemcp"
)

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	m.Run()
}

// greet connects, lists and calls, and gives the result or the error as text.
func greet(t testing.TB, endpoint ports.MCPEndpoint, tool string) string {
	connector := mcp.Connector{Processes: proc.New(), Tokens: mcp.Tokens{Dir: t.TempDir()}}
	conn, err := connector.Connect(t.Context(), endpoint, nil, func() {})
	if err != nil {
		return err.Error()
	}
	defer conn.Close()
	if _, err := conn.Offer(t.Context()); err != nil {
		return err.Error()
	}
	result, err := conn.Send(t.Context(), ports.MCPRequest{Name: tool, Arguments: json.RawMessage(`{"to":"é"}`)})
	return fmt.Sprint(result.Texts, err)
}

func want(t testing.TB, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q, want it to hold %q", got, part)
	}
}

func greeter(options *sdk.StreamableHTTPOptions) http.Handler {
	server := sdk.NewServer(&sdk.Implementation{Name: "greeter"}, nil)
	server.AddTool(&sdk.Tool{Name: "greet", InputSchema: map[string]any{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "hello"}}}, nil
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
}

func serve(t *testing.T, handler http.HandlerFunc) ports.MCPEndpoint {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return ports.MCPEndpoint{URL: server.URL}
}

func TestServerWithoutAHandshakeIsReachedByTheNewerProtocol(t *testing.T) {
	modern := greeter(&sdk.StreamableHTTPOptions{Stateless: true})
	want(t, greet(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") < "2026" {
			http.Error(w, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"error":{"code":%d,"message":"too old"}}`, sdk.CodeUnsupportedProtocolVersion), http.StatusBadRequest)
			return
		}
		modern.ServeHTTP(w, r)
	}), "greet"), "[hello] <nil>")
}

func TestCertificateIsCheckedUnlessToldNotTo(t *testing.T) {
	server := httptest.NewUnstartedServer(greeter(nil))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	refusal := greet(t, ports.MCPEndpoint{URL: server.URL + "/?key=secret"}, "greet")

	if want(t, refusal, "certificate"); strings.Contains(refusal, "secret") {
		t.Errorf("the address is in %q", refusal)
	}
	want(t, greet(t, ports.MCPEndpoint{URL: server.URL, SkipVerify: true}, "greet"), "[hello] <nil>")
}

func TestHeadersDoNotFollowARedirectToAnotherOrigin(t *testing.T) {
	var reached atomic.Bool
	other := serve(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	endpoint.Headers = map[string]string{"X-Key": "secret"}

	if want(t, greet(t, endpoint, "greet"), "edirect"); reached.Load() {
		t.Error("the other origin was reached")
	}
}

func TestHTTPServerThatHangsOrNeverEndsIsGivenUp(t *testing.T) {
	working := greeter(nil)
	mute := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			<-r.Context().Done()
			return
		}
		working.ServeHTTP(w, r)
	})
	mute.Timeout = 300 * time.Millisecond
	want(t, greet(t, mute, "greet"), "did not answer within 300ms")

	want(t, greet(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for spaces, err := []byte(strings.Repeat(" ", 1<<16)), error(nil); err == nil; {
			_, err = w.Write(spaces)
		}
	}), "greet"), "too large")
}

func child(t testing.TB, encoding string) ports.MCPEndpoint {
	self, _ := os.Executable()
	return ports.MCPEndpoint{Command: self, Args: fakemcp.Config{}.Args(), Dir: t.TempDir(), Encoding: encoding}
}

func TestStreamsAreInTheConfiguredEncoding(t *testing.T) {
	// The server reads and writes UTF-8, so its own view of the bytes shows what they were.
	want(t, greet(t, child(t, "windows-1252"), "é"), "[ï¿½ ")
	want(t, greet(t, child(t, ""), "é"), "[é ")
	want(t, greet(t, child(t, "morse"), "é"), `encoding "morse" is unknown`)
}

func BenchmarkCallOverStdio(b *testing.B) {
	conn, err := mcp.Connector{Processes: proc.New()}.Connect(b.Context(), child(b, ""), nil, func() {})
	if err != nil {
		b.Fatal(err)
	}
	defer conn.Close()
	b.ReportAllocs()
	for b.Loop() {
		request := ports.MCPRequest{Name: "echo", Arguments: json.RawMessage(`{}`)}
		if _, err := conn.Send(b.Context(), request); err != nil {
			b.Fatal(err)
		}
	}
}

func TestARunningServerIsToldOfNewRoots(t *testing.T) {
	conn, err := mcp.Connector{Processes: proc.New()}.Connect(t.Context(), child(t, ""), []string{"/z"}, func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	call := func(tool string) string {
		result, err := conn.Send(t.Context(), ports.MCPRequest{Name: tool, Arguments: json.RawMessage(`{}`)})
		return fmt.Sprint(result.Texts, err)
	}

	conn.SetRoots([]string{"/z"})
	conn.SetRoots([]string{"/z", "/a b"})

	want(t, call("root_changes"), "[1]")
	want(t, call("roots"), `"uri":"file:///z"},{"name":"a b","uri":"file:///a%20b"}`)
}

func TestAnAddressOfTheOldTransportIsNamedAsOne(t *testing.T) {
	endpoint := serve(t, http.NotFound)
	endpoint.URL += "/sse"
	want(t, greet(t, endpoint, "greet"), "old SSE transport")
}
