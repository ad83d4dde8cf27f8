package otlp

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func secrets() []string {
	return []string{"secret-prompt", "secret-name", "secret-content", "secret-answer"}
}

// world has telemetry on, and a model that reads two files, of which one is missing.
func world(t *testing.T) *harness.World {
	w := harness.New(t)
	w.Setenv("CHRYS_OTEL", "1")
	w.Write("secret-name.txt", "secret-content")
	w.Model(fake.Chat,
		fake.Reply(fake.Call("read_file", fake.Args{"path": "secret-name.txt"}), fake.Usage(100, 7)),
		fake.Reply(fake.Call("read_file", fake.Args{"path": "secret-name.md"}), fake.Usage(200, 8)),
		fake.Reply(fake.Say("secret-answer"), fake.Usage(300, 9)))
	return w
}

func run(w *harness.World) harness.Result {
	return w.Run("run", "secret-prompt", "-a", "Code", "--json").OK()
}

func wantTrace(t *testing.T, r *receiver, sessionID string) {
	t.Helper()
	var names []string
	for _, span := range r.spans {
		names = append(names, span.Name)
	}
	const chat, tool = "chat fake-model", "execute_tool read_file"
	harness.List(t, "spans", names, chat, tool, chat, tool, chat, "invoke_agent Code")
	harness.Equal(t, "log records", len(r.logs), len(r.spans))
	if t.Failed() {
		t.FailNow()
	}
	turn := r.spans[5]
	for i, span := range r.spans {
		inTurn := span == turn || bytes.Equal(span.ParentSpanId, turn.SpanId) && bytes.Equal(span.TraceId, turn.TraceId)
		if !inTurn || len(span.TraceId) != 16 || len(span.SpanId) != 8 || span.EndTimeUnixNano < span.StartTimeUnixNano || !bytes.Equal(r.logs[i].SpanId, span.SpanId) {
			t.Errorf("span %d does not fit its trace: %v", i, span)
		}
		harness.Equal(t, "session", attributes(span.Attributes)["gen_ai.conversation.id"], sessionID)
	}
	first := attributes(r.spans[0].Attributes)
	harness.Equal(t, "kind", r.spans[0].Kind, trace.Span_SPAN_KIND_CLIENT)
	harness.Equal(t, "provider", first["gen_ai.provider.name"], "openai")
	harness.Equal(t, "tokens", first["gen_ai.usage.input_tokens"], `{"intValue":"100"}`)
	harness.Contains(t, first["gen_ai.response.finish_reasons"], "tool_call")
	harness.Equal(t, "the turn's tokens", attributes(turn.Attributes)["gen_ai.usage.input_tokens"], `{"intValue":"600"}`)
	harness.Equal(t, "the good call", r.spans[1].Status.GetCode(), trace.Status_STATUS_CODE_UNSET)
	harness.Equal(t, "the failed call", r.spans[3].Status.GetCode(), trace.Status_STATUS_CODE_ERROR)
	harness.Equal(t, "its log record", r.logs[3].SeverityText, "ERROR")
}

func TestEveryProtocolCarriesAllThreeSignalsAndNoSecrets(t *testing.T) {
	for _, protocol := range []string{"grpc", "grpc over TLS", "http/protobuf", "http/json"} {
		t.Run(protocol, func(t *testing.T) {
			w, r := world(t), newReceiver(t)
			switch protocol {
			case "grpc":
				w.Setenv("CHRYS_OTEL_ENDPOINT", r.serveGRPC())
			case "grpc over TLS":
				if runtime.GOOS != "linux" {
					t.Skip("SSL_CERT_FILE is for Linux")
				}
				url, certificate := r.serveTLS()
				w.Setenv("CHRYS_OTEL_ENDPOINT", url)
				w.Setenv("SSL_CERT_FILE", w.WriteConfig("ca.pem", certificate))
			default:
				w.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", r.serveHTTP()+"/")
				w.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
			}
			w.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-tenant=a%20b, x-other=1")
			w.Setenv("OTEL_EXPORTER_OTLP_LOGS_HEADERS", "X-Tenant=own")
			result := run(w)
			id := result.Answer().SessionID

			harness.Equal(t, "warnings", result.Stderr, "")
			wantTrace(t, r, id)
			harness.Lacks(t, r.all.String(), append(secrets(), "test-key")...)
			harness.Equal(t, "service", r.resource["service.name"], "chrys")
			harness.Equal(t, "headers", fmt.Sprint(r.tenants), "map[logs:own metrics:a b traces:a b]")
			harness.Equal(t, "local files", w.Exists(filepath.Join(w.Config, "sessions", id, "otel")), false)
			harness.Equal(t, "requests", r.metrics["gen_ai.client.operation.duration"].DataPoints[0].Count, 3)
			harness.Equal(t, "series of calls", len(r.metrics["chrys.function.invocation.duration"].DataPoints), 2)
			tokens := map[string]string{}
			for _, point := range r.metrics["gen_ai.client.token.usage"].DataPoints {
				tokens[attributes(point.Attributes)["gen_ai.token.type"]] = fmt.Sprint(point.GetSum(), point.BucketCounts[:6], point.ExplicitBounds[:5])
			}
			harness.Equal(t, "tokens", fmt.Sprint(tokens), "map[input:600 [0 0 0 0 2 1] [1 4 16 64 256] output:24 [0 0 3 0 0 0] [1 4 16 64 256]]")
		})
	}
}

func TestWithoutAnEndpointTracesAndLogsGoToTheSessionsFolder(t *testing.T) {
	w, r := world(t), newReceiver(t)
	w.Setenv("CHRYS_OTEL_SENSITIVE_DATA", "true")
	w.Setenv("OTEL_SERVICE_NAME", "stronger")
	w.Setenv("OTEL_RESOURCE_ATTRIBUTES", "service.name=weaker,team=a%2Cb")
	id := run(w).Answer().SessionID
	folder := filepath.Join(w.Config, "sessions", id, "otel")
	for _, signal := range []string{"traces", "logs"} {
		for line := range strings.Lines(w.Read(filepath.Join(folder, signal+".jsonl"))) {
			request := newRequest(signal)
			harness.Must(t, fromJSON(line, request))
			r.take(request, "")
		}
	}
	wantTrace(t, r, id)
	harness.Contains(t, r.all.String(), secrets()...)
	harness.Contains(t, attributes(r.spans[2].Attributes)["gen_ai.input.messages"], `"type":"tool_call_response"`)
	harness.Equal(t, "resource", r.resource["service.name"]+" "+r.resource["team"], "stronger a,b")
	harness.Equal(t, "metrics", w.Exists(filepath.Join(folder, "metrics.jsonl")), false)
}

func TestASubAgentsTurnIsInsideTheCallThatRanIt(t *testing.T) {
	w, r := harness.New(t), newReceiver(t)
	w.Setenv("CHRYS_OTEL", "1")
	w.Setenv("CHRYS_OTEL_ENDPOINT", r.serveGRPC())
	w.Model(fake.Chat, fake.Call("agent_run", fake.Args{"prompt": "look", "description": "Look", "profile": "Explore"}), fake.Say("seen"), fake.Say("done"))
	run(w)
	spans := map[string]*trace.Span{}
	for _, span := range r.spans {
		spans[span.Name] = span
	}
	if child, call := spans["invoke_agent Explore"], spans["execute_tool agent_run"]; child == nil || !bytes.Equal(child.ParentSpanId, call.GetSpanId()) {
		t.Errorf("got %v", r.spans)
	}
}

func TestOneSignalsEndpointSendsTheOthersNowhere(t *testing.T) {
	w, r := world(t), newReceiver(t)
	w.Setenv("OTEL_EXPORTER_OTLP_LOGS_ENDPOINT", r.serveHTTP()+"/v1/logs")
	w.Setenv("CHRYS_OTEL_PROTOCOL", "http/protobuf")
	id := run(w).Answer().SessionID
	harness.Equal(t, "signals", fmt.Sprint(r.tenants), "map[logs:]")
	harness.Equal(t, "local files", w.Exists(filepath.Join(w.Config, "sessions", id, "otel")), false)
}

func TestTelemetryThatIsOffSendsAndKeepsNothing(t *testing.T) {
	w, r := world(t), newReceiver(t)
	w.Setenv("CHRYS_OTEL", "0")
	w.Setenv("CHRYS_OTEL_SENSITIVE_DATA", "1")
	w.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", r.serveGRPC())
	id := run(w).Answer().SessionID
	harness.Equal(t, "received", r.all.String(), "")
	harness.Equal(t, "local files", w.Exists(filepath.Join(w.Config, "sessions", id, "otel")), false)
}

func TestABadCollectorCostsOneWarningAndNothingElse(t *testing.T) {
	for complaint, endpoint := range map[string]func(*testing.T) string{
		"did not answer in time": func(t *testing.T) string { _, url := listen(t); return url }, // nobody accepts
		"could not be written": func(t *testing.T) string {
			listener, url := listen(t)
			go func() {
				for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
					_ = conn.Close()
				}
			}()
			return url
		},
		"wrong key": func(t *testing.T) string {
			r := newReceiver(t)
			r.refuse = func() error { return status.Error(codes.Unauthenticated, "wrong key") }
			return r.serveGRPC()
		},
		"over http/protobuf or grpc: it answered HTTP 404": func(t *testing.T) string {
			listener, url := listen(t)
			go func() { _ = http.Serve(listener, http.NotFoundHandler()) }()
			return url
		},
		"must be an address": func(*testing.T) string { return "no scheme" },
	} {
		t.Run(complaint, func(t *testing.T) {
			w := world(t)
			w.Setenv("CHRYS_OTEL_ENDPOINT", endpoint(t))
			result := run(w)
			harness.Equal(t, "answer", result.Answer().Result, "secret-answer")
			harness.Contains(t, result.Stderr, complaint)
			harness.Equal(t, "warnings", strings.Count(result.Stderr, "\n"), 1)
			harness.Equal(t, "local files", w.Exists(filepath.Join(w.Config, "sessions", result.Answer().SessionID, "otel")), false)
		})
	}
}

func TestWhatACollectorCouldNotTakeIsSentAgain(t *testing.T) {
	w, r := world(t), newReceiver(t)
	var refused atomic.Bool
	r.refuse = func() error {
		if refused.CompareAndSwap(false, true) {
			return status.Error(codes.Unavailable, "restarting")
		}
		return nil
	}
	w.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", r.serveGRPC())
	editor := w.ACP(nil)
	editor.Prompt(editor.NewSession(), "go")
	harness.Eventually(t, "the first export", refused.Load)
	editor.Quit()
	harness.Equal(t, "spans", len(r.spans), 6)
}
