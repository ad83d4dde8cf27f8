package run

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// inFrontOf passes every request on to the model, whatever host it names.
func inFrontOf(t *testing.T, model *fake.Server) http.Handler {
	target, err := url.Parse(model.URL)
	harness.Must(t, err)
	return httputil.NewSingleHostReverseProxy(target)
}

func withKeyCommand(t *testing.T, w *harness.World, model *fake.Server, command string) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	w.WriteConfig("models/m.yaml",
		fmt.Sprintf("name: M\nmodel_id: m\nbase_url: %s/v1\napi_key_command: %q\n", model.URL, command))
}

func TestAKeyCommandRunsOnceAndAgainWhenItsKeyIsRefused(t *testing.T) {
	w := harness.New(t)
	w.Write("note.txt", "lemons")
	read := fake.Call("read_file", fake.Args{"path": "note.txt"})
	model := w.Serve(read,
		fake.Fail(http.StatusUnauthorized, "authentication_error", "expired"), read, fake.Say("Done."))
	withKeyCommand(t, w, model, `printf x >> runs; printf 'short-lived-%s\r\nuser: me\n' "$(cat runs)"`)
	w.WriteConfig("settings.yaml", "log: {raw_http_capture: true}\n")

	run := w.Run("run", "Read the note", "-a", "QA", "-m", "m", "--events").OK()

	var keys []string
	for _, request := range model.Requests() {
		keys = append(keys, strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
	}
	harness.List(t, "keys", keys, "short-lived-x", "short-lived-x", "short-lived-xx", "short-lived-xx")
	harness.Equal(t, "the command ran in the project", w.Exists("runs"), false)
	harness.Lacks(t, run.String(), "short-lived-x")
	harness.Must(t, filepath.WalkDir(w.Config, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("short-lived-x")) {
			t.Errorf("%s holds the key", path)
		}
		return err
	}))
}

func TestAKeyCommandThatGivesNoKeySaysWhy(t *testing.T) {
	for command, want := range map[string]string{
		"echo the-secret; echo locked, the-secret >&2; exit 3": "ended with status 3 (locked, [redacted])",
		"true":                      "printed nothing",
		"echo Your key: the-secret": "printed something other than a key",
	} {
		t.Run(want, func(t *testing.T) {
			w := harness.New(t)
			model := w.Serve()
			withKeyCommand(t, w, model, command)

			run := w.Run("run", "Hi", "-a", "QA", "-m", "m").Exits(1)

			harness.Contains(t, run.Stderr, "api_key_command in", "m.yaml", want)
			harness.Lacks(t, run.Stderr, "the-secret")
			harness.Equal(t, "requests", len(model.Requests()), 0)
		})
	}
}

func TestAKeyThatStaysRefusedIsSentOnceAndNeverShown(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fake.Fail(http.StatusUnauthorized, "authentication_error", "the-secret is revoked"))
	withKeyCommand(t, w, model, "echo the-secret")

	run := w.Run("run", "Hi", "-a", "QA", "-m", "m").Exits(1)

	harness.Contains(t, run.Stderr, "Check api_key_command in", "[redacted] is revoked")
	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestAGatewayGetsTheAuthTokenAndNotAnthropicsKey(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fake.Say("Hello."))
	w.WriteConfig(".env",
		"ANTHROPIC_BASE_URL="+model.URL+"\nANTHROPIC_AUTH_TOKEN=for-the-gateway\nANTHROPIC_API_KEY=own\n")

	w.Run("run", "Hi", "-a", "QA", "-m", "anthropic/claude-opus-5").OK()

	header := model.Requests()[0].Header
	harness.Equal(t, "the keys", header.Get("Authorization")+header.Get("X-Api-Key"), "Bearer for-the-gateway")
}

func TestClaudeOnVertexIsNamedInThePath(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fake.Say("Hello."))
	const path = "/v1/projects/p/locations/global/publishers/anthropic/models/claude-haiku-4-5@20251001:streamRawPredict"
	vertex := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		var body map[string]any
		if json.NewDecoder(r.Body).Decode(&body) != nil || r.URL.Path != path || body["model"] != nil ||
			body["anthropic_version"] != "vertex-2023-10-16" || r.Header.Get("Authorization") != "Bearer token" {
			http.Error(rw, "not a request for Vertex: "+r.URL.Path, http.StatusBadRequest)
			return
		}
		delete(body, "anthropic_version")
		body["model"] = "claude-haiku-4-5"
		plain, _ := json.Marshal(body)
		r.URL.Path, r.Body, r.ContentLength = "/v1/messages", io.NopCloser(bytes.NewReader(plain)), int64(len(plain))
		inFrontOf(t, model).ServeHTTP(rw, r)
	}))
	defer vertex.Close()
	w.Setenv("VERTEX_BASE_URL", vertex.URL+"/v1/projects/p/locations/global")
	w.Setenv("VERTEX_ACCESS_TOKEN", "token")

	run := w.Run("run", "Hi", "-a", "QA", "-m", "vertex/claude-haiku-4-5@20251001").OK()

	harness.Equal(t, "stdout", run.Stdout, "Hello.\n")
}

func TestAHostedModelBehindTheProxyOfTheEnvFileIsPricedByItsTier(t *testing.T) {
	for _, variable := range []string{"HTTP_PROXY", "all_proxy"} {
		t.Run(variable, func(t *testing.T) {
			w := harness.New(t)
			proxy := httptest.NewServer(
				inFrontOf(t, w.Serve(fake.Reply(fake.Say("Hello."), fake.Usage(500_000, 1000)))),
			)
			defer proxy.Close()
			w.WriteConfig(".env", variable+"="+proxy.URL+"\n")
			w.WriteConfig("models/m.yaml",
				"name: M\nmodel_id: gpt-5.5\napi_style: responses\nbase_url: http://models.invalid/v1\n")

			run := w.Run("run", "Hi", "-a", "QA", "-m", "m", "--max-cost", "9", "--events").OK()

			usage := harness.EventsOf[ports.UsageTotals](run)[0]
			harness.Equal(t, "window and cost",
				fmt.Sprintf("%d $%.3f", usage.ContextWindow, usage.Session.Cost), "272000 $5.045")
		})
	}
}

func TestBytesAfterAResponseDoNotReachTheTerminal(t *testing.T) {
	w := harness.New(t)
	model := inFrontOf(t, w.Serve(fake.Call("bash", fake.Args{"command": "true"}), fake.Say("Hello.")))
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		model.ServeHTTP(answer, r)
		connection, _, err := http.NewResponseController(rw).Hijack()
		harness.Must(t, err)
		defer connection.Close()
		fmt.Fprintf(connection, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: %d\r\n\r\n%sstray",
			answer.Body.Len(), answer.Body)
	}))
	defer server.Close()
	w.Profile("m", server.URL, fake.Chat)

	harness.Equal(t, "stderr", w.Run("run", "Hi", "-a", "Code", "-m", "m", "--json").OK().Stderr, "")
}

func TestTheEnvFileNamesACertificateAuthority(t *testing.T) {
	w := harness.New(t)
	server := httptest.NewTLSServer(inFrontOf(t, w.Serve(fake.Say("Hello."))))
	defer server.Close()
	w.Profile("m", server.URL, fake.Chat)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})

	w.WriteConfig(".env", "SSL_CERT_FILE='"+w.WriteConfig("ca.pem", "not a certificate")+"'\n")
	refused := w.Run("run", "Hi", "-a", "QA", "-m", "m").Exits(1)
	harness.Contains(t, refused.Stderr, "SSL_CERT_FILE is ignored", "holds no certificate", "is not trusted")

	w.WriteConfig("ca.pem", string(authority)+strings.Repeat("\n", 16<<20))
	harness.Contains(t, w.Run("run", "Hi", "-a", "QA", "-m", "m").Exits(1).Stderr, "ca.pem is over 16 MiB")

	w.WriteConfig("ca.pem", string(authority))
	harness.Equal(t, "stdout", w.Run("run", "Hi", "-a", "QA", "-m", "m").OK().Stdout, "Hello.\n")
}
