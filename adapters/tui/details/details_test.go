package details_test

import (
	"testing"

	"icode/adapters/tui/details"
	"icode/adapters/tui/uitest"
	"icode/ports"
)

func TestEachTabShowsWhatIsLoadedNow(t *testing.T) {
	state := details.State{
		Info:  ports.SessionInfo{ModelLabel: "Lab box", Agent: "Code"},
		Usage: ports.UsageTotals{ContextTokens: 1200, ContextWindow: 32000},
		Runtime: ports.Runtime{
			Tools:            []ports.ToolInfo{{Name: "grep", Kind: ports.KindSearch}, {Name: "glob", Kind: ports.KindSearch}},
			Servers:          []ports.ServerInfo{{Name: "docs", State: ports.ServerStarting}},
			Skills:           []ports.SkillInfo{{Name: "release-notes", Description: "Writes release notes.", Source: "user", Path: "/skills/release-notes"}},
			Skipped:          []ports.SkippedFile{{Path: "/skills/old/SKILL.md", Reason: "It has no description."}},
			InstructionFiles: []string{"/src/AGENTS.md"},
			LanguageServers:  []ports.LanguageServerInfo{{Name: "gopls", State: ports.ServerIdle}},
		},
	}
	s := uitest.New(t, 80, 24)
	details.New(s.Env, func() details.State { return state }, details.Skills).Open(s.Env)
	s.ShowLines(nil)
	s.Golden("skills")
	for _, text := range []string{
		"No hook is loaded.", "/src/AGENTS.md", "gopls  ○ Starts when it is needed",
		"1200 of 32000 tokens", "search  grep, glob", "Starting…",
	} {
		s.Press("right")
		s.Want(text)
	}
	state.Runtime.Servers[0] = ports.ServerInfo{Name: "docs", State: ports.ServerFailed, Problem: "It exited."}
	s.Click("MCP")
	s.Want("✗ It exited.")
}
