package otel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"time"

	"icode/domain/clip"
	"icode/ports"
)

// maxInputBytes is how much of a request's conversation is recorded, from its end.
const maxInputBytes = 256 << 10

// Observe returns a connector whose models record their requests.
func (t *Telemetry) Observe(next ports.Connector) ports.Connector { return connector{t, next} }

type connector struct {
	telemetry *Telemetry
	next      ports.Connector
}

func (c connector) Connect(profile ports.ModelProfile) (ports.Model, error) {
	next, err := c.next.Connect(profile)
	if err != nil {
		return nil, err
	}
	return model{c.telemetry, next, profile}, nil
}

type model struct {
	telemetry *Telemetry
	next      ports.Model
	profile   ports.ModelProfile
}

func (m model) Generate(ctx context.Context, request ports.Request, onDelta func(ports.Delta)) (ports.Reply, error) {
	ctx, s := m.telemetry.begin(ctx, request.SessionID, "chat", m.profile.ModelID, kindClient)
	labels := m.labels()
	s.set(labels...)
	s.set(intAttr("gen_ai.request.max_tokens", cmp.Or(request.MaxOutputTokens, m.profile.MaxOutputTokens)), boolAttr("gen_ai.request.stream", m.profile.Stream))
	labels = append(labels, textAttr("gen_ai.operation.name", "chat"))

	reply, err := m.next.Generate(ctx, request, onDelta)

	meter, problem, explanation := &m.telemetry.meter, "", ""
	if err != nil {
		problem, explanation = errorType(err), err.Error()
		labels = append(labels, textAttr("error.type", problem))
	} else {
		s.set(listAttr("gen_ai.response.finish_reasons", finishReason(reply)))
	}
	meter.observe(operationDuration(), time.Since(s.started).Seconds(), labels...)
	if reply.Usage.Input > 0 {
		s.spent(reply.Usage)
		meter.observe(tokenUsage(), float64(reply.Usage.Input), append(labels, textAttr("gen_ai.token.type", "input"))...)
		meter.observe(tokenUsage(), float64(reply.Usage.Output), append(labels, textAttr("gen_ai.token.type", "output"))...)
	}
	var content repeated
	if m.telemetry.sensitive {
		content = conversation(request, reply, m.telemetry.textLimit)
	}
	s.end("gen_ai.client.inference.operation.details", problem, explanation, content)
	return reply, err
}

// labels are the attributes that a model's spans and metrics share.
func (m model) labels() []value {
	labels := []value{textAttr("gen_ai.provider.name", string(m.profile.Provider)), textAttr("gen_ai.request.model", m.profile.ModelID)}
	if server, err := url.Parse(m.profile.BaseURL); err == nil && server.Hostname() != "" {
		port, _ := strconv.Atoi(cmp.Or(server.Port(), map[string]string{"http": "80", "https": "443"}[server.Scheme])) // Parse has checked it
		labels = append(labels, textAttr("server.address", server.Hostname()), intAttr("server.port", port))
	}
	return labels
}

func errorType(err error) string {
	if failure, ok := errors.AsType[*ports.ModelError](err); ok {
		return string(failure.Failure)
	}
	return string(ports.AsError(err).Code)
}

func finishReason(reply ports.Reply) string {
	switch {
	case reply.Stop != ports.StopDone:
		return string(reply.Stop)
	case len(reply.Calls()) > 0:
		return "tool_call"
	}
	return "stop"
}

// chatMessage and chatPart have the shapes that the GenAI conventions give messages.
type chatMessage struct {
	Role         ports.Role `json:"role"`
	Parts        []chatPart `json:"parts"`
	FinishReason string     `json:"finish_reason,omitempty"`
}

type chatPart struct {
	Type      string `json:"type"`
	Content   string `json:"content,omitempty"`
	ID        string `json:"id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Response  string `json:"response,omitempty"`
}

func conversation(request ports.Request, reply ports.Reply, textLimit int) repeated {
	var input []chatMessage
	size := 0
	for _, m := range slices.Backward(request.Messages) {
		converted, bytes := chatMessageOf(m, textLimit)
		if size += bytes; size > maxInputBytes && len(input) > 0 {
			break
		}
		input = append(input, converted)
	}
	slices.Reverse(input)
	attributes := repeated{
		jsonAttr("gen_ai.system_instructions", []chatPart{{Type: "text", Content: clip.Head(request.System, textLimit)}}),
		jsonAttr("gen_ai.input.messages", input),
	}
	if len(reply.Parts) > 0 {
		output, _ := chatMessageOf(ports.Message{Role: ports.RoleAssistant, Parts: reply.Parts}, textLimit)
		output.FinishReason = finishReason(reply)
		attributes = append(attributes, jsonAttr("gen_ai.output.messages", []chatMessage{output}))
	}
	return attributes
}

// chatMessageOf leaves out images and what only a provider can read.
func chatMessageOf(m ports.Message, textLimit int) (converted chatMessage, bytes int) {
	converted = chatMessage{Role: m.Role, Parts: []chatPart{}}
	for _, p := range m.Parts {
		part := chatPart{Type: string(p.Kind), Content: clip.Head(p.Text, textLimit)}
		switch {
		case p.Call != nil:
			part = chatPart{Type: "tool_call", ID: p.Call.ID, Name: p.Call.Name, Arguments: clip.Head(p.Call.Arguments, textLimit)}
		case p.Text == "":
			continue
		case m.Role == ports.RoleTool:
			part = chatPart{Type: "tool_call_response", ID: m.CallID, Response: part.Content}
		}
		const framing = 100
		converted.Parts, bytes = append(converted.Parts, part), bytes+framing+len(part.Content)+len(part.Arguments)+len(part.Response)
	}
	return converted, bytes
}

func jsonAttr[T chatMessage | chatPart](key string, list []T) value {
	encoded, _ := json.Marshal(list) // it holds only strings
	return textAttr(key, string(encoded))
}
