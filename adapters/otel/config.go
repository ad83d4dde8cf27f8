package otel

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"icode/ports"
)

// The protocols, by their names in OTEL_EXPORTER_OTLP_PROTOCOL.
const (
	protocolAuto     = "auto" // icode's own: whichever of gRPC and http/protobuf the collector speaks
	protocolGRPC     = "grpc"
	protocolProtobuf = "http/protobuf"
	protocolJSON     = "http/json"
)

const (
	variablePrefix = "OTEL_EXPORTER_OTLP_"
	grpcPort       = "4317"
	defaultTimeout = 10 * time.Second
	defaultPause   = 5 * time.Second
)

// signal is one of the three kinds of telemetry, with its names in OTLP.
type signal struct {
	name, service string
	// plural ends the JSON names of its envelopes, and records names the list inside them.
	plural, records string
	// pauseVariable sets the time between its exports.
	pauseVariable string
}

func signals() [3]signal {
	return [...]signal{
		traces:  {"traces", "trace.v1.TraceService", "Spans", "spans", "OTEL_BSP_SCHEDULE_DELAY"},
		logs:    {"logs", "logs.v1.LogsService", "Logs", "logRecords", "OTEL_BLRP_SCHEDULE_DELAY"},
		metrics: {"metrics", "metrics.v1.MetricsService", "Metrics", "metrics", "OTEL_METRIC_EXPORT_INTERVAL"},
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

// Disabled reports whether the environment turns OpenTelemetry off in every program.
func Disabled(getenv func(string) string) bool {
	return Options{Getenv: getenv}.word("OTEL_SDK_DISABLED") == "true"
}

// word reads a variable whose case does not matter.
func (o Options) word(name string) string { return strings.ToLower(strings.TrimSpace(o.Getenv(name))) }

// variable reads a signal's own variable, then the one for all signals.
func (o Options) variable(s signal, name string) (own, general string) {
	own = o.Getenv(variablePrefix + strings.ToUpper(s.name) + "_" + name)
	return strings.TrimSpace(own), strings.TrimSpace(o.Getenv(variablePrefix + name))
}

// option is the stronger of those two.
func (o Options) option(s signal, name string) string { return cmp.Or(o.variable(s, name)) }

func (o Options) exports(s signal) bool {
	return o.word("OTEL_"+strings.ToUpper(s.name)+"_EXPORTER") != "none"
}

// number ignores what is no whole number from 0, as the specification asks.
func (o Options) number(name, text string) (n int, valid bool) {
	parsed, err := strconv.ParseUint(text, 10, 31)
	if err != nil && text != "" {
		o.Warn(ports.Warnf(warningCode, "%s is ignored: it must be a whole number, not %.40q.", name, text))
	}
	return int(parsed), err == nil
}

func (o Options) pause(s signal) time.Duration {
	if ms, valid := o.number(s.pauseVariable, o.word(s.pauseVariable)); valid && ms > 0 {
		return time.Duration(ms) * time.Millisecond
	}
	return defaultPause
}

// textLimit is how many bytes of one prompt, reply, argument or result are recorded.
func (o Options) textLimit() int {
	const name = "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT"
	if limit, valid := o.number(name, o.word(name)); valid {
		return min(limit, maxTextBytes)
	}
	return maxTextBytes
}

// sampledShare is the share of traces that are kept. Each starts in icode, so none has a parent to follow.
func (o Options) sampledShare() float64 {
	switch sampler := o.word("OTEL_TRACES_SAMPLER"); strings.TrimPrefix(sampler, "parentbased_") {
	case "", "always_on":
	case "always_off":
		return 0
	case "traceidratio":
		share, err := strconv.ParseFloat(cmp.Or(o.word("OTEL_TRACES_SAMPLER_ARG"), "1"), 64)
		if err == nil && share >= 0 && share <= 1 {
			return share
		}
		o.Warn(ports.Warnf(warningCode, "OTEL_TRACES_SAMPLER_ARG is ignored: it must be from 0 to 1."))
	default:
		o.Warn(ports.Warnf(warningCode, "The sampler %.40q is not supported, so every trace is kept.", sampler))
	}
	return 1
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
	attributes := map[string]string{"service.name": "chrys", "service.version": o.Version}
	if extra, valid := pairs(o.Getenv("OTEL_RESOURCE_ATTRIBUTES")); valid {
		maps.Copy(attributes, extra)
	} else {
		o.Warn(ports.Warnf(warningCode, "OTEL_RESOURCE_ATTRIBUTES is ignored: it must have the form name=value,name=value."))
	}
	attributes["service.name"] = cmp.Or(strings.TrimSpace(o.Getenv("OTEL_SERVICE_NAME")), attributes["service.name"])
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
