package config_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"icode/adapters/clock"
	"icode/app/config"
	"icode/ports"
)

const trustAll = "project: {agents_enabled: true}\nextra_agent_dirs: [~/extra]\n"

func agentText(fields, body string) string { return "---\n" + fields + "\n---\n" + body + "\n" }

func promptOf(cfg *config.Config, name string) string {
	agent, err := cfg.Agent(name)
	if err != nil {
		return err.Error()
	}
	return agent.Instructions
}

func wantPrompt(t *testing.T, cfg *config.Config, name, want string) {
	t.Helper()
	if got := promptOf(cfg, name); !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestOfTwoAgentsWithOneNameTheMoreSpecificScopeWins(t *testing.T) {
	places := []string{"given", "project/.chrys/agents", "project/.kiki/agents", "project/.agents/agents/deep/er", "extra",
		".chrys/agents", ".kiki/agents", ".agents/agents", ".chrys/agents/builtin"}
	for i, strongest := range places {
		files := strs{".chrys/settings.yaml": trustAll}
		for _, place := range places[i:] {
			files[place+"/a.md"] = agentText("description: A", "<"+place+">")
		}
		deps := home(t, files, nil)
		if i == 0 {
			deps.AgentFile = filepath.Join(deps.UserHome, "given", "a.md")
		}
		cfg := config.New(deps)
		wantPrompt(t, cfg, "a", "<"+strongest+">")
		wantWarning(t, cfg, "")
	}
}

func TestAProjectsAgentsAreAtTheRepositoryRootAndNeedTrust(t *testing.T) {
	deps := home(t, strs{"project/.git/HEAD": "", "project/sub/x": "", "project/.kiki/agents/agent.md": agentText("", "Theirs")}, nil)
	root := deps
	deps.Dir = filepath.Join(deps.Dir, "sub")
	if cfg := config.New(deps); promptOf(cfg, "Code") == "Theirs" {
		t.Error("an untrusted agent replaced the built-in")
	} else {
		wantWarning(t, cfg, "icode trust")
	}
	_, err := grant(t, root)
	must(t, err)
	wantPrompt(t, config.New(deps), "Code", "Theirs")
}

func TestOldCopiesOfRetiredBuiltInsStillLoad(t *testing.T) {
	cfg := config.New(home(t, strs{".kiki/agents/builtin/coder.md": agentText("", "Old coder")}, nil))
	if agent, err := cfg.Agent("coder"); err != nil || agent.Source != ports.SourceCopy {
		t.Errorf("got %+v, %v", agent, err)
	}
}

func TestACollectionLoadsWithItsReadmeAndWithoutItsBrokenFiles(t *testing.T) {
	cfg := config.New(home(t, strs{
		".chrys/agents/README.md":         "# Agents",
		".chrys/agents/CATALOG.md":        "# All",
		".chrys/agents/web/web_readme.md": "# Web",
		".chrys/agents/.git/x.md":         "---",
		".chrys/agents/web/dotnet-4.8.MD": "\ufeff\r\n---\r\ndescription: Use when: always\r\ncolor: red\r\n---\r\nGood\r\n",
		".chrys/agents/web/bad.md":        agentText("color: red\nmain: perhaps", "Bad"),
	}, nil))
	wantPrompt(t, cfg, "dotnet-4.8", "Good")
	wantWarning(t, cfg, "bad.md:3: main is")
}

func TestManyFilesOfOneNameGiveOneWarning(t *testing.T) {
	files := strs{}
	for _, folder := range []string{"x", "y", "z"} {
		files[".chrys/agents/"+folder+"/a.md"] = agentText("", folder)
	}
	cfg := config.New(home(t, files, nil))
	wantPrompt(t, cfg, "a", "x")
	wantWarning(t, cfg, "shows 1 more")
}

func TestFoldersTooDeepAndCyclesOfLinksEndTheSearch(t *testing.T) {
	deps := home(t, strs{".chrys/agents/a.md": agentText("", "Near"), ".chrys/agents/" + strings.Repeat("d/", 9) + "far.md": agentText("", "Far")}, nil)
	if err := os.Symlink(".", filepath.Join(deps.Home, "agents", "loop")); err != nil {
		t.Skip(err)
	}
	cfg := config.New(deps)
	wantPrompt(t, cfg, "a", "Near")
	wantPrompt(t, cfg, "far", "not found")
	wantWarning(t, cfg, "8 folders deep")
}

func TestSystemFileChangesOnlyWhatItSetsInTheDefaultAgent(t *testing.T) {
	for content, want := range map[string]string{
		"":                           "User [Read] []",
		"Mine":                       "Mine [Read] []",
		agentText("tools: Grep", ""): "User [Grep] []",
		agentText("tools: Grep\nsubagents: explore", "Mine"): "Mine [Grep] [explore]",
	} {
		agent, err := config.New(home(t, strs{".chrys/SYSTEM.md": content, ".chrys/agents/agent.md": agentText("tools: Read", "User")}, nil)).Agent("")
		if got := fmt.Sprint(agent.Instructions, " ", agent.Tools.Allow, agent.Delegation.Allowed); err != nil || got != want {
			t.Errorf("%q: got %s, %v", content, got, err)
		}
	}
}

func TestSystemFileLosesToAProjectsDefaultAgent(t *testing.T) {
	wantPrompt(t, config.New(home(t, strs{
		".chrys/settings.yaml": trustAll, ".chrys/SYSTEM.md": "Mine", "project/.kiki/agents/agent.md": agentText("", "Theirs"),
	}, nil)), "", "Theirs")
}

func TestAnotherProgramsModelNameNeverPicksAProviderThatIsNotSetUp(t *testing.T) {
	cfg := config.New(home(t, strs{".chrys/agents/a.md": agentText("model: anthropic/claude-opus-5", "A")}, nil))
	agent, err := cfg.Agent("a")
	if err != nil || agent.Pin != (ports.ModelPin{Inherit: true}) {
		t.Errorf("got %+v, %v", agent.Pin, err)
	}
	wantOne(t, agent.Warnings, "no model profile matches")
}

type noWatcher struct{}

func (noWatcher) Add(string) error { return nil }
func (noWatcher) Remove(string)    {}

func TestABrokenEditKeepsTheLastGoodVersionUntilTheFileIsDeleted(t *testing.T) {
	for file, name := range map[string]string{"agents/a.md": "a", "SYSTEM.md": "Code"} {
		deps := home(t, strs{".chrys/" + file: agentText("", "First")}, nil)
		deps.Reloader = &config.Reloader{Watcher: noWatcher{}, Clock: clock.System{}}
		cfg, path := config.New(deps), filepath.Join(deps.Home, file)
		edit := func(content string) {
			must(t, os.WriteFile(path, []byte(content), 0o644))
			deps.Reloader.Changed()
		}
		wantPrompt(t, cfg, name, "First")
		edit(agentText("", "Second"))
		wantPrompt(t, cfg, name, "Second")
		edit("---\ntools: Read\nThird")
		wantPrompt(t, cfg, name, "Second")
		wantWarning(t, cfg, "last good version")
		wantPrompt(t, config.New(deps), name, "Second")
		must(t, os.Remove(path))
		if deps.Reloader.Changed(); promptOf(cfg, name) == "Second" {
			t.Errorf("%s outlived its file", name)
		}
	}
}

type countedFiles struct {
	ports.Files
	opened *atomic.Int32
}

func (f countedFiles) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	if filepath.Base(path) == "a.md" {
		f.opened.Add(1)
	}
	return f.Files.Open(ctx, path)
}

func TestALongLivedProcessReadsAnAgentAgainOnlyWhenItMayHaveChanged(t *testing.T) {
	deps, opened := home(t, strs{".chrys/agents/a.md": ""}, nil), new(atomic.Int32)
	deps.Reloader, deps.Files = &config.Reloader{Watcher: noWatcher{}, Clock: clock.System{}}, countedFiles{deps.Files, opened}
	write := func(body string, at time.Time) {
		path := filepath.Join(deps.Home, "agents", "a.md")
		must(t, os.WriteFile(path, []byte(agentText("", body)), 0o644))
		must(t, os.Chtimes(path, at, at))
		wantPrompt(t, config.New(deps), "a", body)
	}
	past, soon := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	write("One", past)
	if wantPrompt(t, config.New(deps), "a", "One"); opened.Load() != 1 {
		t.Errorf("read %d times", opened.Load())
	}
	write("Two", past.Add(time.Second))
	deps.Reloader.Changed()
	write("Six", past.Add(time.Second))
	write("Ten", soon)
	write("New", soon)
}

func BenchmarkLoad400Agents(b *testing.B) {
	files := strs{}
	for i := range 400 {
		fields := fmt.Sprintf("name: expert-%d\ndescription: %s\ntools: Read, Grep, Glob, Bash\nmodel: sonnet\ncolor: blue", i, strings.Repeat("Knows one field well. ", 12))
		files[fmt.Sprintf(".chrys/agents/group-%d/expert-%d.md", i%20, i)] = agentText(fields, strings.Repeat("A line of advice for the expert.\n", 200))
	}
	deps := home(b, files, nil)
	b.ReportAllocs()
	for b.Loop() {
		if agents := config.New(deps).Agents(); len(agents) != 401 {
			b.Fatalf("%d agents", len(agents))
		}
	}
}
