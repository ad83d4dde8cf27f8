package e2e

import (
	"net/http"
	"regexp"
	"testing"

	"icode/test/harness"
)

// SignIn plays the user's browser.
func SignIn(t *testing.T, w *harness.World, server string) {
	t.Helper()
	login := w.Start("mcp", "login", server, "--no-browser")
	page := regexp.MustCompile(`(http://\S+)\n`)
	login.Await("the sign-in page", func() bool { return page.MatchString(login.Stderr()) })
	response, err := http.Get(page.FindStringSubmatch(login.Stderr())[1])
	harness.Must(t, err)
	response.Body.Close()
	harness.Contains(t, login.Wait().OK().Stdout, "Signed in to "+server)
}
