package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/app/config"
	"icode/app/profiles"
	"icode/ports"
)

const docsYAML, docsMarkdown = ".chrys/agents/Docs.yaml", ".chrys/agents/Docs.md"

func agentsOf(deps config.Deps) profiles.Agents {
	return profiles.Agents{Config: func() *config.Config { return config.New(deps) }, Private: osfs.ConfigWriter{}}
}

// draftOf changes one text of an agent.
func draftOf(t *testing.T, agents profiles.Agents, name, key, text string) ports.AgentDraft {
	t.Helper()
	document, err := agents.Read(name)
	must(t, err)
	return ports.AgentDraft{From: name, Before: document, After: document.With(key, ports.TextNode(text))}
}

func wantContent(t *testing.T, deps config.Deps, name, want string) {
	t.Helper()
	if got := content(t, deps, name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func TestAMarkdownAgentChangesOnlyWhereItIsEdited(t *testing.T) {
	for name, c := range map[string]struct{ file, key, before, after string }{
		"a key":            {docsMarkdown, "description", "---\n# mine\ndescription: Old # why\nodd: 1\n---\n\nBody  \n\n", "---\n# mine\ndescription: New # why\nodd: 1\n---\n\nBody  \n\n"},
		"another spelling": {docsMarkdown, "whenToUse", "---\nWhen-To-Use: Old\n---\nBody", "---\nWhen-To-Use: New\n---\nBody"},
		"BOM and CRLF":     {docsMarkdown, "description", "\ufeff\r\n---\r\ndescription: Old\r\n---\r\nBody\r\n", "\ufeff\r\n---\r\ndescription: New\r\n---\r\nBody\r\n"},
		"an empty block":   {docsMarkdown, "description", "---\n---\nBody\n", "---\ndescription: New\n---\nBody\n"},
		"the body":         {docsMarkdown, "instructions", "---\r\nmain:   true\r\n---\r\n\r\nOld\r\n", "---\r\nmain:   true\r\n---\r\n\r\nNew\r\n"},
		"below loose YAML": {docsMarkdown, "instructions", "---\ndescription: Use when: asked\n---\nOld\n", "---\ndescription: Use when: asked\n---\nNew\n"},
		"plain SYSTEM.md":  {".chrys/SYSTEM.md", "instructions", "Old\n", "New\n"},
		"its first key":    {".chrys/SYSTEM.md", "description", "Body\n", "---\ndescription: New\n---\nBody\n"},
	} {
		t.Run(name, func(t *testing.T) {
			deps, agent := home(t, strs{c.file: c.before}, nil), "Docs"
			if c.file != docsMarkdown {
				agent = "Code"
			}
			_, err := agentsOf(deps).Apply(t.Context(), draftOf(t, agentsOf(deps), agent, c.key, "New"))
			must(t, err)
			wantContent(t, deps, c.file, c.after)
		})
	}
}

func TestARefusedDraftLeavesTheFileAlone(t *testing.T) {
	const yaml = "name: Docs\ndescription: Old\n"
	markdown := agentText("description: Old", "Body")
	for name, c := range map[string]struct{ file, before, meanwhile, key, text, want string }{
		"no prompt":          {docsMarkdown, markdown, markdown, "instructions", "", "no prompt"},
		"a huge prompt":      {docsMarkdown, markdown, markdown, "instructions", strings.Repeat("x", 1<<20), "1 MiB"},
		"a huge key":         {docsMarkdown, markdown, markdown, "description", strings.Repeat("x", 17000), "16384"},
		"loose YAML":         {docsMarkdown, markdown, agentText("description: Old\nwhenToUse: If: asked", "Body"), "description", "New", "Docs.md:3"},
		"broken meanwhile":   {docsYAML, yaml, "name: [Docs\n", "description", "New", "Docs.yaml"},
		"changed meanwhile":  {docsYAML, yaml, "name: Docs\ndescription: Theirs\n", "description", "New", "description was also changed"},
		"a name in use":      {docsYAML, yaml, yaml, "name", "code", "another agent is named Code"},
		"a name with a path": {docsYAML, yaml, yaml, "name", "../up", "letters, digits"},
		"no name":            {docsYAML, yaml, yaml, "name", " ", "no name"},
	} {
		t.Run(name, func(t *testing.T) {
			deps := home(t, strs{c.file: c.before}, nil)
			draft := draftOf(t, agentsOf(deps), "Docs", c.key, c.text)
			must(t, os.WriteFile(filepath.Join(deps.UserHome, c.file), []byte(c.meanwhile), 0o600))
			_, err := agentsOf(deps).Apply(t.Context(), draft)
			wantError(t, err, c.want)
			wantContent(t, deps, c.file, c.meanwhile)
		})
	}
}

func TestADraftKeepsWhatWasChangedMeanwhile(t *testing.T) {
	deps := home(t, strs{docsYAML: "name: Docs\nread_only: true\n"}, nil)
	draft := draftOf(t, agentsOf(deps), "Docs", "description", "Mine")
	must(t, os.WriteFile(filepath.Join(deps.UserHome, docsYAML), []byte("name: Docs\ninstructions: Theirs\n"), 0o600))
	_, err := agentsOf(deps).Apply(t.Context(), draft)
	must(t, err)
	wantContent(t, deps, docsYAML, "name: Docs\ninstructions: Theirs\ndescription: Mine\n")
}

func TestACloneHasTheSecretsAndCommentsButNotTheID(t *testing.T) {
	const rest = "# mine\ntools:\n  mcp: [{name: db, command: db, env: {TOKEN: hunter2}}]\n"
	deps := home(t, strs{docsYAML: "name: Docs\nid: abc\n" + rest}, nil)
	draft := draftOf(t, agentsOf(deps), "Docs", "name", "Twin")
	draft.New = true
	_, err := agentsOf(deps).Apply(t.Context(), draft)
	must(t, err)
	wantContent(t, deps, ".chrys/agents/Twin.yaml", "name: Twin\n"+rest)
	wantContent(t, deps, docsYAML, "name: Docs\nid: abc\n"+rest)
	wantPrivate(t, deps, ".chrys/agents/Twin.yaml")
}

func TestARenamedAgentStaysTheDefaultAndStrandsNoCaller(t *testing.T) {
	deps := home(t, strs{
		docsYAML: "name: Docs\nsub_agents: {agents: [Scout]}\n", ".chrys/agents/Scout.yaml": "name: Scout\n",
		".chrys/settings.yaml": "agent: {default_profile: Docs}\n",
	}, nil)
	agents := agentsOf(deps)
	_, err := agents.Apply(t.Context(), draftOf(t, agents, "Scout", "name", "Spy"))
	wantError(t, err, "Docs has Scout as a sub-agent")
	_, err = agents.Apply(t.Context(), draftOf(t, agents, "Code", "name", "Mine"))
	wantError(t, err, "cannot be renamed")
	_, err = agents.Apply(t.Context(), draftOf(t, agents, "Docs", "name", "Manual"))
	must(t, err)
	if agent, err := config.New(deps).Agent(""); err != nil || filepath.Base(agent.Path) != "Manual.yaml" {
		t.Errorf("the default agent is %s: %v", agent.Path, err)
	}
}
