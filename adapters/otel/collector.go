package otel

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	maxResponseBytes = 64 << 10
	grpcType         = "application/grpc"
)

// refusal is an answer that sending the same again would not change.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// understood is a failure that only a collector of the right protocol reports.
type understood struct{ error }

// undecided sends to a collector whose protocol is not known, and keeps to the first that works.
type undecided struct{ candidates []*collector }

func (u *undecided) String() string {
	if len(u.candidates) == 1 {
		return u.candidates[0].String()
	}
	return u.candidates[0].String() + " or " + u.candidates[1].protocol
}

func (u *undecided) send(ctx context.Context, sessionID string, export message) (first error) {
	for i, candidate := range u.candidates {
		err := candidate.send(ctx, sessionID, export)
		if _, spoken := errors.AsType[understood](err); spoken || err == nil {
			u.candidates = u.candidates[i : i+1]
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}

// collector sends one signal to an OTLP receiver.
type collector struct {
	target   *url.URL
	protocol string
	header   http.Header
	gzip     bool
	client   *http.Client
}

func newCollector(e endpoint, protocol string) *collector {
	target, header, transport := new(*e.address), e.header.Clone(), e.transport.Clone()
	encoding := "Content-Encoding"
	switch protocol {
	case protocolGRPC:
		target.Path, target.RawQuery = "/opentelemetry.proto.collector."+e.signal.service+"/Export", ""
		transport.Protocols = &http.Protocols{}
		transport.Protocols.SetHTTP2(true)
		if target.Scheme == "http" {
			transport.Protocols.SetUnencryptedHTTP2(true)
			transport.Proxy = nil // a proxy carries HTTP/2 only inside TLS
		}
		header.Set("Content-Type", grpcType)
		header.Set("Te", "trailers")
		encoding = "Grpc-Encoding"
	case protocolJSON:
		header.Set("Content-Type", "application/json")
	default:
		header.Set("Content-Type", "application/x-protobuf")
	}
	if protocol != protocolGRPC && !e.whole {
		target = target.JoinPath("v1", e.signal.name)
	}
	if e.gzip {
		header.Set(encoding, "gzip")
	}
	// A redirect would take the headers and the data somewhere that the user did not name.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Transport: transport, CheckRedirect: stay, Timeout: e.timeout}
	return &collector{target: target, protocol: protocol, header: header, gzip: e.gzip, client: client}
}

func (c *collector) String() string { return c.target.Host + " over " + c.protocol }

func (c *collector) send(ctx context.Context, _ string, export message) error {
	content := bytes.NewReader(c.encode(export))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.target.String(), content)
	if err != nil {
		return refusal{err}
	}
	request.Header = c.header.Clone()
	response, err := c.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // without the address, which may hold a key
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes)) // trailers follow the body
	if err != nil {
		return err
	}
	return cmp.Or(c.verdict(response), readPartialSuccess(c.protocol, body).err())
}

func (c *collector) encode(export message) []byte {
	var body []byte
	if c.protocol == protocolJSON {
		body = export.appendJSON(nil)
	} else {
		body = export.proto()
	}
	var compressed byte
	if c.gzip {
		body, compressed = compress(body), 1
	}
	if c.protocol == protocolGRPC { // a message is framed by a flag for compression, and its length
		return append(binary.BigEndian.AppendUint32([]byte{compressed}, uint32(len(body))), body...)
	}
	return body
}

func compress(body []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(body) // a buffer takes everything
	_ = writer.Close()
	return packed.Bytes()
}

// verdict tells the failures that OTLP says to retry from those that it says not to.
func (c *collector) verdict(response *http.Response) error {
	if c.protocol != protocolGRPC && strings.HasPrefix(response.Header.Get("Content-Type"), grpcType) {
		return refusal{errors.New("it speaks gRPC")}
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		err := fmt.Errorf("it answered HTTP %d", response.StatusCode)
		if slices.Contains([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, response.StatusCode) {
			return err
		}
		return refusal{err}
	}
	trailer := func(name string) string { return cmp.Or(response.Trailer.Get(name), response.Header.Get(name)) }
	status := trailer("Grpc-Status")
	if c.protocol != protocolGRPC || status == "0" {
		return nil
	}
	if status == "" {
		return refusal{errors.New("it does not speak gRPC")}
	}
	reason, _ := url.PathUnescape(trailer("Grpc-Message")) // the status says enough without it
	err := understood{fmt.Errorf("it answered gRPC status %s %.200q", status, reason)}
	const cancelled, deadlineExceeded, aborted, outOfRange, unavailable, dataLoss = "1", "4", "10", "11", "14", "15"
	if slices.Contains([]string{cancelled, deadlineExceeded, aborted, outOfRange, unavailable, dataLoss}, status) {
		return err
	}
	return refusal{err}
}
