package transport

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"icode/adapters/provider/wire"
	"icode/ports"
)

const (
	maxErrorBytes = 64 << 10
	// reuseWait is how long a request waits for the connection of the one before.
	reuseWait = 10 * time.Millisecond
)

// Model is a ports.Model behind an HTTP endpoint.
type Model struct {
	profile  ports.ModelProfile
	codec    wire.Codec
	client   *http.Client
	base     *url.URL
	endpoint *url.URL
	header   http.Header
	explain  explainer
	// released is closed once the last reply's connection is free again.
	released atomic.Pointer[chan struct{}]
}

// Model checks the profile's address and headers, and contacts nobody. The extra
// headers are those of chat_options.
func (p *Pool) Model(profile ports.ModelProfile, codec wire.Codec, version string, extra map[string]string) (*Model, error) {
	base, err := url.Parse(profile.BaseURL)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("base_url must be an http:// or https:// address, such as http://localhost:8080/v1")
	}
	header, err := fixedHeader(profile, codec, version, extra)
	if err != nil {
		return nil, err
	}
	path, query, _ := strings.Cut(codec.Path(), "?")
	endpoint := below(base, path, query)
	return &Model{
		profile:  profile,
		codec:    codec,
		client:   p.client(profile, base.Scheme == "https"),
		base:     base,
		endpoint: endpoint,
		header:   header,
		explain:  newExplainer(profile, endpoint, extra),
	}, nil
}

// Body is what a request would be sent as.
func (m *Model) Body(request ports.Request) (wire.Payload, error) { return m.codec.Encode(request) }

// below joins a path and a query to an address, which keeps its own query.
func below(base *url.URL, path, query string) *url.URL {
	address := base.JoinPath(path)
	if address.RawQuery != "" && query != "" {
		address.RawQuery += "&"
	}
	address.RawQuery += query
	return address
}

// Generate implements ports.Model.
func (m *Model) Generate(ctx context.Context, request ports.Request, onDelta func(ports.Delta)) (ports.Reply, error) {
	body, err := m.Body(request)
	if err != nil {
		return ports.Reply{}, m.explain.unsendable(err)
	}
	m.awaitConnection()
	for attempt := 0; ; attempt++ {
		reply, failed := m.attempt(ctx, request, body, onDelta)
		switch {
		case failed == nil:
			reply.Origin = m.profile.Origin()
			return reply, nil
		case ctx.Err() != nil:
			return ports.Reply{}, ctx.Err()
		case !failed.quickRetry || attempt >= m.profile.HTTPRetries:
			return ports.Reply{}, failed.err
		}
		select {
		case <-ctx.Done():
			return ports.Reply{}, ctx.Err()
		case <-time.After(backOff(attempt)):
		}
	}
}

// backOff is 100 to 200 ms at first, and 200 to 400 ms after that.
func backOff(attempt int) time.Duration {
	least := 100 * time.Millisecond << min(attempt, 1)
	return least + rand.N(least)
}

// failure is how an attempt went wrong.
type failure struct {
	err        *ports.ModelError
	quickRetry bool // nothing of a reply came, and the server asked for no wait
}

func (m *Model) attempt(ctx context.Context, request ports.Request, body wire.Payload, onDelta func(ports.Delta)) (ports.Reply, *failure) {
	watch := newWatch(ctx, m.profile.ReadTimeout)
	post, err := http.NewRequestWithContext(watch.ctx, http.MethodPost, m.endpoint.String(), body.Reader())
	if err != nil {
		watch.end()
		return ports.Reply{}, &failure{err: m.explain.unsendable(err)}
	}
	post.ContentLength, post.GetBody = body.Len(), func() (io.ReadCloser, error) { return body.Reader(), nil }
	post.Header = attemptHeader(m.header, request)
	post.Host = post.Header.Get("Host")
	response, err := m.client.Do(post) //nolint:bodyclose // the watch closes it
	if err != nil {
		err = watch.cause(err)
		watch.end()
		explained := m.explain.unreachable(err)
		return ports.Reply{}, &failure{explained, explained.Failure.Passing() && !errors.Is(err, errSilent)}
	}
	watch.body = response.Body
	if response.StatusCode >= http.StatusMultipleChoices {
		defer watch.end()
		return ports.Reply{}, m.refusal(response, watch)
	}
	tags := wire.ThinkTags{OnDelta: onDelta}
	deltas := &batch{body: watch, onDelta: tags.Add}
	reply, err := readReply(deltas, m.codec.NewDecoder(deltas.add), watch.hurry)
	deltas.flush()
	if err != nil {
		watch.end()
		return ports.Reply{}, &failure{err: m.explain.brokenReply(err)}
	}
	released := watch.drain()
	m.released.Store(&released)
	tags.Flush()
	reply.Parts = wire.SplitThinking(reply.Parts)
	return reply, nil
}

func (m *Model) refusal(response *http.Response, body *watch) *failure {
	if target, err := response.Location(); err == nil && response.StatusCode < http.StatusBadRequest {
		return &failure{err: m.explain.redirect(target)}
	}
	body.hurry(true)
	text, _ := io.ReadAll(io.LimitReader(body, maxErrorBytes)) // the status says enough without it
	fault := wire.ParseFault(text)
	fault.Status = response.StatusCode
	explained := m.explain.fault(fault)
	if explained.Failure != ports.FailureTransient {
		return &failure{err: explained}
	}
	explained.RetryAfter = retryAfter(response.Header, time.Now())
	return &failure{explained, explained.RetryAfter == 0}
}

// awaitConnection gives the last response a moment to end, since the end of the
// body often trails the last event and a new connection costs more.
func (m *Model) awaitConnection() {
	if released := m.released.Swap(nil); released != nil {
		select {
		case <-*released:
		case <-time.After(reuseWait):
		}
	}
}
