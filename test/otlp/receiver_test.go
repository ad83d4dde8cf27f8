package otlp

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	logspb "go.opentelemetry.io/proto/otlp/collector/logs/v1"
	metricspb "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	tracepb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	_ "google.golang.org/grpc/encoding/gzip" // lets the server take compressed requests
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"icode/test/harness"
)

// receiver collects what it is sent. Its fields are read once icode has ended.
type receiver struct {
	t *testing.T
	// refuse, if set, may answer a gRPC request with an error in place of taking it.
	refuse func() error
	// rejects is how many spans of each request it says that it has dropped.
	rejects int64

	mu       sync.Mutex
	spans    []*trace.Span
	logs     []*logs.LogRecord
	metrics  map[string]*metrics.Histogram
	resource map[string]string
	tenants  map[string]string // the header X-Tenant, by signal
	all      strings.Builder
	gzipped  bool // over HTTP
}

func newReceiver(t *testing.T) *receiver {
	return &receiver{t: t, metrics: map[string]*metrics.Histogram{}, tenants: map[string]string{}}
}

func (r *receiver) take(request proto.Message, tenant string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	known, _ := proto.Marshal(request)
	stripped := request.ProtoReflect().New().Interface()
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(known, stripped); err != nil || !proto.Equal(request, stripped) {
		r.t.Errorf("fields that OTLP does not define (%v): %v", err, request)
	}
	r.all.WriteString(protojson.Format(request))
	switch request := request.(type) {
	case *tracepb.ExportTraceServiceRequest:
		r.tenants["traces"], r.resource = tenant, attributes(request.ResourceSpans[0].Resource.Attributes)
		r.spans = append(r.spans, request.ResourceSpans[0].ScopeSpans[0].Spans...)
	case *logspb.ExportLogsServiceRequest:
		r.tenants["logs"] = tenant
		r.logs = append(r.logs, request.ResourceLogs[0].ScopeLogs[0].LogRecords...)
	case *metricspb.ExportMetricsServiceRequest:
		r.tenants["metrics"] = tenant
		for _, metric := range request.ResourceMetrics[0].ScopeMetrics[0].Metrics {
			r.metrics[metric.Name] = metric.GetHistogram()
		}
	}
}

func (r *receiver) takeGRPC(ctx context.Context, request proto.Message) error {
	if r.refuse != nil {
		if err := r.refuse(); err != nil {
			return err
		}
	}
	r.take(request, strings.Join(metadata.ValueFromIncomingContext(ctx, "x-tenant"), ","))
	return nil
}

type traceService struct {
	tracepb.UnimplementedTraceServiceServer
	*receiver
}

func (s traceService) Export(ctx context.Context, request *tracepb.ExportTraceServiceRequest) (*tracepb.ExportTraceServiceResponse, error) {
	return s.traceResponse(), s.takeGRPC(ctx, request)
}

func (r *receiver) traceResponse() *tracepb.ExportTraceServiceResponse {
	partial := &tracepb.ExportTracePartialSuccess{RejectedSpans: r.rejects, ErrorMessage: "too old"}
	return &tracepb.ExportTraceServiceResponse{PartialSuccess: partial}
}

type logsService struct {
	logspb.UnimplementedLogsServiceServer
	*receiver
}

func (s logsService) Export(ctx context.Context, request *logspb.ExportLogsServiceRequest) (*logspb.ExportLogsServiceResponse, error) {
	return &logspb.ExportLogsServiceResponse{}, s.takeGRPC(ctx, request)
}

type metricsService struct {
	metricspb.UnimplementedMetricsServiceServer
	*receiver
}

func (s metricsService) Export(ctx context.Context, request *metricspb.ExportMetricsServiceRequest) (*metricspb.ExportMetricsServiceResponse, error) {
	return &metricspb.ExportMetricsServiceResponse{}, s.takeGRPC(ctx, request)
}

func (r *receiver) grpcServer() *grpc.Server {
	server := grpc.NewServer()
	tracepb.RegisterTraceServiceServer(server, traceService{receiver: r})
	logspb.RegisterLogsServiceServer(server, logsService{receiver: r})
	metricspb.RegisterMetricsServiceServer(server, metricsService{receiver: r})
	r.t.Cleanup(server.Stop)
	return server
}

func listen(t *testing.T) (net.Listener, string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener, "http://" + listener.Addr().String()
}

func (r *receiver) serveGRPC() string {
	listener, url := listen(r.t)
	server := r.grpcServer()
	go func() { _ = server.Serve(listener) }()
	return url
}

// serveTLS serves gRPC, and returns its certificate too.
func (r *receiver) serveTLS() (url, certificate string) {
	server := httptest.NewUnstartedServer(r.grpcServer())
	server.EnableHTTP2 = true
	server.StartTLS()
	r.t.Cleanup(server.Close)
	return server.URL, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func newRequest(signal string) proto.Message {
	return map[string]proto.Message{
		"traces": &tracepb.ExportTraceServiceRequest{}, "logs": &logspb.ExportLogsServiceRequest{}, "metrics": &metricspb.ExportMetricsServiceRequest{},
	}[signal]
}

func (r *receiver) serveHTTP() string {
	server := httptest.NewServer(r.httpHandler())
	r.t.Cleanup(server.Close)
	return server.URL
}

func (r *receiver) readBody(post *http.Request) ([]byte, error) {
	if post.Header.Get("Content-Encoding") != "gzip" {
		return io.ReadAll(post.Body)
	}
	r.mu.Lock()
	r.gzipped = true
	r.mu.Unlock()
	unpacked, err := gzip.NewReader(post.Body)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

func (r *receiver) httpHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/{signal}", func(w http.ResponseWriter, post *http.Request) {
		request := newRequest(post.PathValue("signal"))
		body, err := r.readBody(post)
		marshal := proto.Marshal
		switch kind := post.Header.Get("Content-Type"); {
		case err != nil:
		case kind == "application/x-protobuf":
			err = proto.Unmarshal(body, request)
		case kind == "application/json":
			marshal, err = protojson.Marshal, fromJSON(string(body), request)
		default:
			r.t.Errorf("the content type is %q", kind)
		}
		if err != nil {
			r.t.Error(err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		r.take(request, post.Header.Get("X-Tenant"))
		if post.PathValue("signal") == "traces" {
			response, _ := marshal(r.traceResponse())
			_, _ = w.Write(response)
		}
	})
	return mux
}

// fromJSON reads OTLP's JSON, which differs from protobuf's in having hexadecimal ids.
func fromJSON(text string, request proto.Message) error {
	ids := regexp.MustCompile(`("(?:traceId|spanId|parentSpanId)":")(\w*)`)
	return protojson.Unmarshal([]byte(ids.ReplaceAllStringFunc(text, func(match string) string {
		parts := ids.FindStringSubmatch(match)
		raw, _ := hex.DecodeString(parts[2])
		return parts[1] + base64.StdEncoding.EncodeToString(raw)
	})), request)
}

// attributes has texts as they are, and other values as JSON without spaces.
func attributes(list []*common.KeyValue) map[string]string {
	values := map[string]string{}
	for _, pair := range list {
		if values[pair.Key] = pair.Value.GetStringValue(); values[pair.Key] == "" {
			values[pair.Key] = strings.Join(strings.Fields(protojson.Format(pair.Value)), "")
		}
	}
	return values
}
