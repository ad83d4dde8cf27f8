package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/sandbox"
	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const sandboxNote = "[The sandbox may have caused this"

// sandboxWorld has a temporary folder of its own, so that its home is outside the sandbox.
func sandboxWorld(t *testing.T) *harness.World {
	w := harness.New(t)
	if _, err := (sandbox.Sandbox{}).Confine(ports.Limits{}); err != nil {
		t.Skip(err)
	}
	w.Setenv("TMPDIR", filepath.Dir(w.Write("../tmp/keep", "")))
	return w
}

// sandboxed runs calls, one to a reply, and returns their results.
func sandboxed(t *testing.T, w *harness.World, settings string, flags []string, calls ...fake.Step) []string {
	t.Helper()
	model := w.Model(fake.Chat, append(calls, fake.Say("Done."))...)
	w.WriteConfig("settings.yaml", "model.profile.active: fake\n"+settings)
	w.Run(task("Go", flags...)...).OK()
	return toolResults(t, model, len(calls))
}

func inWorkspace() []string { return []string{"--sandbox", "workspace"} }

func createFile(path string) fake.Step {
	return fake.Call("write_file", fake.Args{"path": path, "content": "agent\n"})
}

func TestSandboxedCommandsWriteOnlyInside(t *testing.T) {
	w := sandboxWorld(t)
	w.Write("../notes.txt", "mine\n")
	harness.Must(t, os.Symlink(w.Home, w.Path("link")))

	results := sandboxed(t, w, "", inWorkspace(),
		bash(`mkdir -p a b && echo in >a/f && mv a/f b/f && echo x >"$(mktemp)" && cat ../notes.txt 2>/dev/null >/dev/stdout`),
		bash("echo x > ../new.txt"), bash("sh -c ': > ../notes.txt'"), bash("rm ../notes.txt"), bash("touch link/new.txt"),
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
			w := sandboxWorld(t)
			tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			harness.Must(t, err)
			defer tcp.Close()
			udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
			harness.Must(t, err)
			defer udp.Close()
			send := func(to net.Addr) fake.Step {
				return bash(fmt.Sprintf("echo hi >/dev/%s/%s && echo sent", to.Network(), strings.Replace(to.String(), ":", "/", 1)))
			}

			for _, result := range sandboxed(t, w, settings, inWorkspace(), send(tcp.Addr()), send(udp.LocalAddr())) {
				harness.Contains(t, result, want)
			}
		})
	}
}

func TestGoTestWorksInTheSandbox(t *testing.T) {
	w := sandboxWorld(t)
	warm, err := exec.Command("go", "env", "GOCACHE").Output()
	harness.Must(t, err)
	w.Setenv("GOCACHE", strings.TrimSpace(string(warm)))
	w.Write("go.mod", "module calc\n\ngo 1.22\n")
	w.Write("calc_test.go", "package calc\n\nimport \"testing\"\n\nfunc TestTemp(t *testing.T) { t.TempDir() }\n")

	harness.Contains(t, sandboxed(t, w, "", inWorkspace(), bash("go test -vet=off ./..."))[0], "ok  \tcalc", "[exit_code: 0]")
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
			w := sandboxWorld(t)
			w.Write("../out/keep", "")

			sandboxed(t, w, c.settings, c.flags, bash("touch "+c.path+"1"), createFile(c.path+"2"))

			harness.Equal(t, "by a command", w.Exists(c.path+"1"), c.allowed)
			harness.Equal(t, "by a file tool", w.Exists(c.path+"2"), c.allowed)
		})
	}
}

func TestFileToolsFollowLinksToTheSandboxsEdge(t *testing.T) {
	w := sandboxWorld(t)
	harness.Must(t, os.Symlink(w.Write("../notes.txt", "mine\n"), w.Path("notes.txt")))

	results := sandboxed(t, w, "", inWorkspace(), readFile("notes.txt"), editFile("notes.txt", "mine", "yours"), createFile("new/inside.txt"))

	harness.Contains(t, results[1], "The sandbox blocked the write")
	harness.Equal(t, "outside", w.Read("../notes.txt"), "mine\n")
	harness.Equal(t, "inside", w.Read("new/inside.txt"), "agent\n")
}

func TestAWritableFolderThatBecomesALinkWidensNothing(t *testing.T) {
	w := sandboxWorld(t)

	sandboxed(t, w, "sandbox.writable: [build]", inWorkspace(), bash("ln -s .. build"), bash("touch ../new.txt"))

	harness.Equal(t, "link", w.Exists("build"), true)
	harness.Equal(t, "new file", w.Exists("../new.txt"), false)
}

func TestNothingLeavesTheSandboxWithNobodyToAsk(t *testing.T) {
	w := sandboxWorld(t)

	results := sandboxed(t, w, "", inWorkspace(), fake.Call("bash", fake.Args{"command": "touch ../new.txt", "outside_sandbox": true}))

	harness.Contains(t, results[0], "cannot leave the sandbox")
	harness.Equal(t, "new file", w.Exists("../new.txt"), false)
}

func TestSkillScriptsAreSandboxedAndHooksAreNot(t *testing.T) {
	w := sandboxWorld(t)
	w.WriteConfig("skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\nRun it.\n")
	w.WriteConfig("skills/tidy/scripts/run.sh", "touch inside ../by-script\n")
	w.WriteConfig("hooks/hooks.yaml", "hooks:\n"+shellHook("h", "before_turn", "touch ../by-hook", "execution: {mode: blocking}"))

	results := sandboxed(t, w, "", inWorkspace(), fake.Call("run_skill_script", fake.Args{"skill_name": "tidy", "script_name": "scripts/run.sh"}))

	harness.Contains(t, results[0], sandboxNote)
	harness.List(t, "written", []bool{w.Exists("inside"), w.Exists("../by-script"), w.Exists("../by-hook")}, true, false, true)
}

func TestAProjectCannotLoosenTheSandbox(t *testing.T) {
	w := sandboxWorld(t)
	w.Write(".chrys/settings.yaml", "sandbox: {mode: off, writable: [..], allow_network: true}\n")

	results := sandboxed(t, w, "sandbox.mode: workspace\nproject.config_enabled: true", nil, bash("touch ../new.txt"))

	harness.Contains(t, results[0], "Permission denied", "the network is off")
}

func TestSandboxProtectsOurOwnSettingsInAWritablePlace(t *testing.T) {
	w := sandboxWorld(t)

	results := sandboxed(t, w, "", append(inWorkspace(), "-C", w.Home), bash("echo x >> "+w.Config+"/settings.yaml"))

	harness.Contains(t, results[0], sandboxNote)
	harness.Equal(t, "settings", w.Read(w.Config+"/settings.yaml"), "model.profile.active: fake\n")
	harness.Contains(t, w.Run(task("Go", "--sandbox", "on")...).Exits(2).Stderr, "read-only")
}

func TestFileToolsLeaveGitsAndOurSettingsAloneInTheSandbox(t *testing.T) {
	w := sandboxWorld(t)

	results := sandboxed(t, w, "", inWorkspace(), createFile(".git/hooks/pre-commit"), createFile(".chrys/settings.yaml"))

	for _, result := range results {
		harness.Contains(t, result, "The sandbox blocked the write")
	}
}

func TestTheChatAsksOnlyToLeaveTheSandboxAndTellsTheHooks(t *testing.T) {
	w := sandboxWorld(t)
	userHooks(w, logHooks("approval_requested approval_resolved"))
	w.Model(fake.Chat, bash("touch inside ../new.txt"), fake.Call("bash", fake.Args{"command": "touch ../new.txt", "outside_sandbox": true}), fake.Say("Finished."))

	chat := w.Chat(inWorkspace()...)
	chat.See("fake")
	chat.Type("Go", harness.Enter)
	chat.See("asks to run outside the sandbox")
	harness.List(t, "written", []bool{w.Exists("inside"), w.Exists("../new.txt")}, true, false)
	chat.See("Decline")
	chat.Until("the command outside", func() bool { // a new question ignores the first clicks
		chat.ClickIfShown("Allow")
		return w.Exists("../new.txt")
	})
	chat.See("Finished.")

	lines, events := payloads(t, w)
	harness.List(t, "events", events, "approval_requested", "approval_resolved")
	harness.Contains(t, lines[1], `"approved":true`, `"outside_sandbox":true`)
}

func TestAHookBlocksAMessageSentDuringATurn(t *testing.T) {
	w := harness.New(t)
	userHooks(w, shellHook("late", "user_prompt_submit", `! grep -q '"injected":true' "$CHRYS_HOOK_PAYLOAD_FILE"`, "execution: {mode: blocking, on_error: block}"))
	release := make(chan struct{})
	model := w.Model(fake.Chat, fake.Reply(fake.Say("Looking. "), fake.Stall(release), bash("true")), fake.Say("Finished."))

	chat := w.Chat()
	chat.See("fake")
	chat.Type("Go", harness.Enter)
	chat.See("Looking.")
	chat.Type("hunter2", harness.Enter)
	chat.See("Queued")
	close(release)
	chat.See("blocked the message", "Finished.")

	harness.Lacks(t, string(lastRequest(model).Body), "hunter2")
}
