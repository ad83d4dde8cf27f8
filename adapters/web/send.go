package web

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"

	"icode/domain/clip"
	"icode/ports"
)

const (
	userAgent      = "Chrys-Web/1.0"
	maxBodyBytes   = 2 << 20
	maxHeaderBytes = 128 << 10
)

// Send makes one request on a connection of its own, so that none outlives the
// check of its address.
func (c Client) Send(ctx context.Context, route ports.WebRoute, request ports.WebRequest) (ports.WebResponse, error) {
	response, err := c.send(ctx, route, request)
	return response, ended(ctx, classify(err))
}

func (c Client) send(ctx context.Context, route ports.WebRoute, request ports.WebRequest) (ports.WebResponse, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil { // which quotes the URL, and so perhaps a key
		return ports.WebResponse{}, ports.WebErrorf(ports.WebInvalidURL, "the URL cannot be requested")
	}
	for name, value := range request.Headers {
		outgoing.Header.Set(name, value)
	}
	outgoing.Header.Set("User-Agent", userAgent)
	outgoing.Header.Set("Accept-Encoding", "gzip")

	conn, err := c.connect(ctx, route)
	if err != nil {
		return ports.WebResponse{}, err
	}
	defer conn.Close()
	transport := &http.Transport{
		DialContext:            func(context.Context, string, string) (net.Conn, error) { return conn, nil },
		TLSClientConfig:        c.TLS.Clone(),
		ForceAttemptHTTP2:      true,
		DisableKeepAlives:      true,
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	incoming, err := transport.RoundTrip(outgoing)
	if err != nil {
		return ports.WebResponse{}, err
	}
	defer incoming.Body.Close()
	seconds, _ := strconv.ParseUint(incoming.Header.Get("Retry-After"), 10, 16)
	response := ports.WebResponse{Status: incoming.StatusCode, Location: incoming.Header.Get("Location"), RetryAfter: time.Duration(seconds) * time.Second}
	if incoming.StatusCode/100 == 2 {
		response.MediaType, response.Text, err = readText(incoming)
	}
	return response, err
}

func classify(err error) error {
	if _, coded := errors.AsType[*ports.WebError](err); coded || err == nil {
		return err
	}
	if rejected, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return ports.WebErrorf(ports.WebCertificate, "%s", clip.Line(rejected.Err.Error(), 200))
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) {
		return ports.WebErrorf(ports.WebUnreadable, "the response is not valid gzip")
	}
	// net/http quotes what it cannot parse, and that is the server's text.
	cause, _, _ := strings.Cut(err.Error(), ` "`)
	return ports.WebErrorf(ports.WebConnection, "%s", clip.Line(cause, 200))
}

// readText refuses by the headers what it can, before it reads the body.
func readText(response *http.Response) (mediaType, text string, err error) {
	contentType := response.Header.Get("Content-Type")
	if mediaType, _, _ = mime.ParseMediaType(contentType); mediaType != "" && !isText(mediaType) {
		return "", "", notText(mediaType)
	}
	body, err := readBody(response)
	if err != nil || len(body) == 0 {
		return mediaType, "", err
	}
	if mediaType == "" {
		mediaType, _, _ = strings.Cut(http.DetectContentType(body), ";")
	}
	if !strings.Contains(strings.ToLower(contentType), "charset=") {
		contentType = impliedType(mediaType, body)
	}
	decoded, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err == nil {
		body, err = io.ReadAll(decoded)
	}
	switch {
	case err != nil:
		return "", "", ports.WebErrorf(ports.WebUnreadable, "the text cannot be decoded")
	case !isText(mediaType):
		return "", "", notText(mediaType)
	case bytes.HasPrefix(body, []byte("%PDF-")):
		return "", "", notText("a PDF labelled as text")
	case bytes.IndexByte(body[:min(len(body), 8<<10)], 0) >= 0:
		return "", "", notText("binary data labelled as text")
	}
	return mediaType, strings.ToValidUTF8(strings.TrimPrefix(string(body), "\ufeff"), "\uFFFD"), nil
}

// impliedType is the content type, with a charset, of a response whose header names none.
func impliedType(mediaType string, body []byte) string {
	if mediaType != "text/html" {
		return "text/plain; charset=utf-8"
	}
	mimetype.SetLimit(maxBodyBytes) // a <meta> may follow long scripts
	// The tag tells the library what the server has told us.
	return mimetype.Detect(append([]byte("<html>"), body...)).String()
}

func isText(mediaType string) bool {
	switch family, kind, _ := strings.Cut(mediaType, "/"); {
	case family != "application":
		return family == "text"
	case strings.HasSuffix(kind, "+json"), strings.HasSuffix(kind, "+xml"):
		return true
	default:
		return strings.Contains(" json xml javascript x-javascript x-ndjson yaml x-yaml toml x-sh ", " "+kind+" ")
	}
}

func notText(what string) error {
	return ports.WebErrorf(ports.WebNotText, "the response is %.60s. Only text, HTML, JSON and XML are read", what)
}

func readBody(response *http.Response) ([]byte, error) {
	encoding := strings.ToLower(strings.Join(response.Header.Values("Content-Encoding"), ","))
	compressed := encoding == "gzip" || encoding == "x-gzip"
	if !compressed && encoding != "" && encoding != "identity" {
		return nil, ports.WebErrorf(ports.WebEncoding, "the response is compressed as %.20q, and only gzip is read", encoding)
	}
	if response.ContentLength > maxBodyBytes {
		return nil, tooLarge()
	}
	body, err := readLimited(response.Body)
	if err != nil || !compressed || len(body) == 0 {
		return body, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	return readLimited(unpacked)
}

func readLimited(source io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(source, maxBodyBytes+1))
	if len(body) > maxBodyBytes {
		return nil, tooLarge()
	}
	return body, err
}

func tooLarge() error {
	return ports.WebErrorf(ports.WebTooLarge, "the response is larger than %d MiB", maxBodyBytes>>20)
}
