package e2e

import (
	"fmt"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/fakeweb"
	"icode/test/harness"
)

// webWorld has an agent Web, whose every request goes to a fake through its proxy.
// Only on Linux does SSL_CERT_FILE make the fake trusted.
type webWorld struct {
	*harness.World
	Web    *fakeweb.Web
	Server *fake.Server
}

func NewWebWorld(t *testing.T, toolKeys string, script ...fake.Step) webWorld {
	w := webWorld{World: harness.New(t), Web: fakeweb.Start(t)}
	w.Server = w.Model(fake.Chat, append(script, fake.Say("Done."))...)
	w.Web.ServeSearch()
	w.Setenv("SSL_CERT_FILE", w.WriteConfig("roots.pem", w.Web.PEM))
	w.WriteConfig("agents/Web.yaml", "name: Web\ntools:\n  builtins: [web_search, web_fetch]\n  "+toolKeys+"\n")
	AddSettings(w.World, fmt.Sprintf("tools.web_egress: {proxy_url: %q, proxy_dns: remote}", w.Web.Proxy.URL))
	return w
}

func (w webWorld) Run(flags ...string) harness.Result {
	return w.World.Run(append([]string{"run", "Go", "-a", "Web"}, flags...)...).OK()
}

func (w webWorld) Offered() string {
	var names []string
	for _, name := range []string{"web_search", "web_fetch"} {
		if strings.Contains(string(LastRequest(w.Server).Body), `"name":"`+name+`"`) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func WebFetch(url string) fake.Step {
	return fake.Call("web_fetch", fake.Args{"url": url, "prompt": "the gist"})
}
