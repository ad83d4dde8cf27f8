//go:build unix

package cli

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	_ "modernc.org/sqlite"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// examine runs the doctor, which must change no file, and gives its findings as lines.
func examine(t *testing.T, w *harness.World, status int, flags ...string) string {
	t.Helper()
	before := fingerprints(t, w.Home)
	var report struct {
		OK       bool
		Findings []ports.Finding
	}
	w.Run(append([]string{"doctor", "--json"}, flags...)...).Exits(status).Decode(&report)
	harness.Equal(t, "ok", report.OK, status == 0)
	harness.Equal(t, "files", fingerprints(t, w.Home), before)
	var lines strings.Builder
	for _, f := range report.Findings {
		harness.Equal(t, "has a fix: "+f.Message, f.Fix != "", f.Status != ports.HealthOK)
		fmt.Fprintf(&lines, "%s %s: %s %s\n", f.Status, f.Check, f.Message, f.Fix)
	}
	return lines.String()
}

func fingerprints(t *testing.T, root string) (all string) {
	harness.Must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(root, path)) // a folder has none
		all += fmt.Sprintf("%s %.4x\n", path, sha256.Sum256(content))
		return err
	}))
	return all
}

// answering is a server with one status for everything, which counts its requests.
func answering(t *testing.T, status int) (url string, requests *atomic.Int32) {
	requests = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.Error(w, "\x1b[2Jno to "+r.Header.Get("Authorization"), status)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestDoctorPassesASoundSetUpAndSpendsNoTokens(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Hi."))
	model.Offer("fake-model:latest")
	harness.Must(t, os.Chmod(w.Config, 0o700))
	w.Run(e2e.Task("Hello")...).OK()
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": e2e.StdioServer(e2e.Offering("query"))}))

	findings := examine(t, w, 0)

	harness.Contains(t, findings, "ok settings", "ok trust", "ok agents", "ok profiles", "ok keys", "offers fake-model",
		"db works, with 1 tool.", "ok shell", "ok sandbox", "ok terminal", "is sound, with 1 session ")
	harness.Lacks(t, findings, "warning ", "test-key")
	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestDoctorContactsNothingThatWasNotChosenAndTrusted(t *testing.T) {
	w := harness.New(t)
	url, requests := answering(t, http.StatusOK)
	w.Setenv("OPENAI_BASE_URL", url)
	w.Setenv("OPENAI_API_KEY", "secret")
	w.Write(".chrys/settings.yaml", "model.profile.active: openai/chosen-by-the-project\n")
	w.Write(".mcp.json", e2e.MCPFile(harness.Object{"web": harness.Object{"url": url}, "local": harness.Object{"command": "touch", "args": []string{"started"}}}))

	harness.Contains(t, examine(t, w, 1), "error profiles", "settings.yaml is neither loaded", ".mcp.json is neither loaded", "`icode trust`", "The first session will create")

	w.Run("trust").OK()
	w.Profile("fake", url, fake.Chat)
	w.Activate("fake")
	harness.Contains(t, examine(t, w, 0, "--offline"), "ok trust", "2 servers, not tried")
	harness.Equal(t, "requests", requests.Load(), 0)
}

func TestDoctorTellsModelFaultsApart(t *testing.T) {
	w := harness.New(t)
	refusing, _ := answering(t, http.StatusUnauthorized)
	listless, _ := answering(t, http.StatusNotFound)
	other := w.Serve()
	other.Offer("typo-modal")
	w.Profile("refused", refusing, fake.Chat, "api_key: sk-very-secret-key")
	w.Profile("listless", listless, fake.Chat)
	w.Profile("typo", other.URL, fake.Chat)
	w.Profile("unset", other.URL, fake.Chat, `api_key: "{{NO_SUCH_KEY}}"`)
	w.Activate("refused")

	harness.Contains(t, examine(t, w, 1), "error models: refused: ", "warning models: listless: ", "has no list of models",
		`does not list "typo-model"`, "typo-modal", "warning profiles: Model unset", "NO_SUCH_KEY")
	text := w.Run("doctor").Exits(1)
	harness.Contains(t, text.Stdout, "Fix: Edit "+filepath.Join(w.Config, "models", "refused.yaml"))
	harness.Lacks(t, text.Stdout+text.Stderr, "very-secret", "\x1b")
}

func TestDoctorNamesEachBrokenFile(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("settings.yaml", "sandbox: [\n")
	w.WriteConfig("approvals.txt", "go test *\n")
	w.WriteConfig("agents/Broken.md", "---\ndescription: [\n---\n")
	w.WriteConfig("models/broken.yaml", "name: [\n")
	w.WriteConfig("hooks/hooks.yaml", "hooks: [\n")
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"gone": harness.Object{"command": "no-such-server"}}))
	harness.Must(t, os.Chmod(w.WriteConfig(".env", "KEY=secret\n"), 0o644))
	harness.Must(t, os.Chmod(w.Config, 0o755))
	w.Setenv("SHELL", "/no/such/shell")

	harness.Contains(t, examine(t, w, 1), "error settings: ", "settings.yaml", "approvals.txt:1", "error agents: ", "Broken.md", "broken.yaml",
		" hooks: ", "hooks.yaml", "error mcp: gone failed", "chmod 600", "warning shell: SHELL is /no/such/shell")
}

func TestDoctorFindsStoreDamageAndLeavesItThere(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Hi."))
	w.Run(e2e.Task("Hello")...).OK()
	path := filepath.Join(w.Config, "sessions", "sessions.db")
	checkpoint(t, path, "")
	sound := w.Read(path)
	harness.Contains(t, examine(t, w, 0), "ok store")

	for _, damaged := range []string{strings.Repeat("not a database ", 500), sound[:8192] + strings.Repeat("\xff", 4096) + sound[12288:], sound[:8192]} {
		w.Write(path, damaged)
		harness.Contains(t, examine(t, w, 1), "error store: "+path+" is damaged")
	}

	w.Write(path, sound)
	checkpoint(t, path, "PRAGMA user_version = 999")
	harness.Contains(t, examine(t, w, 1), "written by a newer icode")
}

// checkpoint runs a statement, and leaves the database in one file.
func checkpoint(t *testing.T, path, statement string) {
	db, err := sql.Open("sqlite", path)
	harness.Must(t, err)
	_, err = db.Exec("PRAGMA wal_checkpoint(TRUNCATE);" + statement)
	harness.Must(t, errors.Join(err, db.Close()))
}

func TestDoctorJudgesTheTerminal(t *testing.T) {
	w := harness.New(t)
	w.Profile("fake", w.Serve().URL, fake.Chat)
	w.Activate("fake")
	for variable, want := range map[string]string{
		"TERM=xterm-256color": "xterm-256color can show the chat", "TERM=xterm": "xterm has 8 colours",
		"TERM=dumb": "cannot draw", "LC_ALL=C": "The locale C is not UTF-8",
	} {
		command := w.Command("doctor", "--offline")
		command.Env = append(command.Env, variable)
		w.OnTerminal(command, 200, 50).See(want)
	}
}

func TestDoctorDoesNotUseUpARefreshToken(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	remote := e2e.Offering("query").Serve(t)
	w.Run("mcp", "add", "web", remote.URL).OK()
	remote.Revoke()
	harness.Contains(t, examine(t, w, 1), "error mcp: web failed", "Sign in with `icode mcp login`")

	remote.With(func(s *fakemcp.State) { s.Lifetime = 1 }) // so short that it counts as expired
	e2e.SignIn(t, w, "web")

	harness.Contains(t, examine(t, w, 0), "warning mcp: web was not tried")
	harness.Equal(t, "refreshes", remote.With().Refreshes, 0)
}

func TestDoctorChecksTheHooksOfPlugins(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	install := func(hook string) {
		w.WriteConfig("plugins/kit/.claude-plugin/plugin.json",
			`{"name": "kit", "hooks": {"PreToolUse": [{"hooks": [`+hook+`]}]}}`)
	}
	install(`{"type": "command", "command": "true"}`)
	harness.Contains(t, examine(t, w, 0, "--offline"), "ok hooks: 1 hook.")

	install(`{"type": "prompt", "prompt": "Is it safe?"}`)
	harness.Contains(t, examine(t, w, 1, "--offline"), "error hooks: A guard of the plugin kit cannot run")
}
