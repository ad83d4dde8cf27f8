package otlp

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/harness"
)

const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT"

func (r *receiver) serve(protocol string) string {
	if protocol == "grpc" {
		return r.serveGRPC()
	}
	return r.serveHTTP()
}

func TestABareAddressIsEnoughForEitherKindOfCollector(t *testing.T) {
	for _, protocol := range []string{"grpc", "http"} {
		t.Run(protocol, func(t *testing.T) {
			w, r := world(t), newReceiver(t)
			w.Setenv(endpoint, strings.TrimPrefix(r.serve(protocol), "http://"))
			w.Setenv("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")

			result := run(w)

			harness.Equal(t, "warnings", result.Stderr, "")
			wantTrace(t, r, result.Answer().SessionID)
			harness.Equal(t, "compressed over HTTP", r.gzipped, protocol == "http")
		})
	}
}

func TestRejectedRecordsAreReportedAndNotSentAgain(t *testing.T) {
	for _, protocol := range []string{"grpc", "http/protobuf", "http/json"} {
		t.Run(protocol, func(t *testing.T) {
			w, r := world(t), newReceiver(t)
			r.rejects = 2
			w.Setenv(endpoint, r.serve(protocol))
			if protocol == "http/json" {
				w.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
			}

			harness.Contains(t, run(w).Stderr, "over "+protocol+": it rejected 2 of the records", "too old")
			harness.Equal(t, "spans", len(r.spans), 6)
		})
	}
}

func TestVariablesTurnSignalsOff(t *testing.T) {
	for variables, want := range map[string]string{
		"OTEL_SDK_DISABLED=TRUE":                                     "map[]",
		"OTEL_SDK_DISABLED=false":                                    "map[logs: metrics: traces:]",
		"OTEL_LOGS_EXPORTER=none OTEL_METRICS_EXPORTER=none":         "map[traces:]",
		"OTEL_TRACES_SAMPLER=parentbased_always_off":                 "map[logs: metrics:]",
		"OTEL_TRACES_SAMPLER=traceidratio OTEL_TRACES_SAMPLER_ARG=0": "map[logs: metrics:]",
		"OTEL_TRACES_SAMPLER=traceidratio OTEL_TRACES_SAMPLER_ARG=1": "map[logs: metrics: traces:]",
	} {
		t.Run(variables, func(t *testing.T) {
			w, r := world(t), newReceiver(t)
			w.Setenv(endpoint, r.serveHTTP())
			for variable := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(variable, "=")
				w.Setenv(name, value)
			}

			id := run(w).Answer().SessionID

			harness.Equal(t, "signals", fmt.Sprint(r.tenants), want)
			harness.Equal(t, "local files", w.Exists(filepath.Join(w.Config, "sessions", id, "otel")), false)
		})
	}
}

func TestAnInvalidVariableIsIgnoredWithOneWarning(t *testing.T) {
	w, r := world(t), newReceiver(t)
	w.Setenv(endpoint, r.serveHTTP())
	w.Setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "10s")

	result := run(w)

	harness.Equal(t, "warnings", strings.Count(result.Stderr, "TIMEOUT is ignored"), 1)
	wantTrace(t, r, result.Answer().SessionID)
}

func TestTheTimeoutAndThePauseBetweenExportsAreSettable(t *testing.T) {
	w := world(t)
	_, silent := listen(t)
	w.Setenv(endpoint, silent)
	w.Setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "20")
	w.Setenv("OTEL_BSP_SCHEDULE_DELAY", "20")
	editor := w.ACP(nil)

	editor.Prompt(editor.NewSession(), "go")

	editor.Await("the warning", func() bool { return strings.Contains(editor.Stderr(), "Timeout exceeded") })
}

func TestTheLengthLimitCutsRecordedTexts(t *testing.T) {
	w, r := world(t), newReceiver(t)
	w.Setenv(endpoint, r.serveHTTP())
	w.Setenv("CHRYS_OTEL_SENSITIVE_DATA", "1")
	w.Setenv("OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT", "8")

	run(w)

	harness.Contains(t, r.all.String(), "secret-a")
	harness.Lacks(t, r.all.String(), secrets()...)
}

func TestACollectorWithItsOwnAuthorityGetsAClientCertificate(t *testing.T) {
	w, r := world(t), newReceiver(t)
	server := httptest.NewUnstartedServer(r.httpHandler())
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	t.Cleanup(server.Close)
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	harness.Must(t, err)
	save := func(kind string, content []byte) string {
		return w.WriteConfig(kind+".pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
	}
	certificate := save("CERTIFICATE", server.Certificate().Raw)
	w.Setenv(endpoint, server.URL)
	w.Setenv("OTEL_EXPORTER_OTLP_CERTIFICATE", certificate)
	w.Setenv("OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE", certificate)
	w.Setenv("OTEL_EXPORTER_OTLP_CLIENT_KEY", save("PRIVATE KEY", key))

	wantTrace(t, r, run(w).Answer().SessionID)
}
