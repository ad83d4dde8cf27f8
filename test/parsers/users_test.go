//go:build unix

package parsers

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/koanf"
	"icode/adapters/osfs"
	"icode/adapters/tui/action"
	"icode/adapters/yamldoc"
	"icode/app/approval"
	"icode/app/config"
	"icode/app/importer"
	"icode/app/mcp"
	"icode/app/pattern"
	"icode/app/prompt"
	policy "icode/domain/approval"
	"icode/domain/attempt"
	"icode/domain/commands"
	"icode/domain/goal"
	"icode/domain/hooks"
	"icode/domain/lsp"
	mcprules "icode/domain/mcp"
	"icode/domain/memory"
	"icode/domain/room"
	"icode/domain/settings"
	"icode/domain/workflow"
	"icode/domain/worktree"
	"icode/ports"
	"icode/test/harness"
)

// The text is a command's body, and then its argument.
func FuzzCommandFile(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		body, argument, _ := strings.Cut(text, "\x00")
		for _, shortcut := range []bool{false, true} {
			command := ports.PromptCommand{Body: body, Shortcut: shortcut, Arguments: []string{"name"}}
			expanded, err := commands.Expand(command, argument, commands.Session{})
			if err == nil && expanded.Runs() != commands.Parse(body).Runs() {
				t.Errorf("the argument %q changes whether %q runs a command", argument, body)
			}
		}
	}, "«$name $ARGUMENTS[1] ${CLAUDE_SKILL_DIR} » !`git log $1`\n```!\nls\n```\x00a 'b c'", "$2\x00«\"a b\" c »",
		"«$1 »\x00«a »", "«```!\n»")
}

// The words after a slash command, and a message with mentions.
func FuzzTypedWords(f *testing.F) {
	members := ports.Room{Members: []ports.RoomMember{{ID: "ada", Name: "Ada Two"}}}
	fuzz(f, func(_ testing.TB, text string) {
		_, _, _ = goal.Parse(text, ports.Goal{})
		_, _ = attempt.Parse(text)
		_, _, _ = worktree.ParseApply(text)
		_, _ = memory.ParseCursor(text)
		room.Mentions(members, text)
		mcprules.Mentions(text, []string{"docs"}, nil)
	}, "«--turns 3 »Go", "«-n 1 »'Go'", "«--check '»", "«@ada @docs:a »", "«skip »")
}

func FuzzWorkflowSource(f *testing.F) {
	fuzz(f, func(_ testing.TB, text string) {
		workflow.Imports(text)
		_, _, _ = workflow.ScriptBlock(text)
		if requirement, err := workflow.ParseRequirement(text); err == nil {
			requirement.Allows("3.12.1")
		}
	}, "# /// script\n«# a = 1\n»# ///\n«import a№, b as c\nfrom d import e\n»", "«>=3.9, »==3.«1.»*")
}

func FuzzListSetting(f *testing.F) {
	field, err := settings.Lookup(string(ports.WebSearchEndpoints))
	harness.Must(f, err)
	fuzz(f, func(t testing.TB, text string) {
		if value, ok := field.FromLines(text); ok {
			field.Lines(value)
		}
		servers, _ := lsp.Servers(strings.Split(text, "\n"))
		for _, server := range servers {
			harness.Equal(t, "a server has a program", len(server.Argv) > 0, true)
		}
	}, "«.e№ = \"a b\" --stdio\n»", "«*.{pem,key} »", ".c, .h = off\n.go = /bin/gopls")
}

func FuzzKeyBindings(f *testing.F) {
	table := action.Table{{Name: "new", Keys: []string{"ctrl+n"}}, {ID: "sidebar", Keys: []string{"f2", "esc"}}}
	fuzz(f, func(t testing.TB, text string) {
		if file, err := (yamldoc.YAML{}).Parse("keys.yaml", []byte(text)); err == nil {
			rebound, _ := table.Rebind(file)
			harness.Equal(t, "actions", len(rebound), len(table))
			rebound.KeyLabel("new")
		}
	}, "new: [«Ctrl+T, »f2]\nsidebar: none", "«k№: alt+shift+x\n»")
}

func FuzzHookPattern(f *testing.F) {
	fuzz(f, func(_ testing.TB, text string) {
		if matches, err := pattern.Compile(text); err == nil {
			matches("git push")
		}
		from := ports.PluginHook{Event: "PreToolUse", Command: "true", If: text}
		_, _ = hooks.FromPlugin(ports.ToolCatalog{}, ports.Plugin{}, from, pattern.Compile)
	}, `(?a)^git(?! status)\s{,3}\u0070\Z`, "Bash(«git **/ »:*)", "Bash(\xff)")
}

func save(t testing.TB, dir, name, text string) {
	path := filepath.Join(dir, name)
	harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	harness.Must(t, os.WriteFile(path, []byte(text), 0o600))
}

func FuzzInstructionImports(f *testing.F) {
	dir := f.TempDir()
	save(f, dir, "b.md", "More. @AGENTS.md")
	fuzz(f, func(t testing.TB, text string) {
		if strings.Contains(text, "/") { // only this folder is the test's
			return
		}
		save(t, dir, "AGENTS.md", text)
		files, machine := policy.Policy{Dir: dir}.Unasked(osfs.Files{}), prompt.Machine{Home: dir, UserHome: dir}
		prompt.LoadProject(context.Background(), files, machine, dir, ports.InstructionFiles{}, ports.MemoryPaths{})
	}, "«See @b.md, `@c` and @a\\ b#part.\n»", "«~~~\n```\n»")
}

// The text is the name of another agent's file, and then its content.
func FuzzAnotherAgentsSetup(f *testing.F) {
	agents := map[string]string{
		".claude/settings.json": "claude", ".claude.json": "claude", ".config/opencode/opencode.json": "opencode",
		".codex/config.toml": "codex", ".codex/rules/a.rules": "codex",
	}
	home, files := f.TempDir(), osfs.Files{}
	own, getenv := filepath.Join(home, ".chrys"), func(string) string { return "" }
	fuzz(f, func(t testing.TB, text string) {
		name, text, _ := strings.Cut(text, " ")
		if agents[name] == "" {
			return
		}
		save(t, home, name, text)
		defer os.Remove(filepath.Join(home, name))
		cfg := config.New(config.Deps{
			Home: own, UserHome: home, Dir: home, Getenv: getenv, Files: files, YAML: yamldoc.YAML{}, Store: koanf.Store{},
		})
		sources := mcp.Sources{Files: files, Home: own, Trusts: cfg.Trusts, Places: cfg.Places, Getenv: getenv}
		_, _ = importer.Importer{
			Config: cfg, Servers: mcp.Manager{Sources: sources},
			Approval: approval.Deps{Saved: approval.Store{Home: own, Files: files}},
		}.Plan(context.Background(), agents[name])
	}, `.claude/settings.json {"permissions":{"allow":[«"Bash(a№:*)",»"WebFetch(domain:a.b)"],"deny":[«"Bash(d№ * x)",»]}}`,
		`.claude/settings.json {"hooks":{"PreToolUse":[«{"matcher":"Bash","hooks":[{"type":"command","command":"c№"}]},»]}}`,
		`.claude.json {"mcpServers":{«"s№":{"command":"a","env":{"A":1}},»"z":{"url":"https://a.b"}}}`,
		`.config/opencode/opencode.json {"mcp":{"a":{"command":["{env:A}"]}},"permission":{"bash":{«"a№ *":"deny",»}}}`,
		".codex/config.toml «[mcp_servers.s№]\nurl = 'https://a.b'\nbearer_token_env_var = 'A'\n»",
		`.codex/rules/a.rules «prefix_rule(pattern = ["a№", ["b", "c"]], decision = "allow") # d`+"\n»",
		`.codex/rules/a.rules prefix_rule(pattern = [«"a",»])`)
}
