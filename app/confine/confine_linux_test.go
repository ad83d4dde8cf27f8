package confine

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/clock"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/sandbox"
	"icode/app/tools"
	shelltool "icode/app/tools/shell"
	"icode/domain/secrets"
	"icode/domain/settings"
	"icode/ports"
	"icode/test/harness"
)

// TestMain also plays the sandbox's child, and a client of a local socket.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == sandbox.ChildCommand {
		os.Exit(sandbox.Child(os.Args[2:]))
	}
	if len(os.Args) > 2 && os.Args[1] == "dial" {
		if _, err := net.Dial("unix", os.Args[2]); err != nil {
			os.Exit(9)
		}
		return
	}
	m.Run()
}

// readOnlyShell is the shell tool of an attended session that may write nothing.
func readOnlyShell(t testing.TB) (tool ports.Tool, dir string) {
	processes, workspace := proc.New(), tools.Workspace{Dir: t.TempDir()}
	box, err := New(Deps{
		Sandbox: sandbox.Sandbox{Processes: processes}, Files: osfs.Files{}, Settings: settings.Values{},
		Workspace: workspace, Mode: ports.SandboxReadOnly, Attended: true,
	})
	if err != nil {
		t.Skip(err)
	}
	jobs := shelltool.NewJobs(func() {})
	shells := shelltool.New(shelltool.Deps{
		Processes: processes, Shell: proc.DetectShell(func(string) string { return "" }), Workspace: workspace,
		Clock:  clock.System{},
		Masker: func() secrets.Masker { return secrets.Masker{} },
	}, jobs)
	t.Cleanup(jobs.Close)
	return box.Shell(shells.Through(box.Processes).List()[0], shells.List()[0]), workspace.Dir
}

func call(t testing.TB, tool ports.Tool, arguments string) (ports.Effect, string) {
	plan, err := tool.Prepare(t.Context(), json.RawMessage(arguments))
	if err != nil {
		t.Fatal(err)
	}
	output, err := plan.Run(t.Context(), func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	return plan.Effects[0], output.Text
}

func TestABlockedCommandIsToldHowToAskAndThenRunsOutside(t *testing.T) {
	tool, dir := readOnlyShell(t)
	harness.Contains(t, tool.Spec().Description, "no file can be written")
	harness.Contains(t, string(tool.Spec().Schema), outsideArgument)

	for _, more := range []string{"", `, "outside_sandbox": false`, `, "outside_sandbox": "perhaps"`} {
		effect, text := call(t, tool, `{"command": "touch f"`+more+`}`)
		harness.Equal(t, "effect", effect, ports.Effect{Kind: ports.EffectExec, Target: "touch f", Dir: dir, Confined: true})
		harness.Contains(t, text, "[exit_code: 1]", "outside_sandbox: true")
	}

	effect, text := call(t, tool, `{"command": "touch f", "outside_sandbox": true}`)
	harness.Equal(t, "effect", effect, ports.Effect{Kind: ports.EffectExec, Target: "touch f", Dir: dir, Escapes: true})
	harness.Equal(t, "result", text, "[exit_code: 0]")
}

func TestLocalServicesAreOutOfReach(t *testing.T) {
	tool, dir := readOnlyShell(t)
	t.Chdir(dir) // a socket's path must be short
	listener, err := net.Listen("unix", "s")
	harness.Must(t, err)
	defer listener.Close()
	self, err := os.Executable()
	harness.Must(t, err)
	dial := `{"command": "'` + filepath.ToSlash(self) + `' dial s"}`

	_, inside := call(t, tool, dial)
	_, outside := call(t, tool, strings.Replace(dial, "}", `, "outside_sandbox": true}`, 1))

	harness.Contains(t, inside, "[exit_code: 9]")
	harness.Contains(t, outside, "[exit_code: 0]")
}

type unenforceable struct{}

func (unenforceable) Confine(ports.Limits) (ports.Confinement, error) {
	return ports.Confinement{}, ports.Errorf(ports.CodeSandbox, "no Landlock")
}

func TestASandboxThatCannotBeEnforcedIsRefused(t *testing.T) {
	deps := Deps{Sandbox: unenforceable{}, Settings: settings.Values{}}
	if box, err := New(deps); box != nil || err != nil {
		t.Errorf("off: got %v, %v", box, err)
	}
	deps.Mode = ports.SandboxWorkspace
	if _, err := New(deps); err == nil || ports.AsError(err).Code != ports.CodeSandbox {
		t.Errorf("on: got %v", err)
	}
}

func BenchmarkCommand(b *testing.B) {
	tool, _ := readOnlyShell(b)
	for name, outside := range map[string]string{"inside": "false", "outside": "true"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call(b, tool, `{"command": "true", "outside_sandbox": `+outside+`}`)
			}
		})
	}
}
