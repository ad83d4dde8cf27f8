//go:build unix

package shell_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"icode/adapters/clock"
	"icode/adapters/proc"
	"icode/app/tools"
	"icode/app/tools/shell"
	"icode/domain/secrets"
	"icode/ports"
)

// token is a secret that the tools mask.
const token = "Zq81-lemon-4471"

type args map[string]any

type harness struct {
	*shell.Tools
	*shell.Jobs
	t   testing.TB
	dir string
}

type folder string

func (f folder) Spill(label string) (io.WriteCloser, string, error) {
	file, err := os.CreateTemp(string(f), label)
	if err != nil {
		return nil, "", err
	}
	return file, file.Name(), nil
}

func open(t testing.TB) *harness { return openShell(t, "bash") }

func openShell(t testing.TB, name string) *harness {
	dir := t.TempDir()
	found := proc.DetectShell(func(string) string { return name })
	if found.Name != name {
		t.Skipf("%s is not installed", name)
	}
	masker := secrets.NewMasker([]secrets.Secret{{Name: "TOKEN", Value: token}})
	jobs := shell.NewJobs(func() {})
	h := &harness{t: t, dir: dir, Jobs: jobs, Tools: shell.New(shell.Deps{
		Processes: proc.New(),
		Clock:     clock.System{},
		Shell:     found,
		Masker:    func() secrets.Masker { return masker },
		Workspace: tools.Workspace{Dir: dir},
		Spiller:   folder(t.TempDir()),
	}, jobs)}
	t.Cleanup(h.Close)
	return h
}

// try calls shell_job if the arguments have an action, and else the shell.
func (h *harness) try(ctx context.Context, a args, progress func(string)) (ports.Output, error) {
	tool := h.Tools.List()[0]
	if a["action"] != nil {
		tool = h.Tools.List()[1]
	}
	raw, _ := json.Marshal(a)
	plan, err := tool.Prepare(ctx, raw)
	if err != nil {
		return ports.Output{}, err
	}
	return plan.Run(ctx, progress)
}

func (h *harness) call(a args) ports.Output {
	h.t.Helper()
	out, err := h.try(h.t.Context(), a, func(string) {})
	if err != nil {
		h.t.Fatal(err)
	}
	return out
}

func (h *harness) run(command string) ports.Output {
	h.t.Helper()
	return h.call(args{"command": command})
}

// line waits for a command to write a line to a file.
func (h *harness) line(name string) string {
	h.t.Helper()
	var content []byte
	eventually(h.t, name+" is written", func() bool {
		content, _ = os.ReadFile(filepath.Join(h.dir, name))
		return strings.HasSuffix(string(content), "\n")
	})
	return strings.TrimSpace(string(content))
}

func alive(pid string) bool {
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
		return !strings.Contains(string(stat), ") Z")
	}
	state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return len(state) > 0 && state[0] != 'Z'
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	tick, limit := time.Tick(5*time.Millisecond), time.After(30*time.Second)
	for !holds() {
		select {
		case <-tick:
		case <-limit:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func need(t testing.TB, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.2000q", part, text)
		}
	}
}
