package otel

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"time"

	"icode/domain/clip"
	"icode/ports"
)

// The kinds of span, the status of a failed one, and the severities of log records.
const (
	kindInternal  = enum(1)
	kindClient    = enum(3)
	statusError   = enum(2)
	severityInfo  = enum(9)
	severityError = enum(17)
)

// maxTextBytes is the most of one prompt, reply, argument or result that is recorded.
const maxTextBytes = 32 << 10

type span struct {
	telemetry         *Telemetry
	trace, id, parent id
	sessionID         string
	name              string
	kind              enum
	started           time.Time
	attributes        repeated
}

type spanKey struct{}

func newID(size int) id {
	b := make(id, size)
	_, _ = rand.Read(b) // it never fails
	return b
}

// begin opens a span below the context's, whose session it takes if it is given none.
func (t *Telemetry) begin(ctx context.Context, sessionID, operation, subject string, kind enum) (context.Context, *span) {
	s := &span{telemetry: t, trace: newID(16), id: newID(8), sessionID: sessionID, name: operation + " " + subject, kind: kind, started: time.Now()}
	if parent, ok := ctx.Value(spanKey{}).(*span); ok {
		s.trace, s.parent, s.sessionID = parent.trace, parent.id, cmp.Or(sessionID, parent.sessionID)
	}
	s.set(textAttr("gen_ai.operation.name", operation), textAttr("gen_ai.conversation.id", s.sessionID))
	return context.WithValue(ctx, spanKey{}, s), s
}

func (s *span) set(attributes ...value) { s.attributes = append(s.attributes, attributes...) }

// reveal records a text only if the user has asked for sensitive data.
func (s *span) reveal(key, content string) {
	if s.telemetry.sensitive && content != "" {
		s.set(textAttr(key, clip.Head(content, s.telemetry.textLimit)))
	}
}

func (s *span) spent(u ports.Usage) {
	s.set(
		intAttr("gen_ai.usage.input_tokens", u.Input), intAttr("gen_ai.usage.output_tokens", u.Output),
		intAttr("gen_ai.usage.cache_read.input_tokens", u.CacheRead), intAttr("gen_ai.usage.cache_creation.input_tokens", u.CacheWrite),
		intAttr("gen_ai.usage.reasoning.output_tokens", u.Reasoning),
	)
}

// end queues the span, and a log record of the same. Problem is the kind of
// failure, if any; its explanation may quote the conversation, so it is sensitive.
func (s *span) end(event, problem, explanation string, spanOnly repeated) {
	now, severity, severityText, summary := instant(time.Now()), severityInfo, "INFO", s.name
	status := message{}
	if problem != "" {
		severity, severityText, summary = severityError, "ERROR", s.name+": "+problem
		status = message{{2, "message", text(problem)}, {3, "code", statusError}}
		s.set(textAttr("error.type", problem))
		s.reveal("exception.message", explanation)
	}
	s.telemetry.streams[logs].add(s.sessionID, message{
		{1, "timeUnixNano", now}, {2, "severityNumber", severity}, {3, "severityText", text(severityText)},
		{5, "body", message{textValue(summary)}}, {6, "attributes", s.attributes},
		{9, "traceId", s.trace}, {10, "spanId", s.id}, {11, "observedTimeUnixNano", now}, {12, "eventName", text(event)},
	})
	if !s.sampled() {
		return
	}
	s.telemetry.streams[traces].add(s.sessionID, message{
		{1, "traceId", s.trace}, {2, "spanId", s.id}, {4, "parentSpanId", s.parent}, {5, "name", text(s.name)}, {6, "kind", s.kind},
		{7, "startTimeUnixNano", instant(s.started)}, {8, "endTimeUnixNano", now},
		{9, "attributes", append(spanOnly, s.attributes...)}, {15, "status", status},
	})
}

// sampled goes by the trace's random id, so that all its spans share one fate.
func (s *span) sampled() bool {
	return float64(binary.BigEndian.Uint32(s.trace))/(1<<32) < s.telemetry.sampledShare
}

// Turn implements ports.Tracer.
func (t *Telemetry) Turn(ctx context.Context, session ports.SessionInfo, turn int) (context.Context, func(ports.TurnEnded)) {
	ctx, s := t.begin(ctx, session.ID, "invoke_agent", session.Agent, kindInternal)
	s.set(textAttr("gen_ai.agent.name", session.Agent), textAttr("chrys.model_profile", session.Model), intAttr("chrys.turn", turn))
	return ctx, func(end ports.TurnEnded) {
		s.spent(end.Usage)
		s.set(textAttr("chrys.outcome", string(end.Outcome)), intAttr("chrys.tool_calls", end.ToolCalls), doubleAttr("chrys.cost_usd", end.Usage.Cost))
		s.reveal("chrys.answer", end.Answer)
		failure := cmp.Or(end.Error, &ports.Error{})
		s.end("chrys.turn", string(failure.Code), failure.Message, nil)
	}
}

// Call implements ports.Tracer.
func (t *Telemetry) Call(ctx context.Context, call ports.CallInfo, arguments string) (context.Context, func(ports.ToolResult)) {
	ctx, s := t.begin(ctx, "", "execute_tool", call.Tool, kindInternal)
	name := textAttr("gen_ai.tool.name", call.Tool)
	s.set(name, textAttr("gen_ai.tool.call.id", call.ID), textAttr("gen_ai.tool.type", "function"))
	s.reveal("gen_ai.tool.call.arguments", arguments)
	return ctx, func(result ports.ToolResult) {
		s.reveal("gen_ai.tool.call.result", result.Text)
		problem, labels := "", []value{name}
		if result.Status != ports.CallOK {
			problem = string(result.Status)
			labels = append(labels, textAttr("error.type", problem))
		}
		// The span includes the wait for approval, and the metric does not.
		t.meter.observe(callDuration(), float64(result.DurationMS)/1000, labels...)
		s.end("chrys.tool_call", problem, result.Problem, nil)
	}
}
