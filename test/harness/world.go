package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"icode/test/fakemodel"
)

// World is one user's machine, as far as icode can tell.
type World struct {
	Home   string // the user's home folder
	Config string // icode's own folder
	Dir    string // a git repository, where commands start
	Binary string // the icode that commands run

	t   testing.TB
	env []string
}

// New makes an empty world and marks the test as parallel, so a test has one.
func New(t testing.TB) *World {
	t.Helper()
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	if os.Getenv(binaryVariable) == "" {
		t.Fatal("call harness.Main from this package's TestMain")
	}
	Must(t, noteSources())
	root, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	home := filepath.Join(root, "home")
	w := &World{t: t, Binary: os.Getenv(binaryVariable), Home: home, Config: filepath.Join(home, ".chrys"), Dir: filepath.Join(home, "project")}
	Must(t, os.MkdirAll(w.Dir, 0o755))
	w.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + root,
		"SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm-256color", "GIT_CONFIG_NOSYSTEM=1",
		"CHRYS_SESSION_TITLE_AUTO=0", // a title would take a step of the model's script
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	if runtime.GOOS == "windows" {
		w.Config = filepath.Join(home, "chrys")
		w.env = append(w.env, "USERPROFILE="+home, "APPDATA="+home)
	}
	w.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return w
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Setenv sets a variable for the commands started after it.
func (w *World) Setenv(name, value string) { w.env = append(w.env, name+"="+value) }

// Path resolves a relative name against the repository.
func (w *World) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

// Write writes a file, with its folders, and returns its path.
func (w *World) Write(name, content string) string {
	w.t.Helper()
	path := w.Path(name)
	Must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(w.t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// WriteConfig writes a file in icode's own folder and returns its path.
func (w *World) WriteConfig(name, content string) string {
	w.t.Helper()
	return w.Write(filepath.Join(w.Config, name), content)
}

// Read returns a file's content.
func (w *World) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(w.Path(name))
	Must(w.t, err)
	return string(content)
}

// Exists reports whether a file is there.
func (w *World) Exists(name string) bool { return exists(w.Path(name)) }

// Git runs git in the repository and returns its output.
func (w *World) Git(args ...string) string {
	w.t.Helper()
	git := exec.Command("git", args...)
	git.Dir, git.Env = w.Dir, w.env
	output, err := git.CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// Serve starts a scripted model. A request that it rejects fails the test.
func (w *World) Serve(script ...fakemodel.Step) *fakemodel.Server {
	w.t.Helper()
	server, err := fakemodel.Start(script...)
	Must(w.t, err)
	w.t.Cleanup(func() {
		_ = server.Close()
		for i, request := range server.Requests() {
			if request.Rejected != nil {
				w.t.Errorf("the model rejected request %d: %v\n%s", i+1, request.Rejected, brief(string(request.Body)))
			}
		}
	})
	return server
}

// Profile writes the model profile of the given id and name for a server. Extra
// lines of YAML add keys or replace the usual ones, which turn silent retries off.
func (w *World) Profile(id, url string, format fakemodel.Format, extra ...string) {
	w.t.Helper()
	lines := []string{"name: " + id, "model_id: " + id + "-model", "api_key: test-key", "http_max_retries: 0"}
	switch format {
	case fakemodel.Chat:
		lines = append(lines, "provider: openai", "base_url: "+url+"/v1")
	case fakemodel.Responses:
		lines = append(lines, "provider: openai", "base_url: "+url+"/v1", "api_style: responses")
	case fakemodel.Gemini:
		lines = append(lines, "provider: gemini", "base_url: "+url+"/v1beta", "api_style: gemini")
	case fakemodel.Messages:
		lines = append(lines, "provider: anthropic", "base_url: "+url)
	}
	overrides := "\n" + strings.Join(extra, "\n")
	var profile strings.Builder
	for _, line := range lines {
		if key, _, _ := strings.Cut(line, ":"); !strings.Contains(overrides, "\n"+key+":") {
			profile.WriteString(line + "\n")
		}
	}
	w.WriteConfig("models/"+id+".yaml", profile.String()+overrides[1:]+"\n")
}

// Activate writes settings that make a model profile the active one.
func (w *World) Activate(id string) {
	w.t.Helper()
	w.WriteConfig("settings.yaml", fmt.Sprintf("model:\n  profile:\n    active: %q\n", id))
}

// Model starts a scripted model and makes it the active profile, "fake".
func (w *World) Model(format fakemodel.Format, script ...fakemodel.Step) *fakemodel.Server {
	w.t.Helper()
	server := w.Serve(script...)
	w.Profile("fake", server.URL, format)
	w.Activate("fake")
	return server
}
