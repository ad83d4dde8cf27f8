package provider_test

import (
	"net/http"
	"strings"
	"testing"

	"icode/adapters/provider"
	"icode/ports"
)

func TestFiveRedirectsAreFollowedAndNoMore(t *testing.T) {
	redirecting := func(times int) ports.ModelProfile {
		return serve(t, ports.FormatChat, func(w http.ResponseWriter, r *http.Request) {
			if query := r.URL.RawQuery; len(query) < times {
				http.Redirect(w, r, "/moved?"+query+"x", http.StatusTemporaryRedirect)
				return
			}
			answer(http.StatusOK, stream(saying(ports.FormatChat, "a")...)).ServeHTTP(w, r)
		})
	}
	wantParts(t, generate(t, redirecting(5)), text("a"))
	_ = wantFailure(t, redirecting(6), ports.FailureRejected, "/moved")
}

func TestAListOfModelsOverTheLimitIsAnError(t *testing.T) {
	for padding, fits := range map[int]bool{15 << 20: true, 16 << 20: false} {
		profile := serve(t, ports.FormatChat, answer(http.StatusOK, `{"data":[`+strings.Repeat(" ", padding)+`{"id":"a"}]}`))
		if _, err := provider.NewConnector("test").ListModels(t.Context(), profile); (err == nil) != fits {
			t.Errorf("%d bytes: got %v", padding, err)
		}
	}
}
