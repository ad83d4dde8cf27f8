// Package slips reads what a model meant where it wrote a tool call wrongly.
// It mends only what has one plain reading, and never completes what was cut off.
package slips

import (
	"slices"
	"strings"
)

// ToolName is the one of the known names that a model meant, or "".
func ToolName(written string, known []string) string {
	if slices.Contains(known, written) {
		return written
	}
	name, _, _ := strings.Cut(written, "<|") // a token of the chat template
	name = strings.TrimSuffix(strings.Trim(name, " \t\r\n\"'`"), "()")
	for _, namespace := range []string{"functions.", "function.", "functions/", "tools.", "default_api."} {
		name = strings.TrimPrefix(name, namespace)
	}
	if meant := Spelling(name, known); meant != "" {
		return meant
	}
	for _, ours := range ourNames(fold(name)) {
		if slices.Contains(known, ours) {
			return ours
		}
	}
	return ""
}

// ourNames lists the tools that do what another agent's tool does, the likeliest first.
func ourNames(folded string) []string {
	switch folded {
	case "read", "viewfile", "openfile":
		return []string{"read_file"}
	case "write", "createfile", "writetofile":
		return []string{"write_file"}
	case "edit", "strreplace", "replaceinfile":
		return []string{"edit_file"}
	case "skill":
		return []string{"load_skill"}
	case "bash":
		return []string{"git_bash", "zsh"}
	case "shell", "runcommand", "runshellcommand", "execcommand", "executecommand", "shellcommand":
		return []string{"bash", "zsh", "sh", "fish", "pwsh", "powershell", "cmd"}
	case "grepsearch", "ripgrep", "rg":
		return []string{"grep"}
	case "task", "agent":
		return []string{"agent_run"}
	case "askuserquestion":
		return []string{"ask_user"}
	}
	return nil
}

// Spelling is the one known word that differs from the written one at most in
// letter case and in what joins its parts, or "".
func Spelling(written string, known []string) string {
	if slices.Contains(known, written) {
		return written
	}
	alike := slices.DeleteFunc(slices.Clone(known), func(word string) bool { return fold(word) != fold(written) })
	if len(alike) != 1 {
		return ""
	}
	return alike[0]
}

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. \t\r\n", r) {
			return -1
		}
		return r
	}, strings.ToLower(word))
}
