package otel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"
)

const (
	sendTimeout      = 10 * time.Second
	maxResponseBytes = 64 << 10
)

// refusal is an answer that sending the same again would not change.
type refusal struct{ error }

// collector sends one signal to an OTLP receiver.
type collector struct {
	target   *url.URL
	protocol string
	header   http.Header
	client   *http.Client
}

func newCollector(target *url.URL, protocol string, header http.Header, network func(*http.Transport)) *collector {
	transport := &http.Transport{ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
	if network != nil {
		network(transport)
	}
	switch protocol {
	case protocolGRPC:
		transport.Protocols = &http.Protocols{}
		transport.Protocols.SetHTTP2(true)
		if target.Scheme == "http" {
			transport.Protocols.SetUnencryptedHTTP2(true)
			transport.Proxy = nil // a proxy carries HTTP/2 only inside TLS
		}
		header.Set("Content-Type", "application/grpc")
		header.Set("Te", "trailers")
	case protocolJSON:
		header.Set("Content-Type", "application/json")
	default:
		header.Set("Content-Type", "application/x-protobuf")
	}
	// A redirect would take the headers and the data somewhere that the user did not name.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &collector{target, protocol, header, &http.Client{Transport: transport, CheckRedirect: stay, Timeout: sendTimeout}}
}

func (c *collector) String() string { return c.target.Host + " over " + c.protocol }

func (c *collector) send(ctx context.Context, _ string, export message) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.target.String(), bytes.NewReader(c.encode(export)))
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
	if _, err := io.Copy(io.Discard, io.LimitReader(response.Body, maxResponseBytes)); err != nil { // trailers follow the body
		return err
	}
	return c.verdict(response)
}

func (c *collector) encode(export message) []byte {
	if c.protocol == protocolJSON {
		return export.appendJSON(nil)
	}
	body := export.proto()
	if c.protocol == protocolGRPC { // a message is framed by a flag for compression, and its length
		return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))), body...)
	}
	return body
}

// verdict tells the failures that OTLP says to retry from those that it says not to.
func (c *collector) verdict(response *http.Response) error {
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
	reason, _ := url.PathUnescape(trailer("Grpc-Message")) // the status says enough without it
	err := fmt.Errorf("it answered gRPC status %s %.200q", cmp.Or(status, "none"), reason)
	const cancelled, deadlineExceeded, aborted, outOfRange, unavailable, dataLoss = "1", "4", "10", "11", "14", "15"
	if slices.Contains([]string{cancelled, deadlineExceeded, aborted, outOfRange, unavailable, dataLoss}, status) {
		return err
	}
	return refusal{err}
}
