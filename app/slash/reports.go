package slash

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"icode/domain/profile"
	"icode/ports"
)

func usage(_ context.Context, c call) (ports.SlashResult, error) {
	u := c.before.Usage
	text := fmt.Sprintf("Session: %s.\n\nContext: %d of %d tokens.", u.Session, u.ContextTokens, u.ContextWindow)
	return ports.SlashResult{Text: text}, nil
}

func preview(ctx context.Context, c call) (ports.SlashResult, error) {
	receipt, err := c.session.Do(ctx, ports.PreviewPrompt{})
	if err != nil {
		return ports.SlashResult{}, err
	}
	text := profile.PreviewText(*receipt.Preview)
	return ports.SlashResult{Text: text, View: ports.SlashView{Preview: receipt.Preview}}, nil
}

func runtime(_ context.Context, c call) (ports.SlashResult, error) {
	info, used, loaded := c.before.Info, c.before.Usage, c.before.Runtime
	server := func(s ports.ServerInfo) string { return s.Name + " (" + string(s.State) + ")" }
	text := fmt.Sprintf("%s on %s, with %d of %d tokens in use.\n\n",
		info.AgentLabel, info.ModelLabel, used.ContextTokens, used.ContextWindow) +
		listed("Tools", names(loaded.Tools, func(t ports.ToolInfo) string { return t.Name })) +
		listed("Skills", names(loaded.Skills, func(s ports.SkillInfo) string { return s.Name })) +
		listed("Instructions", loaded.InstructionFiles) +
		listed("Hooks", names(loaded.Hooks, func(h ports.HookInfo) string { return h.ID })) +
		listed("MCP servers", names(loaded.Servers, server)) +
		listed("Language servers", names(loaded.LanguageServers, languageServer)) +
		listed("Skipped", names(loaded.Skipped, func(f ports.SkippedFile) string { return f.Path + ": " + f.Reason }))
	return ports.SlashResult{Text: text}, nil
}

func languageServer(s ports.LanguageServerInfo) string {
	return s.Name + " (" + strings.TrimSuffix(string(s.State)+": "+s.Problem, ": ") + ")"
}

// listed is a paragraph of names, or nothing.
func listed(heading string, list []string) string {
	if len(list) == 0 {
		return ""
	}
	return heading + ": `" + strings.Join(list, "`, `") + "`\n\n"
}

func names[T any](list []T, name func(T) string) (all []string) {
	for _, item := range list {
		all = append(all, name(item))
	}
	return all
}

func contextUse(ctx context.Context, c call) (ports.SlashResult, error) {
	receipt, err := c.session.Do(ctx, ports.MeasureContext{})
	if err != nil {
		return ports.SlashResult{}, err
	}
	use := receipt.Context
	var lines []string
	for _, part := range use.Parts {
		lines = append(lines, fmt.Sprintf("%-36s %9d", part.Kind, part.Tokens))
		for _, share := range part.Largest {
			lines = append(lines, fmt.Sprintf("  %-34s %9d", share.Name, share.Tokens))
		}
	}
	text := fmt.Sprintf("About %d of %d tokens are in use.\n\n", use.Total(), use.Window) + fenced("text", lines)
	return ports.SlashResult{Text: text, View: ports.SlashView{Context: use}}, nil
}

func servers(_ context.Context, c call) (ports.SlashResult, error) {
	lines := names(c.before.Runtime.Servers, func(s ports.ServerInfo) string {
		return strings.TrimSpace(
			fmt.Sprintf("%s (%s, %s) %s", s.Name, s.Source, s.State, cmp.Or(s.Problem, strings.Join(s.Tools, ", "))))
	})
	text := cmp.Or(fenced("text", lines), "No MCP server is configured. ")
	return ports.SlashResult{Text: text + "`icode mcp` adds, tests, removes and signs in to servers."}, nil
}
