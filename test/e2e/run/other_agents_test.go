//go:build unix

package run

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// firstRequestOf runs a prompt, and gives all that the model read and what icode warned of.
func firstRequestOf(w *harness.World, prompt string, flags ...string) (read, warned string) {
	model := w.Model(fake.Chat, fake.Say("Done."))
	run := w.Run(append([]string{"run", prompt, "-a", "Code"}, flags...)...).OK()
	return string(model.Requests()[0].Body), run.Stderr
}

func writeClaudeFolder(w *harness.World, dir, label string) {
	w.Write(filepath.Join(dir, "CLAUDE.md"), label+"-instructions")
	w.Write(filepath.Join(dir, "agents", label+".md"), e2e.MarkdownAgent("description: "+label+"-agent", "Work."))
	w.Write(filepath.Join(dir, "skills", label, "SKILL.md"), "---\nname: A Title\ndescription: "+label+"-skill\n---\nx")
	w.Write(filepath.Join(dir, "commands/git", label+".md"), "---\nname: A Title\n---\n"+label+"-command")
}

func TestClaudeCodesFoldersAreReadUnderTrustAndTheSetting(t *testing.T) {
	w := harness.New(t)
	writeClaudeFolder(w, filepath.Join(w.Home, ".claude"), "home")
	writeClaudeFolder(w, ".claude", "repo")

	read, warned := firstRequestOf(w, "/git:home")
	harness.Contains(t, read, "home-instructions", "home-agent", "home-skill", "home-command")
	harness.Lacks(t, read, "repo-instructions", "repo-agent", "repo-skill")
	harness.Equal(t, "notices", strings.Count(warned, "icode trust"), 1)

	w.Run("trust").OK()
	read, warned = firstRequestOf(w, "/git:repo")
	harness.Contains(t, read, "repo-instructions", "repo-agent", "repo-skill", "repo-command")
	harness.Lacks(t, warned, "icode trust")

	w.Run("trust", "revoke").OK()
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.Run("config", "set", "other_agents.claude_enabled", "false").OK()
	harness.Lacks(t, w.Run("run", "/git:home x", "-a", "Code").OK().Stderr, "icode trust")
	harness.Lacks(t, string(model.Requests()[0].Body), "home-instructions", "home-agent", "home-skill", "home-command")
}

func TestOurOwnFilesBeatThoseOfClaudeCode(t *testing.T) {
	w := harness.New(t)
	w.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(w.Home, "moved"))
	writeClaudeFolder(w, filepath.Join(w.Home, "moved"), "home")
	w.WriteConfig("AGENTS.md", "own-instructions")
	w.WriteConfig("agents/home.md", e2e.MarkdownAgent("description: own-agent", "Work."))
	w.WriteConfig("commands/git/home.md", "own-command")
	e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "home", "own-skill")

	read, _ := firstRequestOf(w, "/git:home")
	harness.Contains(t, read, "own-agent", "own-command", "own-skill", "home-instructions")
	harness.Lacks(t, read, "home-agent", "home-command", "home-skill")
	harness.Equal(t, "ours is last",
		strings.Index(read, "own-instructions") > strings.Index(read, "home-instructions"), true)
}

func TestOtherAgentsFilesCannotLeadToASecret(t *testing.T) {
	w := harness.New(t)
	secret := w.Write(filepath.Join(w.Home, ".ssh/notes"), "---\ndescription: hush\n---\nhush")
	for _, name := range []string{
		".claude/CLAUDE.md", ".claude/agents/a.md", ".claude/commands/a.md", ".kiki/AGENTS.md", ".chrys/shortcuts/a.md",
	} {
		link := filepath.Join(w.Home, name)
		harness.Must(t, os.MkdirAll(filepath.Dir(link), 0o700))
		harness.Must(t, os.Symlink(secret, link))
	}
	read, warned := firstRequestOf(w, "/a")
	harness.Lacks(t, read, "hush")
	harness.Contains(t, warned, "CLAUDE.md", "agents/a.md", "commands/a.md")
}

func TestKikisHomeIsRead(t *testing.T) {
	w := harness.New(t)
	home := filepath.Join(w.Home, "elsewhere")
	w.Setenv("KIKI_HOME", home)
	w.Write(filepath.Join(home, "SYSTEM.md"), "kiki-prompt")
	w.Write(filepath.Join(home, "agents/scout.md"), e2e.MarkdownAgent("description: kiki-agent", "Look."))
	w.Write(filepath.Join(home, "skills/tidy.md"), "kiki-skill")
	w.Write(filepath.Join(home, "commands/go.md"), "kiki-command")
	read, _ := firstRequestOf(w, "/go")
	harness.Contains(t, read, "kiki-prompt", "kiki-agent", "kiki-skill", "kiki-command")

	w.WriteConfig("SYSTEM.md", "own-prompt")
	read, _ = firstRequestOf(w, "Go")
	harness.Contains(t, read, "own-prompt")
	harness.Lacks(t, read, "kiki-prompt")
}

func TestABuiltInIsReplacedOnlyByItsExactNameOrAnAlias(t *testing.T) {
	w := harness.New(t)
	for _, name := range []string{"qa", "code", "general-purpose"} {
		w.Write(filepath.Join(w.Home, ".claude/agents", name+".md"),
			e2e.MarkdownAgent("description: d", "published-"+name))
	}
	show := func(agent string) string { return w.Run("agents", "show", agent).OK().Stdout }
	w.Model(fake.Chat)
	harness.Lacks(t, show("QA")+show("Code")+show("agent"), "published")
	harness.Contains(t, show("qa"), "published-qa")
	harness.Contains(t, show("General"), "published-general-purpose")
	harness.Contains(t, w.Run("agents", "check").OK().Stdout, "write name: QA")
	_, warned := firstRequestOf(w, "Go")
	harness.Contains(t, warned, "write name: Code")
}

func TestAShortcutIsACommandThatCountsFromOne(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("shortcuts/git/note.md", "Note on $1: $2.")
	for _, name := range []string{"/git/note", "/git:note"} {
		read, _ := firstRequestOf(w, name+" main looks very good")
		harness.Contains(t, read, "Note on main: looks very good.")
	}
}

func TestACommandsShellCommandsPassTheGate(t *testing.T) {
	w := harness.New(t)
	w.Write("note.txt", "lemons\n")
	w.WriteConfig("commands/look.md", "It says !`cat $0`, and !`ls absent`")
	w.WriteConfig("commands/make.md", "!`touch made`")
	read, _ := firstRequestOf(w, "/look note.txt", "--approval", "manual")
	harness.Contains(t, read, "It says lemons, and ", "absent", "[exit_code: ")

	w.Model(fake.Chat)
	for _, mode := range []string{"manual", "plan"} {
		harness.Contains(t, w.Run("run", "/make", "-a", "Code", "--approval", mode).Exits(1).Stderr,
			"/make was not sent")
	}
	harness.Contains(t, w.Run("run", "/make", "--agent-file",
		w.Write("Code.md", e2e.MarkdownAgent("tools: Read", "Read."))).Exits(1).Stderr, "has no shell")
	harness.Contains(t, w.Run("run", "/look a;touch${IFS}made", "-a", "Code").Exits(1).Stderr,
		"goes into a shell command")
	w.Run("config", "set", "approval.deny_commands", "touch").OK()
	harness.Contains(t, w.Run("run", "/make", "-a", "Code").Exits(1).Stderr, "did not run")
	harness.Equal(t, "made", w.Exists("made"), false)
}

func TestACommandsAgentAndModelTakeOnlyItsTurn(t *testing.T) {
	w := harness.New(t)
	usual := w.Model(fake.Chat, fake.Say("One."), fake.Say("Three."), fake.Say("Four."))
	small := w.Serve(fake.Say("Two."))
	w.Profile("small", small.URL, fake.Chat, "model_id: claude-haiku-5")
	w.WriteConfig("commands/scan.md", "---\nagent: Explore\nmodel: haiku\n---\nScan it")
	w.WriteConfig("commands/far.md", "---\nmodel: opus\n---\nFar")
	w.WriteConfig("commands/lost.md", "---\nagent: nobody\n---\nLost")
	editor := w.ACP(nil)
	session := editor.NewSession()
	for _, text := range []string{"First", "/scan", "Third"} {
		harness.Equal(t, text, editor.Prompt(session, text), "end_turn")
	}
	guest, before, after := small.Requests()[0], usual.Requests()[0], usual.Requests()[1]
	harness.Equal(t, "the guest can write", slices.Contains(guest.Tools, "write_file"), false)
	harness.Contains(t, string(guest.Body), "First", "Scan it")
	harness.Equal(t, "system prompt", after.System, before.System)
	harness.List(t, "tools", after.Tools, before.Tools...)
	harness.Contains(t, string(after.Body), "Two.")

	harness.Contains(t, w.Run("run", "/far", "-a", "Code").OK().Stderr, `no model profile matches "opus"`)
	harness.Contains(t, w.Run("run", "/lost", "-a", "Code").Exits(1).Stderr, "lost.md: its agent cannot be used")
}

func TestAPluginIsKnownByTheNamesThatClaudeCodeGivesItsParts(t *testing.T) {
	w := harness.New(t)
	w.Write("My Kit/skills/plan/SKILL.md",
		"---\ndescription: d\n---\nkit-plan ${CLAUDE_SKILL_DIR}/x ${CLAUDE_PLUGIN_DATA}")
	w.Write("My Kit/skills/ship/SKILL.md", "---\ndescription: kit-ship\ndisable-model-invocation: true\n---\nShipping")
	w.Write("My Kit/agents/explore.md", e2e.MarkdownAgent("description: d", "kit-explore"))
	w.Write("My Kit/agents/judge.md", e2e.MarkdownAgent("description: d", "kit-judge"))
	w.Write("My Kit/bin/tool", "")
	harness.Contains(t, w.Run("plugins", "add", "My Kit", "-y").OK().Stdout,
		"Added my-kit", "On the PATH")
	e2e.WriteSkill(w, filepath.Join(w.Config, "skills"), "plan", "Mine")
	load := func(name string) fake.Step { return fake.Call("load_skill", fake.Args{"skill_name": name}) }
	results := e2e.SkillResults(w, "Code", load("my-kit:plan"), load("plan"), load("ship"))
	harness.Contains(t, results[0], "kit-plan", "skills/plan/x", filepath.Join(w.Config, "plugins-data", "my-kit"))
	harness.Lacks(t, results[1], "kit-plan")
	harness.Contains(t, results[2], "only the user can start")

	model := w.Model(fake.Chat, fake.Call("Skill", fake.Args{"skill": "my-kit:ship"}), fake.Say("Done."))
	w.Run("run", "/my-kit:ship", "-a", "Code").OK()
	harness.Lacks(t, string(model.Requests()[0].Body), "kit-ship")
	harness.Contains(t, model.Requests()[1].Texts(fake.Tool)[0], "Shipping")
	harness.Contains(t, w.Run("agents", "show", "my-kit:explore").OK().Stdout, "kit-explore")
	harness.Contains(t, w.Run("agents", "show", "my-kit:judge").OK().Stdout, "kit-judge")
	harness.Lacks(t, w.Run("agents", "show", "explore").OK().Stdout, "kit-explore")
}

func TestAPluginWithTwoManifestsGreetsOnceAndKnowsAResume(t *testing.T) {
	w := harness.New(t)
	w.Write("kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	w.Write("kit/kimi.plugin.json", `{"name": "kit", "systemPrompt": "greeting"}`)
	w.Write("kit/hooks/hooks.json", `{"hooks": {"SessionStart": [
		{"matcher": "startup", "hooks": [{"command": "echo greeting"}]},
		{"matcher": "resume", "hooks": [{"command": "grep -o resume | sed s/$/d-now/"}]}]}}`)
	w.Run("plugins", "add", "kit", "-y").OK()
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	id := w.Run("run", "Go", "-a", "Code", "--json").OK().Answer().SessionID
	w.Run("run", "Go", "-a", "Code", "-s", id).OK()
	harness.Equal(t, "greetings", strings.Count(string(model.Requests()[0].Body), "greeting"), 1)
	harness.Contains(t, string(model.Requests()[1].Body), "resumed-now")
}

func TestFilesThatICodeLoadsLoadHere(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/Old.yaml", `name: Old
metadata: {author: me}
tools:
  custom: []
  mcp: [{name: slow, command: serve, enabled: false, request_timeout: 90}]
sub_agents:
  agents: [{profile: Explore, tool_name: my-scout, max_concurrency: 0}]
`)
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 128000.0")
	w.Run("config", "set", "ui.theme", "textual-light").OK()
	warned := w.Run("run", "Go", "-a", "Old").OK().Stderr
	harness.Contains(t, warned, "max_concurrency is 0")
	harness.Lacks(t, warned, "unknown key")
	harness.Equal(t, "the shortcut is offered", slices.Contains(model.Requests()[0].Tools, "my-scout"), true)
}
