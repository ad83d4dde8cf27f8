package run

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const sandboxNote = "[The sandbox may have caused this"

// sandboxed runs calls, one to a reply, and returns their results.
func sandboxed(t *testing.T, w *harness.World, settings string, flags []string, calls ...fake.Step) []string {
	t.Helper()
	model := w.Model(fake.Chat, append(calls, fake.Say("Done."))...)
	w.WriteConfig("settings.yaml", "model.profile.active: fake\n"+settings)
	w.Run(e2e.Task("Go", flags...)...).OK()
	return e2e.ToolResults(t, model, len(calls))
}

func createFile(path string) fake.Step {
	return fake.Call("write_file", fake.Args{"path": path, "content": "agent\n"})
}

func TestSandboxedCommandsWriteOnlyInside(t *testing.T) {
	w := e2e.SandboxWorld(t)
	w.Write("../notes.txt", "mine\n")
	harness.Must(t, os.Symlink(w.Home, w.Path("link")))

	results := sandboxed(t, w, "", e2e.InWorkspace(),
		e2e.Bash(`mkdir -p a b && echo in >a/f && mv a/f b/f && echo x >"$(mktemp)" && cat ../notes.txt 2>/dev/null >/dev/stdout`),
		e2e.Bash("echo x > ../new.txt"), e2e.Bash("sh -c ': > ../notes.txt'"), e2e.Bash("rm ../notes.txt"), e2e.Bash("touch link/new.txt"),
		fake.Call("bash", fake.Args{"command": "touch ../new.txt", "background": true}),
	)

	harness.Equal(t, "inside", results[0], "mine\n[exit_code: 0]")
	harness.Equal(t, "moved", w.Read("b/f"), "in\n")
	for _, result := range results[1:5] {
		harness.Contains(t, result, "Permission denied", sandboxNote, "only in the working directory")
	}
	harness.Equal(t, "notes", w.Read("../notes.txt"), "mine\n")
	harness.Equal(t, "new file", w.Exists("../new.txt"), false)
}

func TestSandboxTurnsTheNetworkOffUnlessAllowed(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{"": "the network is off", "sandbox.allow_network: true": "sent\n[exit_code: 0]"} {
		t.Run(settings, func(t *testing.T) {
			w := e2e.SandboxWorld(t)
			tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			harness.Must(t, err)
			defer tcp.Close()
			udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
			harness.Must(t, err)
			defer udp.Close()
			send := func(to net.Addr) fake.Step {
				return e2e.Bash(fmt.Sprintf("echo hi >/dev/%s/%s && echo sent", to.Network(), strings.Replace(to.String(), ":", "/", 1)))
			}

			for _, result := range sandboxed(t, w, settings, e2e.InWorkspace(), send(tcp.Addr()), send(udp.LocalAddr())) {
				harness.Contains(t, result, want)
			}
		})
	}
}

func TestGoTestWorksInTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)
	warm, err := exec.Command("go", "env", "GOCACHE").Output()
	harness.Must(t, err)
	w.Setenv("GOCACHE", strings.TrimSpace(string(warm)))
	w.Write("go.mod", "module calc\n\ngo 1.22\n")
	w.Write("calc_test.go", "package calc\n\nimport \"testing\"\n\nfunc TestTemp(t *testing.T) { t.TempDir() }\n")

	harness.Contains(t, sandboxed(t, w, "", e2e.InWorkspace(), e2e.Bash("go test -vet=off ./..."))[0], "ok  \tcalc", "[exit_code: 0]")
}

func TestSandboxSettingsWidenAndNarrowIt(t *testing.T) {
	t.Parallel()
	const on = "sandbox.mode: workspace\n"
	for name, c := range map[string]struct {
		settings, path string
		flags          []string
		allowed        bool
	}{
		"off by default":         {"", "../out/f", nil, true},
		"setting":                {on, "../out/f", nil, false},
		"flag beats setting":     {on, "../out/f", []string{"--sandbox", "off"}, true},
		"extra folder":           {on + "sandbox.writable: [~/missing, ~/out]", "../out/f", nil, true},
		"name with same start":   {on + "sandbox.writable: [~/ou]", "../out/f", nil, false},
		"cache that is missing":  {on, "../.cache/go-build/f", nil, true},
		"caches off":             {on + "sandbox.build_caches: false", "../.cache/go-build/f", nil, false},
		"own settings":           {on, "../.chrys/f", nil, false},
		"read-only":              {"sandbox.mode: read-only", "f", nil, false},
		"read-only has no extra": {"sandbox.writable: [~/out]", "../out/f", []string{"--sandbox", "read-only"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := e2e.SandboxWorld(t)
			w.Write("../out/keep", "")

			sandboxed(t, w, c.settings, c.flags, e2e.Bash("touch "+c.path+"1"), createFile(c.path+"2"))

			harness.Equal(t, "by a command", w.Exists(c.path+"1"), c.allowed)
			harness.Equal(t, "by a file tool", w.Exists(c.path+"2"), c.allowed)
		})
	}
}

func TestFileToolsFollowLinksToTheSandboxsEdge(t *testing.T) {
	w := e2e.SandboxWorld(t)
	harness.Must(t, os.Symlink(w.Write("../notes.txt", "mine\n"), w.Path("notes.txt")))

	results := sandboxed(t, w, "", e2e.InWorkspace(), e2e.ReadFile("notes.txt"), e2e.EditFile("notes.txt", "mine", "yours"), createFile("new/inside.txt"))

	harness.Contains(t, results[1], "The sandbox blocked the write")
	harness.Equal(t, "outside", w.Read("../notes.txt"), "mine\n")
	harness.Equal(t, "inside", w.Read("new/inside.txt"), "agent\n")
}

func TestAWritableFolderThatBecomesALinkWidensNothing(t *testing.T) {
	w := e2e.SandboxWorld(t)

	sandboxed(t, w, "sandbox.writable: [build]", e2e.InWorkspace(), e2e.Bash("ln -s .. build"), e2e.Bash("touch ../new.txt"))

	harness.Equal(t, "link", w.Exists("build"), true)
	harness.Equal(t, "new file", w.Exists("../new.txt"), false)
}

func TestNothingLeavesTheSandboxWithNobodyToAsk(t *testing.T) {
	w := e2e.SandboxWorld(t)

	results := sandboxed(t, w, "", e2e.InWorkspace(), fake.Call("bash", fake.Args{"command": "touch ../new.txt", "outside_sandbox": true}))

	harness.Contains(t, results[0], "cannot leave the sandbox")
	harness.Equal(t, "new file", w.Exists("../new.txt"), false)
}

func TestSkillScriptsAreSandboxedAndHooksAreNot(t *testing.T) {
	w := e2e.SandboxWorld(t)
	w.WriteConfig("skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\nRun it.\n")
	w.WriteConfig("skills/tidy/scripts/run.sh", "touch inside ../by-script\n")
	w.WriteConfig("hooks/hooks.yaml", "hooks:\n"+e2e.ShellHook("h", "before_turn", "touch ../by-hook", "execution: {mode: blocking}"))

	results := sandboxed(t, w, "", e2e.InWorkspace(), fake.Call("run_skill_script", fake.Args{"skill_name": "tidy", "script_name": "scripts/run.sh"}))

	harness.Contains(t, results[0], sandboxNote)
	harness.List(t, "written", []bool{w.Exists("inside"), w.Exists("../by-script"), w.Exists("../by-hook")}, true, false, true)
}

func TestAProjectCannotLoosenTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)
	w.Write(".chrys/settings.yaml", "sandbox: {mode: off, writable: [..], allow_network: true}\n")

	results := sandboxed(t, w, "sandbox.mode: workspace\nproject.config_enabled: true", nil, e2e.Bash("touch ../new.txt"))

	harness.Contains(t, results[0], "Permission denied", "the network is off")
}

func TestSandboxProtectsOurOwnSettingsInAWritablePlace(t *testing.T) {
	w := e2e.SandboxWorld(t)

	results := sandboxed(t, w, "", append(e2e.InWorkspace(), "-C", w.Home), e2e.Bash("echo x >> "+w.Config+"/settings.yaml"))

	harness.Contains(t, results[0], sandboxNote)
	harness.Equal(t, "settings", w.Read(w.Config+"/settings.yaml"), "model.profile.active: fake\n")
	harness.Contains(t, w.Run(e2e.Task("Go", "--sandbox", "on")...).Exits(2).Stderr, "read-only")
}

func TestFileToolsLeaveGitsAndOurSettingsAloneInTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)

	results := sandboxed(t, w, "", e2e.InWorkspace(), createFile(".git/hooks/pre-commit"), createFile(".chrys/settings.yaml"))

	for _, result := range results {
		harness.Contains(t, result, "The sandbox blocked the write")
	}
}
