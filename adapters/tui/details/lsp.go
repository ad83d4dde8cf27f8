package details

import (
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/ports"
)

func languageServers(env ui.Env, s State) (entries []entry) {
	for _, server := range s.Runtime.LanguageServers {
		e := entry{name: server.Name, notes: []string{strings.Join(server.Extensions, " ")}}
		switch server.State {
		case ports.ServerReady:
			e.colour, e.value = theme.Success, "✓ "+env.T("Running")
		case ports.ServerStarting:
			e.colour, e.value = theme.Warning, "○ "+env.T("Starting…")
		case ports.ServerFailed:
			e.colour, e.value = theme.Error, "✗ "+server.Problem
		case ports.ServerUntrusted:
			e.colour, e.value = theme.Warning, "○ "+env.T("Off until you run icode trust here")
		default:
			e.value = "○ " + env.T("Starts when it is needed")
		}
		entries = append(entries, e)
	}
	return entries
}
