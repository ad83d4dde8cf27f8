package run

import (
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// protected configures a server that wants a sign-in. Each use of query gives the result of one call.
func protected(
	t *testing.T, w *harness.World, oauth harness.Object, change func(*fakemcp.State),
) (remote *fakemcp.Remote, query func() string) {
	remote = e2e.Offering("query").Serve(t)
	remote.Revoke()
	remote.With(change)
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"web": harness.Object{"url": remote.URL, "oauth": oauth}}))
	return remote, func() string {
		model := w.Model(fake.Chat, e2e.CallsOf("query"), fake.Say("Done."))
		w.Run(e2e.Task("Go")...).OK()
		return e2e.ToolResults(t, model, 1)[0]
	}
}

func TestMCPSignInAsksForTheScopeThatACallLacked(t *testing.T) {
	w := harness.New(t)
	remote, query := protected(t, w, nil, func(s *fakemcp.State) { s.CallScope = "write" })
	e2e.SignIn(t, w, "web")

	harness.Contains(t, query(), `for the scope "write"`, "icode mcp login web")
	e2e.SignIn(t, w, "web")

	harness.List(t, "scopes", slices.Sorted(strings.FieldsSeq(remote.With().Asked.Get("scope"))), "read", "write")
	harness.Equal(t, "result", query(), "query {}")
}

func TestMCPScopeThatIsNeverGivenSendsNobodyToSignInAgain(t *testing.T) {
	w := harness.New(t)
	remote, query := protected(t, w, harness.Object{"scopes": "admin"}, func(s *fakemcp.State) {
		s.CallScope, s.Withheld = "admin", "admin"
	})

	e2e.SignIn(t, w, "web")

	harness.Equal(t, "scopes", remote.With().Asked.Get("scope"), "admin")
	result := query()
	harness.Contains(t, result, "check your account's rights")
	harness.Lacks(t, result, "icode mcp login")
}

func TestMCPSignInWorksWhereOnlyCallsAreRefused(t *testing.T) {
	w := harness.New(t)
	_, query := protected(t, w, nil, func(s *fakemcp.State) { s.OpenLists = true })

	harness.Contains(t, query(), "icode mcp login web")
	e2e.SignIn(t, w, "web")

	harness.Equal(t, "result", query(), "query {}")
}

func TestMCPSignInNamesTheClientAsConfigured(t *testing.T) {
	const document = "https://example.com/client.json"
	for name, c := range map[string]struct {
		oauth                   harness.Object
		takes, client, redirect string
	}{
		"a document":         {harness.Object{"clientMetadataUrl": document}, document, document, "127.0.0.1"},
		"a document refused": {harness.Object{"clientMetadataUrl": document}, "", "registered", "127.0.0.1"},
		"no document":        {nil, document, "registered", "127.0.0.1"},
		"by hand":            {harness.Object{"clientId": "registered"}, "", "registered", "localhost"},
		"by hand, with a host": {
			harness.Object{"clientId": "registered", "callbackHost": "127.0.0.1"}, "", "registered", "127.0.0.1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			remote, _ := protected(t, w, c.oauth, func(s *fakemcp.State) { s.Document = c.takes })

			e2e.SignIn(t, w, "web")

			asked := remote.With().Asked
			harness.Equal(t, "client", asked.Get("client_id"), c.client)
			harness.Contains(t, asked.Get("redirect_uri"), "http://"+c.redirect+":")
		})
	}
}

func TestMCPClientCredentialsNeedNoSignIn(t *testing.T) {
	w := harness.New(t)
	oauth := harness.Object{
		"grantType": "client_credentials", "clientId": "registered", "clientSecret": "${PASS}", "scopes": "read more",
	}
	remote, query := protected(t, w, oauth, func(*fakemcp.State) {})
	w.Setenv("PASS", "wrong")
	harness.Contains(t, w.Run("mcp", "test").Exits(1).Stdout, "gave no token")
	w.Setenv("PASS", "sesame")

	harness.Equal(t, "result", query(), "query {}")
	harness.List(t, "scopes", slices.Sorted(slices.Values(remote.With().Granted)), "more", "read")
}
