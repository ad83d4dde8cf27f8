package ports

import (
	"context"
	"fmt"
	"net/netip"
	"time"
)

// The settings of the web tools. Each list is read as the text of a JSON array.
const (
	WebSearchMode      TextKey = "tools.web_search.mode"
	WebSearchResults   IntKey  = "tools.web_search.num_results"
	WebSearchTimeout   IntKey  = "tools.web_search.timeout_seconds"
	WebSearchEndpoints TextKey = "tools.web_search.custom_endpoints"
	WebSearchPrivate   TextKey = "tools.web_search.private_origins"
	WebSearchPlain     TextKey = "tools.web_search.http_origins"
	WebFetchMode       TextKey = "tools.web_fetch.mode"
	WebFetchTokens     IntKey  = "tools.web_fetch.max_tokens"
	WebFetchTimeout    IntKey  = "tools.web_fetch.timeout_seconds"
	WebFetchDenied     TextKey = "tools.web_fetch.denied_origins"
	WebFetchAllowed    TextKey = "tools.web_fetch.allowed_origins"
	WebFetchPrivate    TextKey = "tools.web_fetch.private_origins"
	WebFetchPlain      TextKey = "tools.web_fetch.http_origins"
	WebProxyURL        TextKey = "tools.web_egress.proxy_url"
	WebProxyDNS        TextKey = "tools.web_egress.proxy_dns"
)

// The limits that settings and agent profiles share.
const (
	MaxWebResults = 20
	MaxWebSeconds = 120
	MaxWebTokens  = 64_000
)

// Web is the network as the web tools see it. It holds no policy. Its errors are
// *WebError, unless the context ended.
type Web interface {
	// ASCIIHost spells an international host name as DNS does.
	ASCIIHost(name string) (string, error)
	Lookup(ctx context.Context, host string) ([]netip.Addr, error)
	// Send makes one request over a route. It follows no redirect.
	Send(ctx context.Context, route WebRoute, request WebRequest) (WebResponse, error)
	// Markdown converts a page of HTML, and makes its links absolute.
	Markdown(ctx context.Context, html, pageURL string) (string, error)
	// Results reads the reply of a search service that needs no key.
	Results(service SearchType, response WebResponse) ([]WebResult, error)
}

// WebRoute is where a connection may go.
type WebRoute struct {
	// Proxy is the origin of a proxy to tunnel through, if there is one.
	Proxy string
	// Endpoints are host:port pairs to try in order. Only a proxy is given a name.
	Endpoints []string
}

// WebRequest is an HTTP request.
type WebRequest struct {
	Method  string
	URL     string
	Headers map[string]string
	Body    []byte
}

// WebResponse is an HTTP response. Only a success has Text, which is UTF-8.
type WebResponse struct {
	Status     int
	Location   string
	RetryAfter time.Duration
	MediaType  string
	Text       string
}

// Err is the error for a status other than a success.
func (r WebResponse) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	return &WebError{Code: WebCode(fmt.Sprintf("http_%dxx", r.Status/100)), Status: r.Status, RetryAfter: r.RetryAfter}
}

// WebResult is a page that a search found.
type WebResult struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet,omitempty"`
}

// WebCode names a way in which a web call fails.
type WebCode string

// The codes, besides those for a class of status, such as http_4xx.
const (
	WebInvalidURL      WebCode = "invalid_url"
	WebDenied          WebCode = "origin_denied"
	WebNotAllowed      WebCode = "origin_not_allowed"
	WebPlainHTTP       WebCode = "https_required"
	WebPrivate         WebCode = "private_address_blocked"
	WebProxyIPv6       WebCode = "proxy_ipv6_unsupported"
	WebProxyRefused    WebCode = "proxy_refused"
	WebDNS             WebCode = "dns_failed"
	WebConnection      WebCode = "connection_failed"
	WebCertificate     WebCode = "certificate_rejected"
	WebTimeout         WebCode = "timeout"
	WebRedirects       WebCode = "too_many_redirects"
	WebRequestTooLarge WebCode = "request_too_large"
	WebTooLarge        WebCode = "response_too_large"
	WebEncoding        WebCode = "unsupported_encoding"
	WebNotText         WebCode = "unsupported_content_type"
	WebUnreadable      WebCode = "invalid_response"
	WebChallenge       WebCode = "challenge_page"
	WebSearchFailed    WebCode = "search_failed"
	WebSearchLimit     WebCode = "search_limit_reached"
)

// WebError is a failed web call.
type WebError struct {
	Code       WebCode
	Message    string
	Status     int
	RetryAfter time.Duration
}

// WebErrorf makes a *WebError.
func WebErrorf(code WebCode, format string, args ...any) error {
	return &WebError{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *WebError) Error() string {
	text := string(e.Code)
	if e.Status != 0 {
		text += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	return text
}
