package otel

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// The protocols, by their names in OTEL_EXPORTER_OTLP_PROTOCOL.
const (
	protocolGRPC     = "grpc"
	protocolProtobuf = "http/protobuf"
	protocolJSON     = "http/json"
)

const variablePrefix = "OTEL_EXPORTER_OTLP_"

// signal is one of the three kinds of telemetry, with its names in OTLP.
type signal struct {
	name, service string
	// plural ends the JSON names of its envelopes, and records names the list inside them.
	plural, records string
}

func signals() [3]signal {
	return [...]signal{
		traces:  {"traces", "trace.v1.TraceService", "Spans", "spans"},
		logs:    {"logs", "logs.v1.LogsService", "Logs", "logRecords"},
		metrics: {"metrics", "metrics.v1.MetricsService", "Metrics", "metrics"},
	}
}

// The indexes of signals.
const (
	traces = iota
	logs
	metrics
)

// Options is what telemetry is set up from.
type Options struct {
	Settings ports.Settings
	Getenv   func(string) string
	Version  string
	// Folder is where a session's files are kept.
	Folder func(sessionID string) string
	Warn   func(ports.Warning)
	// Network, if set, gives a transport the user's proxy and trusted certificates.
	Network func(*http.Transport)
}

// variable reads a signal's own variable, then the one for all signals.
func (o Options) variable(s signal, name string) (own, general string) {
	return strings.TrimSpace(o.Getenv(variablePrefix + strings.ToUpper(s.name) + "_" + name)), strings.TrimSpace(o.Getenv(variablePrefix + name))
}

// collector is where a signal is sent, or nil if it has no endpoint.
func (o Options) collector(s signal) (*collector, error) {
	own, general := o.variable(s, "ENDPOINT")
	endpoint := cmp.Or(own, general, o.Settings.Text(ports.TelemetryEndpoint))
	if endpoint == "" {
		return nil, nil
	}
	target, err := url.Parse(endpoint)
	if err != nil || target.Hostname() == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, fmt.Errorf("the endpoint must start with http:// or https://, as in http://localhost:4317. Check %s and %s*ENDPOINT", ports.TelemetryEndpoint, variablePrefix)
	}
	protocol := strings.ToLower(cmp.Or(cmp.Or(o.variable(s, "PROTOCOL")), o.Settings.Text(ports.TelemetryProtocol)))
	switch {
	case protocol == protocolGRPC:
		target.Path, target.RawQuery = "/opentelemetry.proto.collector."+s.service+"/Export", ""
	case protocol != protocolProtobuf && protocol != protocolJSON:
		return nil, fmt.Errorf("the protocol %.40q is unknown. Set %sPROTOCOL to grpc, http/protobuf or http/json", protocol, variablePrefix)
	case own == "":
		target = target.JoinPath("v1", s.name)
	}
	header, err := o.header(s)
	if err != nil {
		return nil, err
	}
	return newCollector(target, protocol, header, o.Network), nil
}

func (o Options) header(s signal) (http.Header, error) {
	header := http.Header{"User-Agent": {"icode/" + o.Version}}
	own, general := o.variable(s, "HEADERS")
	for _, list := range []string{general, own} {
		entries, valid := pairs(list)
		for name, content := range entries {
			valid = valid && !strings.ContainsAny(name, " :") && !strings.ContainsFunc(name+content, unicode.IsControl)
			header.Set(name, content)
		}
		if !valid { // not quoted: it may hold a key
			return nil, fmt.Errorf("%s*HEADERS must have the form name=value,name=value", variablePrefix)
		}
	}
	return header, nil
}

func (o Options) resource() message {
	attributes := map[string]string{"service.name": cmp.Or(o.Getenv("OTEL_SERVICE_NAME"), "chrys"), "service.version": o.Version}
	if extra, valid := pairs(o.Getenv("OTEL_RESOURCE_ATTRIBUTES")); valid {
		maps.Copy(attributes, extra)
	} else {
		o.Warn(ports.Warnf(warningCode, "OTEL_RESOURCE_ATTRIBUTES is ignored: it must have the form name=value,name=value."))
	}
	// Without it, the running totals of two processes would pass for one series.
	attributes["service.instance.id"] = cmp.Or(attributes["service.instance.id"], fmt.Sprintf("%x", newID(16)))
	var list repeated
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		list = append(list, textAttr(key, attributes[key]))
	}
	return message{{1, "attributes", list}}
}

// pairs reads name=value,name=value, with percent-encoded values.
func pairs(list string) (entries map[string]string, valid bool) {
	entries = map[string]string{}
	for entry := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		name, encoded, found := strings.Cut(entry, "=")
		content, err := url.PathUnescape(strings.TrimSpace(encoded))
		if name = strings.TrimSpace(name); !found || name == "" || err != nil {
			return nil, false
		}
		entries[name] = content
	}
	return entries, true
}
