//go:build unix

package cli

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func writeHome(w *harness.World, name, content string) string {
	return w.Write(filepath.Join(w.Home, name), content)
}

// contents is every file below some paths.
func contents(t *testing.T, paths ...string) map[string]string {
	files := map[string]string{}
	for _, top := range paths {
		harness.Must(t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			files[path] = string(content)
			return err
		}))
	}
	return files
}

func verdictOn(w *harness.World, command string) string {
	return strings.Fields(w.Run("approval", "explain", "--", command).OK().Stdout)[0]
}

const claudeSettings = `{
  // people do write these
  "model": "opus",
  "env": {"MY_TOKEN": "hush1"},
  "permissions": {
    "allow": ["Bash(npm run build:*)", "Bash(docker *)", "Bash(touch a)", "WebFetch(domain:example.com)",
      "Bash(curl -H 'Authorization: Bearer hush2' x)", "Bash(API_KEY=hush3 deploy)", "Edit"],
    "ask": ["Bash(docker push:*)"],
    "deny": ["Bash(git push:*)", "Read(./private/**)", "Edit(docs/**)"],
  },
  "hooks": {
    "PreToolUse": [{"matcher": "Bash", "hooks": [
      {"type": "command", "command": "if grep -q forbidden; then echo Not that >&2; exit 2; fi"},
      {"type": "prompt", "prompt": "Is it safe?"}]}],
    "Notification": [{"hooks": [{"type": "command", "command": "say hi"}]}]
  }
}`

const claudeState = `{"numStartups": 3, "mcpServers": {
  "db": {"type": "stdio", "command": "db-server", "args": ["--token", "hush4", "pg://me:hush5@db/x"],
    "env": {"DB": "hush6", "PORT": 5432}},
  "far": {"type": "http", "url": "https://mcp.example.com/mcp?k=hush7", "headers": {"X-Team": "hush8"}},
  "old": {"type": "sse", "url": "https://mcp.example.com/sse"}}}`

func TestImportShowsWithoutSecretsAndAddsNothingTheSecondTime(t *testing.T) {
	w := harness.New(t)
	sources := []string{
		writeHome(w, ".claude/settings.json", claudeSettings), writeHome(w, ".claude.json", claudeState),
	}
	w.WriteConfig("settings.yaml", "# mine\napproval:\n  deny_commands:\n    - shutdown # never\n")
	theirs, ours := contents(t, sources...), contents(t, w.Config)

	shown := w.Run("import", "claude").Exits(1)
	harness.Contains(t, shown.Stderr, "Nothing was imported", "--yes")
	harness.Contains(t, shown.Stdout, "git push", "private/**", "npm run build *", "at PreToolUse Bash: if grep",
		"DB=*** PORT=*** db-server --token ***", "Edit(docs/**)", "SSE", "Notification", "of type prompt", "env, model")
	harness.Contains(t, w.Run("import", "claude", "--dry-run").OK().Stdout, shown.Stdout)
	harness.Equal(t, "nothing is written unasked", maps.Equal(contents(t, w.Config), ours), true)
	checkup := w.Run("doctor", "--offline").Stdout
	harness.Contains(t, checkup, "icode import claude", "MCP servers", "Edit(docs/**)")

	done := w.Run("import", "claude", "--yes").OK()
	harness.Lacks(t, shown.Stdout+checkup+done.Stdout+done.Stderr, "hush")
	for command, want := range map[string]string{
		"git push origin": "deny", "shutdown": "deny", "cat private/a": "deny",
		"npm run build -- x": "allow", "touch a": "allow", "touch b": "ask", "docker push x": "ask",
	} {
		harness.Equal(t, command, verdictOn(w, command), want)
	}
	harness.Contains(t, w.Read(filepath.Join(w.Config, "settings.yaml")), "# mine", "# never")
	servers := filepath.Join(w.Config, "mcp.json")
	harness.Contains(t, w.Read(servers), `"DB": "hush6"`, `"PORT": "5432"`, "k=hush7")
	info, err := os.Stat(servers)
	harness.Must(t, err)
	harness.Equal(t, "mode", info.Mode().Perm(), 0o600)

	ours = contents(t, w.Config)
	harness.Contains(t, w.Run("import", "claude", "--yes").OK().Stdout, "nothing new")
	harness.Equal(t, "a second import changes nothing", maps.Equal(contents(t, w.Config), ours), true)
	harness.Equal(t, "the source is as it was", maps.Equal(contents(t, sources...), theirs), true)
	harness.Lacks(t, w.Run("doctor", "--offline").Stdout, "icode import claude")
}

func TestImportAsksAboutEachStep(t *testing.T) {
	w := harness.New(t)
	writeHome(w, ".claude/settings.json", `{"permissions": {"deny": ["Bash(git push:*)"], "allow": ["Bash(touch:*)"]}}`)
	terminal := w.OnTerminal(w.Command("import", "claude"), 120, 24)
	terminal.See("Import 1, the commands to deny? [y/N]")
	terminal.Type("y" + harness.Enter)
	terminal.See("Import 2")
	terminal.Type(harness.Enter)
	terminal.Wait().OK()
	harness.Equal(t, "taken", verdictOn(w, "git push"), "deny")
	harness.Equal(t, "left", verdictOn(w, "touch a"), "ask")
}

func TestAProjectsHooksAreImportedOnlyWithTrustAndStayInIt(t *testing.T) {
	w := harness.New(t)
	w.Write(".claude/guard.sh", "echo Guarded >&2; exit 2")
	w.Write(".claude/settings.json", `{"hooks": {"PreToolUse": [{"matcher": "Bash",
		"hooks": [{"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/.claude/guard.sh"}]}]}}`)
	w.Write("sub/note.txt", "x")
	resultIn := func(dir string) string {
		model := w.Model(fake.Chat, e2e.Bash("echo ran"), fake.Say("Done."))
		w.Run("run", "Go", "-a", "Code", "-C", dir).OK()
		return model.Requests()[1].Texts(fake.Tool)[0]
	}
	harness.Contains(t, w.Run("import", "claude", "-y").OK().Stdout, "nothing new", "not trusted")
	w.Run("trust").OK()
	harness.Contains(t, resultIn("."), "ran")

	w.Run("import", "claude", "-y").OK()
	harness.Contains(t, resultIn("sub"), "Guarded")
	harness.Contains(t, w.Run("plugins").OK().Stdout, "claude-hooks-", "Only in")
	harness.Contains(t, resultIn(t.TempDir()), "ran")
	w.Run("trust", "revoke").OK()
	harness.Contains(t, resultIn("."), "ran")
}

func TestAProjectsServersStayOutOfTheRepositoryAndOfOtherProjects(t *testing.T) {
	w := harness.New(t)
	writeHome(w, ".claude.json", `{"projects": {"`+w.Dir+`": {"mcpServers": {
		"shop": {"command": "./serve", "env": {"K": "hush"}}}}}}`)
	w.Run("trust").OK()
	w.Run("import", "claude", "-y").OK()
	harness.Contains(t, w.Run("mcp", "list").OK().Stdout, "shop")
	harness.Lacks(t, w.Run("mcp", "list", "-C", t.TempDir()).OK().Stdout, "shop")
	harness.Equal(t, "status", w.Git("status", "--short"), "")
	harness.Contains(t, w.Run("import", "claude").OK().Stdout, "nothing new")
}

func TestImportInstallsTheEnabledPluginsOfClaudeCode(t *testing.T) {
	w := harness.New(t)
	dir := filepath.Join(w.Home, ".claude/plugins/cache/market/kit/1.0")
	e2e.WriteSkill(w, filepath.Join(dir, "skills"), "tidy", "Tidies")
	writeHome(w, ".claude/settings.json", `{"enabledPlugins": {"kit@market": true, "off@market": false}}`)
	writeHome(w, ".claude/plugins/installed_plugins.json", `{"version": 2, "plugins": {
		"kit@market": [{"installPath": "`+dir+`"}], "off@market": [{"installPath": "`+dir+`"}]}}`)
	harness.Lacks(t, w.Run("import", "claude", "-y").OK().Stdout, "plugin off")
	harness.Contains(t, w.Run("skills").OK().Stdout, "tidy")
	harness.Contains(t, w.Run("import", "claude").OK().Stdout, "nothing new")
}

func TestImportFromCodex(t *testing.T) {
	w := harness.New(t)
	writeHome(w, ".codex/config.toml", "\ufeffmodel = 'x'\r\n"+`
[mcp_servers.far]
url = "https://mcp.example.com/mcp"
bearer_token_env_var = "FAR_TOKEN"
enabled_tools = ["read", "wipe"]
disabled_tools = ["wipe"]
[mcp_servers.wide]
command = "serve"
disabled_tools = ["wipe"]
`)
	writeHome(w, ".codex/rules/default.rules", "# mine\r"+`prefix_rule(pattern=["touch"], decision="allow")
prefix_rule(
    pattern = ["npm", ["publish", 'unpublish']], # both
    decision = "forbidden",
    justification = "ask (a human) = #1",
)
prefix_rule(pattern=["docker"])
prefix_rule(pattern=["docker", "push"], decision="prompt")
`)
	writeHome(w, ".codex/prompts/fix.md", "Fix $1 now")
	harness.Contains(t, w.Run("import", "codex", "-y").OK().Stdout, "wide: icode has no disabled_tools")
	for command, want := range map[string]string{"touch a": "allow", "npm unpublish": "deny", "docker push": "ask"} {
		harness.Equal(t, command, verdictOn(w, command), want)
	}
	servers := w.Read(filepath.Join(w.Config, "mcp.json"))
	harness.Contains(t, servers, "Bearer ${FAR_TOKEN}", `"read"`)
	harness.Lacks(t, servers, "wipe", "wide")
	harness.Equal(t, "copy", w.Read(filepath.Join(w.Config, "shortcuts/fix.md")), "Fix $1 now")
	harness.Contains(t, w.Run("import", "codex").OK().Stdout, "nothing new")
}

func TestImportFromOpencode(t *testing.T) {
	w := harness.New(t)
	w.Setenv("XDG_CONFIG_HOME", filepath.Join(w.Home, "conf"))
	writeHome(w, "conf/opencode/opencode.jsonc", `{ // mine
		"mcp": {"db": {"type": "local", "command": ["serve", "-v"],
			"environment": {"K": "{env:DB_KEY}"}, "enabled": false}},
		"permission": {"bash": {"*": "ask", "touch *": "allow", "rm *": "deny"}, "edit": "deny"},}`)
	writeHome(w, "conf/opencode/agent/scout.md", e2e.MarkdownAgent("description: Looks", "Look."))
	writeHome(w, "conf/opencode/AGENTS.md", "Theirs")
	w.WriteConfig("AGENTS.md", "Mine")
	harness.Contains(t, w.Run("import", "opencode", "-y").OK().Stdout,
		"the deny rule edit", "you have another AGENTS.md")
	harness.Equal(t, "touch", verdictOn(w, "touch a"), "allow")
	harness.Equal(t, "rm", verdictOn(w, "rm a"), "deny")
	harness.Contains(t, w.Read(filepath.Join(w.Config, "mcp.json")), `"${DB_KEY}"`, `"disabled": true`, `"-v"`)
	harness.Contains(t, w.Run("agents").OK().Stdout, "scout")
	harness.Equal(t, "instructions", w.Read(filepath.Join(w.Config, "AGENTS.md")), "Mine")
}

func TestABrokenFileStopsAnImport(t *testing.T) {
	w := harness.New(t)
	writeHome(w, ".claude.json", claudeState)
	for content, want := range map[string]string{
		"{\n\"env\": {\"K\": hush}}":        "settings.json:2: not valid JSON",
		`{"permissions": {"deny": "hush"}}`: "cannot be a JSON string",
	} {
		writeHome(w, ".claude/settings.json", content)
		stderr := w.Run("import", "claude", "-y").Exits(1).Stderr
		harness.Contains(t, stderr, want)
		harness.Lacks(t, stderr, "hush")
	}
	harness.Equal(t, "servers", w.Exists(filepath.Join(w.Config, "mcp.json")), false)
}

func TestDoctorNamesWhatIsFoundAndNotUsed(t *testing.T) {
	w := harness.New(t)
	beaten := writeHome(w, ".claude/commands/fix.md", "Theirs")
	w.WriteConfig("commands/fix.md", "---\nallowed-tools: Bash\n---\nOurs")
	broken := writeHome(w, ".claude/skills/odd/SKILL.md", "---\nnever closed")
	writeHome(w, ".claude/output-styles/terse.md", "x")
	writeHome(w, ".kiki/config.toml", "")
	harness.Contains(t, w.Run("doctor", "--offline").Stdout,
		beaten+" is not used", broken+" is not used", "ignores allowed-tools",
		"output-styles", "config.toml is not used")
	w.Run("config", "set", "other_agents.claude_enabled", "false").OK()
	harness.Contains(t, w.Run("doctor", "--offline").Stdout, ".claude is not read")
}
