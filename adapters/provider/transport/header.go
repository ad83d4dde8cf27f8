package transport

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// fixedHeader holds the headers that are the same in every request.
func fixedHeader(profile ports.ModelProfile, codec wire.Codec, version string, extra map[string]string) (http.Header, error) {
	if strings.ContainsFunc(profile.APIKey, unicode.IsControl) {
		return nil, fmt.Errorf("the API key holds a line break or control character; check %s", keyHint(profile))
	}
	header := http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	header.Set("User-Agent", "icode/"+version)
	header.Set("X-Client-Name", "chrys")
	header.Set("X-Client-Version", version)
	header.Set("Chrys-Model-Id", profile.ModelID)
	for _, custom := range []map[string]string{profile.Headers, extra} {
		for name, value := range custom {
			header.Set(name, value)
		}
	}
	codec.Sign(header)
	for name, values := range header {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("%q is not a valid header name", name)
		}
		if strings.ContainsFunc(values[0], unicode.IsControl) {
			return nil, fmt.Errorf("the header %s holds a line break or control character", name)
		}
	}
	return header, nil
}

func keyHint(profile ports.ModelProfile) string {
	return cmp.Or(profile.KeyHint, "api_key in the model profile")
}

// attemptHeader adds the headers that identify a session and one attempt.
func attemptHeader(fixed http.Header, request ports.Request) http.Header {
	header := fixed.Clone()
	header.Set("Chrys-Request-Attempt-Id", rand.Text())
	if request.SessionID != "" {
		header.Set("X-Session-ID", request.SessionID)
		header.Set("Chrys-Session-Id", request.SessionID)
	}
	if request.ParentSessionID != "" {
		header.Set("X-Parent-Session-ID", request.ParentSessionID)
		header.Set("Chrys-Parent-Session-Id", request.ParentSessionID)
	}
	return header
}

// retryAfter is the wait that a response asks for, or zero.
func retryAfter(header http.Header, now time.Time) time.Duration {
	const longest = 365 * 24 * time.Hour
	number := func(name string, unit time.Duration) time.Duration {
		if n, err := strconv.ParseFloat(header.Get(name), 64); err == nil && n > 0 {
			return time.Duration(min(n*float64(unit), float64(longest)))
		}
		return 0
	}
	if wait := cmp.Or(number("Retry-After-Ms", time.Millisecond), number("Retry-After", time.Second)); wait > 0 {
		return wait
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	if err != nil {
		return 0
	}
	return max(0, date.Sub(now))
}
