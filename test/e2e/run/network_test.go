package run

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestModelRequestsGoThroughTheEnvironmentsProxy(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("By proxy."))
	target, err := url.Parse(model.URL)
	harness.Must(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		harness.Equal(t, "host", r.In.URL.Host, "model.test")
		r.SetURL(target)
	}})
	defer proxy.Close()
	w.Profile("fake", "http://model.test", fake.Chat)
	w.Setenv("HTTP_PROXY", proxy.URL)

	harness.Equal(t, "answer", w.Run(e2e.Task("Go", "--json")...).Answer().Result, "By proxy.")
}

func TestAnUnreachableServerIsNamed(t *testing.T) {
	w := harness.New(t)
	gone := httptest.NewServer(http.NotFoundHandler())
	w.Profile("fake", gone.URL, fake.Chat)
	w.Activate("fake")
	w.Setenv("CHRYS_MAX_TRANSIENT_RETRIES", "0")
	gone.Close()

	failure := w.Run(e2e.Task("Go", "--json")...).Fails(ports.CodeTurnFailed)

	harness.Contains(t, failure.Error, gone.Listener.Addr().String())
}
