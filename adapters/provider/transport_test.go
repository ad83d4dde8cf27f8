package provider_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"icode/adapters/provider"
	"icode/ports"
)

func TestEveryFormatReadsSloppyFraming(t *testing.T) {
	long := strings.Repeat("x", 4<<20)
	for _, format := range formats() {
		events := saying(format, "a", "b")
		clean := stream(events...)
		for name, body := range map[string]string{
			"noise":        strings.ReplaceAll(clean, "data: ", ": ping\n\ndata:\n\ndata: keep-alive\n\ndata:"),
			"CRLF and BOM": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
			"unterminated": strings.TrimSpace(clean),
			"one newline":  strings.ReplaceAll(clean, "\n\n", "\n"),
			"folded data":  strings.ReplaceAll(clean, `"delta":`, "\ndata: \"delta\":"),
		} {
			t.Run(string(format)+"/"+name, func(t *testing.T) { wantParts(t, decode(t, format, body), text("ab")) })
		}
		if got := decode(t, format, stream(saying(format, long)...)); got.Text() != long {
			t.Errorf("%s lost part of a long line", format)
		}
	}
}

func TestUnfinishedRepliesAreTransient(t *testing.T) {
	for _, format := range formats() {
		start := stream(saying(format, "a")[0])
		for _, body := range []string{"", start, start + `data: {"cho`, stream("[DONE]"), `{"choices":[`} {
			_ = wantFailure(t, serve(t, format, answer(http.StatusOK, body)), ports.FailureTransient, "cut off")
		}
		silent := serve(t, format, holdOpen(t, start))
		silent.ReadTimeout = 30 * time.Millisecond
		_ = wantFailure(t, silent, ports.FailureTimeout, "http_read_timeout")
	}
}

func TestFailuresInsideASuccessfulResponse(t *testing.T) {
	for _, format := range formats() {
		start := stream(saying(format, "a")[0])
		for _, test := range []struct {
			body  string
			want  ports.Failure
			words string
		}{
			{start + stream(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), ports.FailureTransient, "Overloaded"},
			{start + stream(`{"error":{"type":"invalid_request_error","message":"no such field"}}`), ports.FailureRejected, "no such field"},
			{start + "event: error\ndata: upstream timed out\n\n", ports.FailureTransient, "upstream timed out"},
			{`{"error":"Unexpected endpoint"}`, ports.FailureRejected, "Unexpected endpoint"},
			{"<html><title>Sign in</title></html>", ports.FailureRejected, "a web page: Sign in"},
			{`{"hello":"world"}`, ports.FailureRejected, "base_url"},
		} {
			_ = wantFailure(t, serve(t, format, answer(http.StatusOK, test.body)), test.want, test.words)
		}
	}
}

func TestFilteredRepliesFail(t *testing.T) {
	for format, body := range map[ports.WireFormat]string{
		ports.FormatChat:      `{"choices":[{"message":{"content":"a"},"finish_reason":"content_filter"}]}`,
		ports.FormatResponses: `{"status":"incomplete","output":[],"incomplete_details":{"reason":"content_filter"}}`,
		ports.FormatMessages:  `{"type":"message","content":[],"stop_reason":"refusal"}`,
	} {
		_ = wantFailure(t, serve(t, format, answer(http.StatusOK, body)), ports.FailureFiltered, "filter")
	}
}

func TestAStoppedReplySaysWhyAndWhatItUsed(t *testing.T) {
	const usage = `"usage":{"input_tokens":7,"output_tokens":2}}`
	for _, test := range []struct {
		format      ports.WireFormat
		body, words string
		want        ports.Failure
	}{
		{ports.FormatMessages, `{"stop_reason":"refusal","stop_details":{"category":"cyber","explanation":"Why."},`,
			"refusal (cyber): Why.", ports.FailureFiltered},
		{ports.FormatMessages, `{"stop_reason":"model_context_window_exceeded",`, "window", ports.FailureOverflow},
		{ports.FormatChat, `{"choices":[{"finish_reason":"model_length"}],`, "window", ports.FailureOverflow},
		{ports.FormatChat, `{"choices":[{"finish_reason":"stop","native_finish_reason":"MALFORMED_RESPONSE"}],`,
			"could not parse", ports.FailureMalformed},
		{ports.FormatChat, `{"choices":[{"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"}],`,
			"could not parse", ports.FailureMalformed},
	} {
		failed := wantFailure(t, serve(t, test.format, answer(http.StatusOK, test.body+usage)), test.want, test.words)
		wantJSON(t, failed.Usage, `{"input_tokens":7,"output_tokens":2}`)
	}
}

func TestOversizedRepliesAreRefused(t *testing.T) {
	huge := `{"a":"` + strings.Repeat("x", 17<<20)
	for _, body := range []string{huge, "data: " + huge} {
		_ = wantFailure(t, serve(t, ports.FormatChat, answer(http.StatusOK, body)), ports.FailureRejected, "16 MiB")
	}
}

func TestQuickRetries(t *testing.T) {
	for name, test := range map[string]struct {
		status        int
		header, value string
		want          ports.Failure
		requests      int32
		wait          time.Duration
	}{
		"overload":     {status: 503, want: ports.FailureTransient, requests: 2},
		"hang-up":      {want: ports.FailureTransient, requests: 2},
		"bad request":  {status: 400, want: ports.FailureRejected, requests: 1},
		"seconds":      {429, "Retry-After", "10800", ports.FailureTransient, 1, 3 * time.Hour},
		"milliseconds": {429, "Retry-After-Ms", "250", ports.FailureTransient, 1, 250 * time.Millisecond},
		"date":         {503, "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT", ports.FailureTransient, 1, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			profile := serve(t, ports.FormatChat, func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				if test.status == 0 {
					panic(http.ErrAbortHandler)
				}
				w.Header().Set(test.header, test.value)
				w.WriteHeader(test.status)
			})
			profile.HTTPRetries = 1
			failed := wantFailure(t, profile, test.want, profile.BaseURL)
			if requests.Load() != test.requests || failed.RetryAfter < test.wait || name != "date" && failed.RetryAfter != test.wait {
				t.Errorf("%d requests, wait %s", requests.Load(), failed.RetryAfter)
			}
		})
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	profile := serve(t, ports.FormatChat, answer(http.StatusUnauthorized, "bad "+testKey+" header-secret query-secret "+strings.Repeat("x", 9000)))
	profile.BaseURL += "?key=query-secret"
	profile.Headers = map[string]string{"X-Token": "Bearer header-secret"}
	if got := wantFailure(t, profile, ports.FailureAuth, "LAB_KEY").Error(); strings.Contains(got, "secret") || len(got) > 1300 {
		t.Errorf("got %q", got)
	}
}

func TestRedirectsStayOnTheServer(t *testing.T) {
	elsewhere := serve(t, ports.FormatMessages, func(http.ResponseWriter, *http.Request) { t.Error("the request left its server") })
	profile := serve(t, ports.FormatMessages, http.RedirectHandler(elsewhere.BaseURL, http.StatusTemporaryRedirect).ServeHTTP)
	_ = wantFailure(t, profile, ports.FailureRejected, elsewhere.BaseURL)

	mux := http.NewServeMux()
	mux.Handle("/", http.RedirectHandler("/moved", http.StatusPermanentRedirect))
	mux.Handle("/moved", answer(http.StatusOK, stream(saying(ports.FormatChat, "a")...)))
	wantParts(t, generate(t, serve(t, ports.FormatChat, mux.ServeHTTP)), text("a"))
}

func TestCertificatesAreCheckedUnlessTurnedOff(t *testing.T) {
	server := httptest.NewUnstartedServer(answer(http.StatusOK, stream(saying(ports.FormatChat, "a")...)))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	profile := profileAt(server.URL, ports.FormatChat)
	_ = wantFailure(t, profile, ports.FailureRejected, "verify_ssl")
	profile.VerifySSL = false
	wantParts(t, generate(t, profile), text("a"))

	plain := serve(t, ports.FormatChat, answer(http.StatusOK, ""))
	plain.BaseURL = strings.Replace(plain.BaseURL, "http", "https", 1)
	_ = wantFailure(t, plain, ports.FailureRejected, "http://")
}

func TestStepsShareAConnection(t *testing.T) {
	const steps = 20
	addresses := make(chan string, steps)
	model := connect(t, serve(t, ports.FormatChat, func(w http.ResponseWriter, r *http.Request) {
		addresses <- r.RemoteAddr
		answer(http.StatusOK, stream(saying(ports.FormatChat, "a")...))(w, r)
		w.(http.Flusher).Flush()
	}))
	connections := map[string]bool{}
	for range steps {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := model.Generate(ctx, hello(), nil)
		if cancel(); err != nil {
			t.Fatal(err)
		}
		connections[<-addresses] = true
	}
	if len(connections) > steps/2 { // a loaded machine may need a few
		t.Errorf("%d connections for %d steps", len(connections), steps)
	}
}

func TestAStreamLeftOpenHoldsNothingUp(t *testing.T) {
	for _, format := range formats() {
		clean := stream(saying(format, "a")...)
		for _, body := range []string{clean, strings.ReplaceAll(clean, "\n\n", "\n")} {
			wantParts(t, generate(t, serve(t, format, holdOpen(t, body))), text("a"))
		}
	}
}

func TestCancellingEndsTheRequest(t *testing.T) {
	model := connect(t, serve(t, ports.FormatChat, holdOpen(t, stream(saying(ports.FormatChat, "a")[0]))))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := model.Generate(ctx, hello(), func(ports.Delta) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRequestsIdentifyThemselves(t *testing.T) {
	request := hello()
	request.SessionID, request.ParentSessionID = "child", "parent"
	got := send(t, ports.FormatChat, request, func(p *ports.ModelProfile) {
		p.APIKey, p.Headers, p.BaseURL = "", map[string]string{"x-team": "blue"}, p.BaseURL+"/v1?api-version=1"
	})
	for name, want := range map[string]string{
		"X-Client-Name": "chrys", "X-Client-Version": "1.2.3", "Chrys-Model-Id": "m", "X-Team": "blue", "Authorization": "",
		"X-Session-ID": "child", "Chrys-Session-Id": "child", "X-Parent-Session-ID": "parent", "Chrys-Parent-Session-Id": "parent",
	} {
		if got.header.Get(name) != want {
			t.Errorf("%s is %q, want %q", name, got.header.Get(name), want)
		}
	}
	if got.header.Get("Chrys-Request-Attempt-Id") == "" || got.path != "/v1/chat/completions?api-version=1" {
		t.Errorf("sent %v to %s", got.header, got.path)
	}
}

func TestUnusableProfilesAreRefusedAtOnce(t *testing.T) {
	for words, adjust := range map[string]func(*ports.ModelProfile){
		"base_url":          func(p *ports.ModelProfile) { p.BaseURL = "localhost:9000" },
		"LAB_KEY":           func(p *ports.ModelProfile) { p.APIKey = "a\nb" },
		"header name":       func(p *ports.ModelProfile) { p.Headers = map[string]string{"a b": "c"} },
		"extra_body":        withOptions(t, `{"extra_body":[]}`),
		"n in chat_options": withOptions(t, `{"n":2}`),
	} {
		profile := profileAt("http://lab.example", ports.FormatChat)
		adjust(&profile)
		if _, err := provider.NewConnector("1").Connect(profile); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestALongerHistoryRepeatsTheSameBytes(t *testing.T) {
	longer := conversation()
	longer.Messages = append(longer.Messages, from(ports.RoleAssistant, text("done")), from(ports.RoleUser, text("more")))
	for _, format := range formats() {
		before, after := send(t, format, conversation(), nil).body, send(t, format, longer, nil).body
		unmarked := strings.NewReplacer(`,"cache_control":{"type":"ephemeral"}`, "") // breakpoints move on
		for field, value := range before {
			if !strings.HasPrefix(unmarked.Replace(string(after[field])), strings.TrimSuffix(unmarked.Replace(string(value)), "]")) {
				t.Errorf("%s: %s changed from %s to %s", format, field, value, after[field])
			}
		}
	}
}

func TestMockRepeatsTheUser(t *testing.T) {
	wantParts(t, generate(t, ports.ModelProfile{Provider: ports.ProviderMock}), text("hi"))
}
