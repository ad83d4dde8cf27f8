// Package mend learns from refusals. When a server refuses something that a request can do
// without, or do in another way, it amends the model's quirks and sends the request again.
// What made a request succeed is remembered for that model at that address.
package mend

import (
	"context"
	"errors"
	"reflect"
	"sync"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// maxAmendments bounds the resends of one request.
const maxAmendments = 12

// Endpoint is a profile made ready to send requests.
type Endpoint interface {
	ports.Model
	// Body is what a request would be sent as.
	Body(ports.Request) (wire.Payload, error)
}

// Model is a ports.Model that mends its requests.
type Model struct {
	profile ports.ModelProfile
	connect func(ports.ModelProfile) (Endpoint, error)
	memory  *Memory

	mu       sync.Mutex
	learned  ports.Quirks // what the endpoint was made for
	endpoint Endpoint
	warned   map[string]bool
}

// New connects at once, so that a faulty profile is reported before the first request.
func New(
	profile ports.ModelProfile,
	connect func(ports.ModelProfile) (Endpoint, error),
	memory *Memory,
) (*Model, error) {
	endpoint, err := connect(profile)
	if err != nil {
		return nil, err
	}
	return &Model{
		profile:  profile,
		connect:  connect,
		memory:   memory,
		endpoint: endpoint,
		warned:   map[string]bool{},
	}, nil
}

// Generate implements ports.Model.
func (m *Model) Generate(ctx context.Context, request ports.Request, onDelta func(ports.Delta)) (ports.Reply, error) {
	learned := m.memory.recall(m.profile)
	var made []amendment
	for {
		attempt, err := m.prepare(request, learned)
		if err != nil {
			return ports.Reply{}, &ports.ModelError{
				Failure: ports.FailureRejected, Message: "The request could not be mended.", Detail: err.Error(),
			}
		}
		reply, err := attempt.endpoint.Generate(ctx, attempt.request, onDelta)
		if err == nil {
			reply.Origin, reply.Warnings = m.profile.Origin(), m.settle(made, attempt.losses(reply.Stop))
			return reply, nil
		}
		failure, refused := errors.AsType[*ports.ModelError](err)
		if !refused || len(made) == maxAmendments {
			return reply, err
		}
		next, curable := amend(refusal{attempt, failure})
		if !curable {
			return reply, err
		}
		learned, made = learned.With(next.quirks), append(made, next)
	}
}

// prepare fits a request and its endpoint to what has been learned.
func (m *Model) prepare(request ports.Request, learned ports.Quirks) (attempt, error) {
	a := newAttempt(m.profile, request, learned)
	m.mu.Lock()
	defer m.mu.Unlock()
	if !reflect.DeepEqual(learned, m.learned) {
		endpoint, err := m.connect(a.profile)
		if err != nil {
			return attempt{}, err
		}
		m.learned, m.endpoint = learned, endpoint
	}
	a.endpoint = m.endpoint
	return a, nil
}

// settle remembers the amendments that led to a reply, and returns what the user has not yet been told.
func (m *Model) settle(made []amendment, losses []ports.Warning) (warnings []ports.Warning) {
	m.mu.Lock()
	defer m.mu.Unlock()
	warn := func(topic string, warning ports.Warning) {
		if !m.warned[topic] {
			m.warned[topic], warnings = true, append(warnings, warning)
		}
	}
	for _, a := range made {
		if !a.passing {
			m.memory.add(m.profile, a.quirks)
		}
		if a.change != "" {
			warn(a.change, ports.Warnf("request_mended",
				"The server refused a request for %s, so icode %s. It said: %s", m.profile.ModelID, a.change, a.said))
		}
	}
	for _, loss := range losses {
		warn(loss.Message, loss)
	}
	return warnings
}
