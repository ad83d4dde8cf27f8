package profile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/adapters/yamldoc"
	"icode/app/frontmatter"
	"icode/app/tools/catalog"
	"icode/domain/profile"
	"icode/ports"
)

func parsed(file, fields, body string) (profile.Markdown, error) {
	document, err := frontmatter.Parse(yamldoc.YAML{}, file, []byte("---\n"+fields+"\n---\n"+body))
	return profile.Markdown{Source: ports.SourceUser, Fields: document.Fields, Body: document.Body()}, err
}

func markdown(t *testing.T, file, fields, body string) profile.Entry {
	t.Helper()
	document, err := parsed(file, fields, body)
	if err != nil {
		t.Fatal(err)
	}
	return profile.FromMarkdown(catalog.Tools(), document)
}

const ordinary = "read_file view_image write_file edit_file grep glob bash sleep load_skill agent_run mcp__git__log"

// toolsOf lists which of a sample of tools an agent gets.
func toolsOf(agent ports.AgentProfile, role profile.Role) string {
	var got []string
	for pair := range strings.FieldsSeq(`read_file:filesystem.read view_image:filesystem.read write_file:filesystem.write
		edit_file:filesystem.write grep:search glob:search bash:shell sleep:sleep load_skill:skill agent_run:sub_agent
		mcp__git__log:mcp ask_user:ask_user thread_read:thread todo_write:todo`) {
		name, kind, _ := strings.Cut(pair, ":")
		if profile.GetsTool(catalog.Tools(), agent, role, ports.ToolSpec{Name: name, Kind: ports.ToolKind(kind)}) {
			got = append(got, name)
		}
	}
	return strings.Join(got, " ")
}

func without(names string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(ordinary), func(name string) bool { return slices.Contains(strings.Fields(names), name) }), " ")
}

func wantTools(t *testing.T, role profile.Role, cases map[string]string) {
	t.Helper()
	for fields, want := range cases {
		entry := markdown(t, "a.md", fields, "Body")
		if got := toolsOf(entry.Profile, role); got != want || entry.Err != nil {
			t.Errorf("%s:\ngot  %s (%v)\nwant %s", fields, got, entry.Err, want)
		}
	}
}

func sub(opened ...string) profile.Role { return profile.Role{Sub: true, Opened: opened} }

func TestAnOptInToolIsOffForASubAgentUntilItIsNamed(t *testing.T) {
	wantTools(t, sub(), map[string]string{"": ordinary, "tools: AskUserQuestion": "ask_user", "tools: [ThreadRead]": "thread_read"})
}

func TestAStarOpensNoOptInAndCrossesNoDeny(t *testing.T) {
	wantTools(t, sub(), map[string]string{
		"tools: *":                               ordinary,
		`tools: ["*", ThreadRead]`:               ordinary + " thread_read",
		"tools: ['*']\ndisallowedTools: [Write]": without("write_file"),
	})
}

func TestAFiniteListIsExact(t *testing.T) {
	wantTools(t, sub("ask_user"), map[string]string{"tools: [Read, Grep, ThreadRead]": "read_file grep thread_read", "tools: []": ""})
}

func TestTheSettingOpensAnOptInOnlyIfTheProfileSelectsIt(t *testing.T) {
	wantTools(t, sub("ThreadRead"), map[string]string{
		"": ordinary + " thread_read", `tools: "*"`: ordinary + " thread_read", "tools: Read": "read_file",
		"tools: [ThreadRead]\ndisallowedTools: ThreadRead": "",
	})
}

func TestAMainAgentIsLimitedOnlyByItsOwnLists(t *testing.T) {
	wantTools(t, profile.Role{}, map[string]string{"": ordinary + " ask_user thread_read todo_write", "tools: Grep": "grep"})
}

func TestNothingOpensAMainOnlyToolToASubAgent(t *testing.T) {
	wantTools(t, sub("TodoWrite", "todo"), map[string]string{"tools: TodoWrite, todo_write, Grep": "grep"})
}

func TestADenyBeatsANameWhichBeatsADisabledGroup(t *testing.T) {
	wantTools(t, sub(), map[string]string{
		"disabled-tool-groups: fsWrite, shell":                   without("write_file edit_file bash"),
		"disabled-tool-groups: [fsWrite]\ntools: ['*', Edit]":    without("write_file"),
		"tools: Edit, Write\ndisallowedTools: [edit_file, Read]": "write_file",
	})
}

func TestAYAMLProfileHasItsKindsAndTheExtensions(t *testing.T) {
	got := toolsOf(decode(t, "a.yaml", "name: A\ntools: {builtins: [search, ask_user, todo]}").Profile, sub())
	if want := "grep glob load_skill mcp__git__log ask_user"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOtherProgramsToolListsLoadAsWritten(t *testing.T) {
	wantTools(t, sub(), map[string]string{
		"tools: LS, MultiEdit, NotebookEdit, Sleep, Task, Skill":      "edit_file glob sleep load_skill agent_run",
		"tools: read grep BASH":                                       "read_file grep bash",
		"tools: mcp__git":                                             "mcp__git__log",
		"tools: mcp__git__*, mcp__other":                              "mcp__git__log",
		"tools: mcp__gi":                                              "",
		"tools: {write: false, bash: false, 'git_*': false}":          without("write_file edit_file bash mcp__git__log"),
		"tools: {write: true, edit: false}":                           without("edit_file"),
		"tools: {'*': false, grep: true}":                             "grep",
		"permission: {edit: deny, sleep: deny, bash: ask}":            without("write_file edit_file sleep"),
		"permission: {'*': deny, read: allow}":                        "read_file",
		"permissions: [{action: shell, resource: '*', effect: deny}]": without("bash"),
	})
}

func TestARestrictionThatIsNotUnderstoodNeverWidensAccess(t *testing.T) {
	wantTools(t, sub(), map[string]string{
		"tools:": "",
		"tools: Bash, Grep\nhooks: 'PreToolUse: - x'":             "grep",
		"tools: Bash, Grep\nhooks: {PreToolUse: {matcher: Bash}}": "grep",
		"tools: Raed":                                  "",
		"tools: [Read, Grep":                           "read_file grep",
		"tools: Edit(docs/**), Grep":                   "grep",
		"tools: Bash(*foo)":                            "",
		"Tools: Grep":                                  "grep",
		"tool: Grep":                                   "grep",
		"allowed-tools: Grep":                          "grep",
		"disalowedTools: Bash":                         without("bash"),
		"disallowed_tools: Wirte":                      without("write_file"),
		"disallowedTools: '*'":                         "",
		"disallowedTools: Sl*":                         without("sleep"),
		"disallowedTools: Read(.env)":                  without("read_file view_image"),
		"permission: {edit: {'*.env': deny}}":          without("write_file edit_file"),
		"permission: {bash: never}":                    without("bash"),
		"permission: {bash: {'curl * | sh': deny}}":    without("bash"),
		"permission:\n  bash:\n    *: deny":            "",
		"hooks: {PreToolUse: [{matcher: Bash|Write}]}": without("write_file bash"),
	})
}

func TestAddingADenyNeverAddsATool(t *testing.T) {
	word := rapid.OneOf(rapid.SampledFrom([]string{"Read", "Bash", "*", "Bash(git *)", "mcp__git", "ThreadRead", "Task(x)"}), rapid.StringMatching(`[a-zE*(), ]{0,8}`))
	rapid.Check(t, func(t *rapid.T) {
		fields := fmt.Sprintf("tools: %q", strings.Join(rapid.SliceOfN(word, 0, 4).Draw(t, "allow"), ", "))
		before, _ := parsed("a.md", fields, "Body")
		after, _ := parsed("a.md", fmt.Sprintf("%s\ndisallowedTools: %q", fields, word.Draw(t, "deny")), "Body")
		had := strings.Fields(toolsOf(profile.FromMarkdown(catalog.Tools(), before).Profile, sub()))
		for tool := range strings.FieldsSeq(toolsOf(profile.FromMarkdown(catalog.Tools(), after).Profile, sub())) {
			if !slices.Contains(had, tool) {
				t.Fatalf("%s was added", tool)
			}
		}
	})
}

func TestSubagentsIsAnAliasOfAllowedSubagents(t *testing.T) {
	for fields, want := range map[string]string{
		"subagents: explore, general": "[explore general]", "allowed_subagents: [explore]": "[explore]",
		"tools: Agent(a, b)\nsubagents: [b, c]": "[b]",
	} {
		if got := fmt.Sprint(markdown(t, "a.md", fields, "Body").Profile.Delegation.Allowed); got != want {
			t.Errorf("%s: got %s", fields, got)
		}
	}
}

func TestAnInvalidMarkdownProfileNamesItsLineAndCause(t *testing.T) {
	for fields, want := range map[string]string{
		"color: red\nmain: perhaps":   "a.md:3: main is",
		"system_prompt_mode: mix":     "a.md:2: system_prompt_mode is",
		"system_prompt_mode: inherit": "a.md:2: system_prompt_mode: inherit keeps",
		"name: ../x":                  "a.md:2: name",
		"tools: Read\nTools: Bash":    "a.md:3: Tools means the same as the key on line 2",
		"disallowedTools: Bash(rm":    "a.md:2: disallowedTools has a",
		"tools: 'write : false'":      "a.md:2: tools is not a list of tools",
		"disabled-tool-groups: files": `a.md:2: "files" is no tool group`,
	} {
		if err := markdown(t, "a.md", fields, "Body").Err; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}

func find(t *testing.T, name string, layers ...profile.Entry) (ports.AgentProfile, error) {
	t.Helper()
	var stacked [][]profile.Entry
	for _, layer := range layers {
		stacked = append(stacked, []profile.Entry{layer})
	}
	set, _ := profile.NewSet(builtins(), stacked...)
	entry, err := set.Find(name)
	return entry.Profile, err
}

func TestInheritKeepsTheWeakerProfileAndAppliesItsOwnFields(t *testing.T) {
	got, err := find(t, "a",
		markdown(t, "u/a.md", "description: Old\ntools: Read, Bash\nsystem_prompt_mode: append", "Lower"),
		markdown(t, "p/a.md", "system_prompt_mode: inherit\ndisallowedTools: Bash\nmodel_alias: fast", ""))
	if err != nil || got.Instructions != "built in\n\nLower" || got.Description != "Old" || got.Pin.Alias != "fast" || toolsOf(got, sub()) != "read_file" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := find(t, "a", markdown(t, "a.md", "system_prompt_mode: inherit", "")); !strings.Contains(fmt.Sprint(err), "no other profile named a") {
		t.Errorf("inheriting from itself: %v", err)
	}
}

func TestABodyBuildsOnTheDefaultAgentsPrompt(t *testing.T) {
	own := markdown(t, "agent.md", "", "own ${parent_prompt}")
	for want, file := range map[string]profile.Entry{
		"Body":                          markdown(t, "a.md", "", "Body"),
		"Body\n\nown built in":          markdown(t, "a.md", "system_prompt_mode: prepend", "Body"),
		"own built in\n\nBody":          markdown(t, "a.md", "system_prompt_mode: append", "Body"),
		"own built in|built in|${nope}": markdown(t, "a.md", "", "${base_prompt}|${builtin_prompt}|${nope}"),
	} {
		if got, err := find(t, "a", own, file); got.Instructions != want {
			t.Errorf("got %q, %v; want %q", got.Instructions, err, want)
		}
	}
}

func TestPromptsThatRepeatEachOtherAreRefused(t *testing.T) {
	many := strings.Repeat("${parent_prompt}", 2000)
	if _, err := find(t, "a", markdown(t, "agent.md", "", many), markdown(t, "a.md", "", many)); !strings.Contains(fmt.Sprint(err), "beyond 2 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestMainOnlyMarksACandidate(t *testing.T) {
	for fields, want := range map[string]bool{
		"": false, "main: true": true, "mode: primary": true, "main: true\nprivate: true": false, "name: agent": true, "name: agent\nmain: false": false,
	} {
		file := markdown(t, "a.md", fields, "Body")
		if got, err := find(t, file.Profile.Name, file); err != nil || got.Candidate() != want || got.SubAgentOnly {
			t.Errorf("%q: got %+v, %v", fields, got, err)
		}
	}
}

func TestAPluginIsWeakerThanABuiltIn(t *testing.T) {
	file := markdown(t, "agent.md", "", "From a plugin")
	file.Profile.Source = ports.SourcePlugin
	if got, err := find(t, "Code", file); got.Instructions != "built in" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestALooseModelNameMatchesWholeWords(t *testing.T) {
	models := []ports.ModelProfile{{ID: "a", ModelID: "claude-sonnet-5-5"}, {ID: "b", Name: "Opus", ModelID: "x"}, {ID: "c", ModelID: "haikus"}}
	for loose, want := range map[string]string{"sonnet": "a", "anthropic/claude-sonnet-5.5#high": "a", "opus": "b", "haiku": "", "vendor/": ""} {
		if got := profile.MatchModel(loose, models); got != want {
			t.Errorf("%s: got %q, want %q", loose, got, want)
		}
	}
}

func TestPlanModeOrAnUnknownOneMakesAnAgentReadOnly(t *testing.T) {
	for mode, want := range map[string]bool{"plan": true, "careful": true, "default": false, "bypassPermissions": false} {
		if got := markdown(t, "a.md", "permissionMode: "+mode, "Body").Profile.ReadOnly; got != want {
			t.Errorf("%s: got %v", mode, got)
		}
	}
}

func TestOnlyAToolListGivesAMarkdownAgentTheWeb(t *testing.T) {
	for fields, want := range map[string]bool{"": false, "tools: FetchURL": true, "tools: '*'": false, "tools: FetchURL\ndisallowedTools: Web*": false} {
		if got := profile.GetsTool(catalog.Tools(), markdown(t, "a.md", fields, "Body").Profile, sub(), ports.ToolSpec{Name: "web_fetch", Kind: ports.KindWebFetch}); got != want {
			t.Errorf("%q: got %v", fields, got)
		}
	}
}
