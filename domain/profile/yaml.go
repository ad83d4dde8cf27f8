// Package profile holds the rules for agent profiles: what a file means, which
// file wins, and which profile a name selects.
package profile

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// Entry is one built-in profile, or one file.
type Entry struct {
	Profile ports.AgentProfile
	// Err is why the file cannot be used. Profile then only names it.
	Err error
	// Warnings matter to whoever uses or lists this profile.
	Warnings []ports.Warning
	// Unknown lists the file's keys that icode does not know.
	Unknown []string

	markdown *Markdown         // the file whose body is the prompt, or that inherits one
	tools    ports.ToolCatalog // what markdown was read with
	overlay  bool              // it changes the profile below it, instead of replacing it
}

// FromYAML decodes a user's YAML profile.
func FromYAML(tools ports.ToolCatalog, document ports.Node) Entry {
	d := ports.Decoder{Tools: tools}
	top := d.Map(document, "name", "id", "display_name", "description", "sub_agent_only", "instructions",
		"model", "tools", "memory", "skills", "acp", "approval", "compaction", "sub_agents", "read_only", "metadata",
		"isolation")
	memory := d.Map(top.Get("memory"), "files", "folders")
	agent := ports.AgentProfile{
		Name:         name(&d, top.Get("name")),
		ID:           d.Text(top.Get("id")),
		DisplayName:  d.Text(top.Get("display_name")),
		Description:  d.Text(top.Get("description")),
		Source:       ports.SourceUser,
		Path:         document.File,
		SubAgentOnly: d.Bool(top.Get("sub_agent_only"), false),
		External:     top.Has("acp"),
		ACP:          external(&d, top),
		ReadOnly:     d.Bool(top.Get("read_only"), false),
		Isolated:     isolation(&d, top.Get("isolation"), false),
		Shortcuts:    shortcuts(&d, top.Get("sub_agents"), top.Get("name").Text),
		Instructions: instructions(&d, top.Get("instructions")),
		Model:        model(&d, top.Get("model")),
		ToolKinds:    toolKinds(&d, top.Get("tools")),
		Compaction:   compaction(&d, top.Get("compaction")),
		Skills:       skillOptions(&d, top.Get("skills")),
		MCP:          mcpServers(&d, top.Get("tools").Get("mcp")),
		Approval:     approvalLevels(&d, top.Get("approval")),
		ShellFilter:  shellFilter(&d, top.Get("tools").Get("shell_filter")),
		WebSearch:    webSearch(&d, top.Get("tools").Get("web_search")),
		WebFetch:     webFetch(&d, top.Get("tools").Get("web_fetch")),
		Memory:       ports.MemoryPaths{Files: d.Texts(memory.Get("files")), Folders: d.Texts(memory.Get("folders"))},
	}
	if agent.Name == "" {
		agent.Name = stem(document.File)
	}
	return Entry{Profile: agent, Err: d.Err, Warnings: d.Warnings, Unknown: d.Unknown}
}

func stem(file string) string {
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}

func name(d *ports.Decoder, node ports.Node) string {
	name := d.Text(node)
	switch {
	case name == "":
		d.Fail(node, `the profile has no name; add a line such as "name: %s"`, stem(node.File))
	case strings.ContainsAny(name, `/\:*?"<>|`), strings.ContainsFunc(name, unicode.IsControl), name[0] == '.', len(name) > 200:
		d.Fail(node, "name %s cannot be a file's name; use letters, digits, - and _", node.Describe())
	}
	return name
}

func instructions(d *ports.Decoder, node ports.Node) string {
	if node.Kind != ports.NodeList {
		return d.Text(node)
	}
	lines := make([]string, len(node.Items))
	for i, item := range node.Items {
		d.Text(item) // only checks it: a line keeps its indentation
		lines[i] = item.Text
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// model also reads "model: name", which is what people write first.
func model(d *ports.Decoder, node ports.Node) string {
	if node.IsScalar() {
		return d.Text(node)
	}
	return d.Text(d.Map(node, "profile_id").Get("profile_id"))
}

func toolKinds(d *ports.Decoder, node ports.Node) []ports.ToolKind {
	tools := d.Map(node, "builtins", "shell_filter", "mcp", "web_search", "web_fetch", "custom")
	ignoreUnlessEmpty(d, tools.Get("custom"), "give the agent an MCP server or a skill")
	known := kindNames(d.Tools.Selectable())
	var kinds []ports.ToolKind
	for _, item := range d.List(tools.Get("builtins")) {
		kind := ports.ToolKind(strings.ToLower(d.Text(item)))
		switch {
		case kind == "", slices.Contains(kinds, kind):
		case !slices.Contains(known, string(kind)):
			hint := ports.DidYouMean(string(kind), known)
			if hint == "" {
				hint = "; the kinds are " + strings.Join(known, ", ")
			}
			d.Warn(item, "unknown tool kind %s is ignored%s", item.Describe(), hint)
		default:
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// ignoreUnlessEmpty accepts a key that iCode writes and icode has no use for.
func ignoreUnlessEmpty(d *ports.Decoder, node ports.Node, instead string) {
	if node.Text != "" || len(node.Items)+len(node.Fields) > 0 {
		d.Warn(node, "%s is ignored; %s", node.Key, instead)
	}
}
