package approval

import (
	"path"
	"slices"
	"strings"
)

// runsLater reports whether other programs, or icode itself, act on a file without asking.
func (at places) runsLater(file string) bool {
	file, own := at.inOwnWorktree(file)
	parts := names(file)
	for i, part := range parts {
		parts[i] = plainName(part)
	}
	spelled := strings.Replace("/"+strings.Join(parts, "/")+"/", "/.claude/worktrees/", "/", 1) // those are ordinary checkouts
	return !own && below(at.home, "", parts) || hasPart(spelled,
		".git .chrys .kiki .agents .claude .mcp.json .husky .githooks .pre-commit-config.yaml .github/workflows "+
			".vscode/tasks.json .vscode/settings.json .gitconfig .config/git .bashrc .bash_profile .bash_login .profile "+
			".zshrc .zshenv .zprofile .config/fish .config/autostart .config/systemd library/launchagents "+
			"documents/powershell documents/windowspowershell programs/startup")
}

// plainName drops the endings that Windows ignores in a name.
func plainName(name string) string {
	name, _, _ = strings.Cut(name, "::")
	return strings.TrimRight(name, ". ")
}

func below(folder, child string, parts []string) bool {
	if child != "" && !slices.Contains(parts, path.Base(child)) {
		return false // the quick way out: a search asks about every file
	}
	prefix := names(folder + "/" + child)
	return len(prefix) <= len(parts) && slices.Equal(prefix, parts[:len(prefix)])
}

// hasPart reports whether a path, with a slash at each end, holds one of a list of runs of names.
func hasPart(spelled, list string) bool {
	for part := range strings.SplitSeq(list, " ") {
		if strings.Contains(spelled, part) && strings.Contains(spelled, "/"+part+"/") {
			return true
		}
	}
	return false
}

// isHarmlessVariable reports whether setting a variable cannot change what a program runs or writes.
func isHarmlessVariable(name string) bool {
	if name == strings.ToLower(name) { // the script's own, but for a few that programs and zsh read
		return !containsOneOf(name, "path proxy config")
	}
	return strings.HasPrefix(name, "LC_") ||
		isOneOf(name, "LANG TZ CI NO_COLOR FORCE_COLOR COLUMNS CGO_ENABLED GOOS GOARCH NODE_ENV RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED")
}

// isOneOf looks a word up in a list that is separated by spaces.
func isOneOf(word, list string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for item := range strings.SplitSeq(list, " ") {
		if item == word && word != "" {
			return true
		}
	}
	return false
}

func containsOneOf(text, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(item string) bool { return strings.Contains(text, item) })
}

// brief shortens a text for a reason.
func brief(text string) string {
	const limit = 80
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}
