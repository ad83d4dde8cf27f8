package profile_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"icode/adapters/yamldoc"
	"icode/app/tools/catalog"
	"icode/domain/profile"
	"icode/ports"
)

func decode(t *testing.T, file, content string) profile.Entry {
	t.Helper()
	document, err := yamldoc.YAML{}.Parse(file, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return profile.FromYAML(catalog.Tools(), document)
}

func builtins() []ports.AgentProfile {
	return []ports.AgentProfile{{ID: "b1", Name: "Code", DisplayName: "Code Agent", Source: ports.SourceBuiltin, Instructions: "built in"}}
}

func TestEveryKeyIsRead(t *testing.T) {
	got := decode(t, "d.yaml", `
name: " Docs "
id: 001234
display_name: Docs Agent
description: Writes docs
sub_agent_only: yes
acp:
instructions: [One, "  two"]
model: {profile_id: lab}
tools: {builtins: [Search, shell, search], shell_filter: unrestricted, mcp: []}
memory: {files: NOTES.md, folders: [docs]}
approval: {default: auto, user_can_override: false}
skills: {paths: [x]}
compaction: {}
sub_agents: {agents: [{profile: Explore}]}
`)
	want := profile.Entry{Profile: ports.AgentProfile{
		ID: "001234", Name: "Docs", DisplayName: "Docs Agent", Description: "Writes docs", Source: ports.SourceUser, Path: "d.yaml",
		SubAgentOnly: true, External: true, Instructions: "One\n  two", Model: "lab",
		ToolKinds: []ports.ToolKind{ports.KindSearch, ports.KindShell},
		Memory:    ports.MemoryPaths{Files: []string{"NOTES.md"}, Folders: []string{"docs"}},
		Skills:    ports.SkillOptions{Paths: []string{"x"}},
		Shortcuts: ports.Shortcuts{MaxConcurrency: 3, Agents: []ports.Shortcut{{Profile: "Explore", Tool: "Explore", MaxConcurrency: 3}}},
		ACP:       &ports.ExternalAgent{Env: map[string]string{}, HandshakeTimeout: 30 * time.Second, IdleTimeout: 10 * time.Minute},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestWhatCannotBeHonouredWarnsAndGrantsNothing(t *testing.T) {
	for content, want := range map[string]string{
		"tools: {builtins: [shel]}":  "did you mean shell?",
		"Tools: {builtins: [shell]}": "did you mean tools?",
	} {
		got := decode(t, "d.yaml", "name: D\n"+content)
		if got.Err != nil || len(got.Profile.ToolKinds) != 0 || !strings.Contains(fmt.Sprint(got.Warnings), want) {
			t.Errorf("%s: got %+v, want a warning %q", content, got, want)
		}
	}
}

func TestAWrongValueNamesItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"":                               "d.yaml: the profile has no name",
		"- a":                            "d.yaml:1: the file holds a list",
		"name: ../x":                     "d.yaml:1: name",
		"name: D\ntools: [shell]":        "d.yaml:2: tools is a list",
		"name: D\nsub_agent_only: maybe": "d.yaml:2: sub_agent_only",
		"name: D\ninstructions:\n- a: b": "d.yaml:3: instructions[0] is a mapping; write text, in quotes",
	} {
		if err := decode(t, "d.yaml", content).Err; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestAFileReplacesTheBuiltInWhollyAndKeepsItsID(t *testing.T) {
	set, warnings := profile.NewSet(builtins(), []profile.Entry{decode(t, "a.yaml", "name: Code"), decode(t, "Code.yaml", "name: Code")})
	got, err := set.Find("b1")
	if err != nil || got.Profile.Path != "Code.yaml" || got.Profile.Instructions != "" {
		t.Errorf("got %+v, %v", got, err)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "a.yaml: Code.yaml is also named Code") {
		t.Errorf("warnings: %v", warnings)
	}
}

func TestSelection(t *testing.T) {
	set, _ := profile.NewSet(builtins(), []profile.Entry{
		decode(t, "a.yaml", "{name: Docs, display_name: Twin}"), decode(t, "b.yaml", "{name: Lint, display_name: Twin}"),
	})
	for selector, want := range map[string]string{
		"code": "Code", "Code Agent": "Code", "b1": "Code",
		"7af023c43013": "Docs", // derived from the name, and so the same in every run
		"Twin":         "Docs, Lint.", "Doc": "did you mean Docs?",
	} {
		if got, err := set.Find(selector); got.Profile.Name != want && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q, %v; want %s", selector, got.Profile.Name, err, want)
		}
	}
}
