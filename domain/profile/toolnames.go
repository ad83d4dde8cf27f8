package profile

import (
	"path"
	"slices"
	"strings"

	"icode/ports"
)

// What other agents have and icode lacks, folded. A profile may name these without a warning.
const (
	absentTools  = "notebookread notebookedit todoread lsp codesearch slashcommand enterplanmode exitplanmode"
	absentGroups = "board toolselect"
)

// isToolName reports whether a name is that of a tool or kind, here or in another agent.
func isToolName(tools ports.ToolCatalog, name string) bool {
	return tools.Meaning(name) != "" || slices.Contains(strings.Fields(absentTools), fold(name))
}

// isToolEntry reports whether a list of tools may hold an entry.
func isToolEntry(tools ports.ToolCatalog, entry string) bool {
	return isToolName(tools, entry) || strings.HasPrefix(entry, "mcp__") || strings.Contains(entry, "*")
}

// usualToolNames are what a typing error or a wildcard is held against. Short plain
// words such as cmd and search are left out, since a server's tools may be meant.
func usualToolNames(tools ports.ToolCatalog) (names []string) {
	for _, family := range tools.Families() {
		for _, tool := range family.Tools {
			names = append(names, tool.Usual...)
			if strings.Contains(tool.Name, "_") && !tool.Helper && !tool.WholeKind {
				names = append(names, tool.Name)
			}
		}
		if strings.Contains(string(family.Kind), ".") {
			names = append(names, string(family.Kind))
		}
	}
	return names
}

// mistypedTool is the tool that an unknown name is close to, or "". Two swapped
// letters are too far for a short name, so its letters count in any order.
func mistypedTool(tools ports.ToolCatalog, name string) string {
	letters := func(s string) []rune { return slices.Sorted(slices.Values([]rune(fold(s)))) }
	usual := usualToolNames(tools)
	for _, candidate := range usual {
		if slices.Equal(letters(candidate), letters(name)) {
			return candidate
		}
	}
	return ports.Nearest(name, usual)
}

// isToolGroup reports whether a word names one of Kiki's groups.
func isToolGroup(tools ports.ToolCatalog, word string) bool {
	for _, family := range tools.Families() {
		has := func(tool ports.ToolEntry) bool { return inGroup(word, family, tool) }
		if slices.ContainsFunc(family.Tools, has) {
			return true
		}
	}
	return slices.Contains(strings.Fields(absentGroups), fold(word))
}

func inGroup(group string, family ports.ToolFamily, tool ports.ToolEntry) bool {
	group = fold(group)
	return group != "" && (group == fold(family.Group) || group == fold(tool.Group))
}

// names reports whether an entry of a list means a tool, other than by a lone "*".
func names(tools ports.ToolCatalog, entry string, tool ports.ToolSpec) bool {
	if tool.Kind == ports.KindMCP {
		return entry == string(ports.KindMCP) || namesServerTool(entry, tool.Name) ||
			(tool.Qualified != "" && namesServerTool(entry, tool.Qualified))
	}
	meant := tools.Meaning(entry)
	return fold(entry) == fold(tool.Name) || meant == tool.Name || meant == string(tool.Kind)
}

// namesServerTool accepts mcp__server__tool, mcp__server and server_tool, with wildcards.
func namesServerTool(entry, tool string) bool {
	plain := func(name string) string {
		return strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(name), "mcp__"), "__", "_")
	}
	if entry == "*" {
		return false
	}
	if strings.HasPrefix(entry, "mcp__") && strings.Count(entry, "__") == 1 && !strings.Contains(entry, "*") {
		entry += "__*"
	}
	matched, _ := path.Match(plain(entry), plain(tool))
	return matched
}

// covers reports whether an entry of a restriction takes a tool away. That is read
// widely: any wildcard counts, and Read stands for every tool that reads a file whole.
func covers(tools ports.ToolCatalog, entry string, tool ports.ToolSpec) bool {
	matches := func(name string) bool {
		matched, _ := path.Match(fold(entry), fold(name))
		return matched
	}
	if matches(tool.Name) || names(tools, entry, tool) {
		return true
	}
	if strings.Contains(entry, "*") {
		return slices.ContainsFunc(usualToolNames(tools), func(usual string) bool {
			return matches(usual) && covers(tools, usual, tool)
		})
	}
	family, _ := tools.Family(tool.Kind)
	declared, _ := family.Tool(tool.Name)
	return fold(entry) == "read" && declared.ReadsFile
}
