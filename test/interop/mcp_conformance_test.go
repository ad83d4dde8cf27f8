//go:build interop && linux

package interop

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// unsupportedScenarios gives the reason for each scenario that icode does not pass.
func unsupportedScenarios() map[string]string {
	return map[string]string{
		"auth/2025-03-26-oauth-metadata-backcompat": "an issuer must be the address that its metadata came from",
		"auth/client-credentials-jwt":               "a client cannot sign in with a private key",
		"auth/cross-app-access-complete-flow":       "there is no sign-in through an identity provider",
	}
}

func TestMCPConformanceFromNPM(t *testing.T) {
	node := findNode22(t)
	tools, inside := onlyLoopback(t, func() string { return installFromNPM(t, "conformance") })
	if !inside {
		return
	}
	suite := filepath.Join(tools, "node_modules", "@modelcontextprotocol", "conformance", "dist", "index.js")
	listing, err := exec.Command(node, suite, "list", "--client").Output()
	harness.Must(t, err)
	scenarios := regexp.MustCompile(`(?m)^  - (\S+)`).FindAllStringSubmatch(string(listing), -1)
	harness.Equal(t, "scenarios", len(scenarios), 26)
	for _, match := range scenarios {
		t.Run(match[1], func(t *testing.T) {
			if reason := unsupportedScenarios()[match[1]]; reason != "" {
				t.Skip(reason)
			}
			w := harness.New(t)
			command := exec.Command(node, suite, "client",
				"--scenario", match[1], "--command", "sh client.sh", "--timeout", "120000")
			command.Dir, command.Env = tools, w.Command().Env
			judge, handover := w.Launch(command), filepath.Join(w.Home, "scenario")
			judge.Await("the scenario to start", func() bool { return w.Exists(handover) })

			url, context, _ := strings.Cut(w.Read(handover), "\n")
			driver{t, w, match[1]}.drive(url, context)
			harness.Must(t, os.Remove(handover))

			verdict := judge.Wait().OK()
			harness.Contains(t, verdict.Stdout+verdict.Stderr, "OVERALL: PASSED", " 0 failed, 0 warnings")
		})
	}
}

// findNode22 installs one into .tools if the PATH has none that is new enough for the suite.
func findNode22(t *testing.T) string {
	prefix, err := filepath.Abs(filepath.Join("..", "..", ".tools", "node22"))
	harness.Must(t, err)
	own := filepath.Join(prefix, "bin", "node")
	for _, node := range []string{"node", own} {
		if exec.Command(node, "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)").Run() == nil {
			return node
		}
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		t.Skip("the suite needs Node 22, or micromamba to install it")
	}
	install := exec.Command("micromamba",
		"create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", "nodejs=22")
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("installing Node 22: %v\n%s", err, output)
	}
	return own
}

// driver uses icode in one scenario, as a user would. The suite judges what its servers saw.
type driver struct {
	t        *testing.T
	w        *harness.World
	scenario string
}

func (d driver) drive(url, context string) {
	entry, _ := json.Marshal(harness.Object{"url": url, "oauth": d.oauth(context)}) // texts always encode
	d.w.WriteConfig("mcp.json", `{"mcpServers": {"s": `+string(entry)+`}}`)
	signsIn := strings.HasPrefix(d.scenario, "auth/") && !strings.Contains(d.scenario, "client-credentials")
	if signsIn && !d.signIn() {
		return // some scenarios want just that
	}
	if strings.Contains(d.callTool(), "icode mcp login") && d.signIn() {
		harness.Lacks(d.t, d.callTool(), "Error")
	}
}

func (d driver) oauth(context string) harness.Object {
	var given struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	if context != "" {
		harness.Must(d.t, json.Unmarshal([]byte(context), &given))
	}
	oauth := harness.Object{"clientId": given.ID, "clientSecret": given.Secret}
	switch d.scenario {
	case "auth/basic-cimd": // the suite expects this address, and nobody fetches it
		oauth["clientMetadataUrl"] = "https://conformance-test.local/client-metadata.json"
	case "auth/client-credentials-basic":
		oauth["grantType"] = "client_credentials"
	}
	return oauth
}

// signIn plays the browser at each page that icode names, and reports whether that led to a sign-in.
func (d driver) signIn() bool {
	login, visited := d.w.Start("mcp", "login", "s", "--no-browser"), 0
	page := regexp.MustCompile(`(?m)^(http://\S+)\n`)
	login.Await("the sign-in to end", func() bool {
		for _, match := range page.FindAllStringSubmatch(login.Stderr(), -1)[visited:] {
			response, err := http.Get(match[1])
			harness.Must(d.t, err)
			response.Body.Close()
			visited++
		}
		return login.Stdout() != "" || strings.Contains(login.Stderr(), "Cannot sign in")
	})
	return strings.Contains(login.Wait().Stdout, "Signed in")
}

// callTool has the model call the scenario's tool in an editor, whose user accepts any form as it stands.
func (d driver) callTool() string {
	names := []string{"add_numbers", "test_client_elicitation_defaults", "test_reconnection", "test-tool"}
	model := d.w.Model(fake.Chat, fake.From(func(request fake.Request) fake.Step {
		i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(request.Tools, name) })
		switch {
		case i < 0:
			return fake.Say("There is no tool.")
		case names[i] == "add_numbers":
			return fake.Call(names[i], fake.Args{"a": 1, "b": 2})
		}
		return fake.Call(names[i], nil)
	}), fake.Say("Done."))
	editor := d.w.ACP(harness.Object{"elicitation": harness.Object{"form": harness.Object{}}}, "--approval", "bypass")
	editor.On("elicitation/create", func(harness.Value) any {
		return harness.Object{"action": "accept", "content": harness.Object{}}
	})
	editor.Prompt(editor.NewSession(), "Go")
	editor.Quit()
	requests := model.Requests()
	return strings.Join(requests[len(requests)-1].Texts(fake.Tool), "\n")
}
