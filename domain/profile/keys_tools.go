package profile

import (
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// toolKeys select tools. What cannot be made out in them takes access away, never gives it.
func toolKeys() keyGroup {
	return keyGroup{
		keys: []string{"tools", "disallowedTools", "disabled-tool-groups"},
		read: func(d *ports.Decoder, top ports.Node, agent *ports.AgentProfile) {
			switch tools := top.Get("tools"); {
			case tools.Kind == ports.NodeMap:
				switchTools(d, tools, &agent.Tools)
			case top.Has("tools"):
				allowTools(d, tools, agent)
			}
			denyTools(d, top.Get("disallowedTools"), agent)
			groups := top.Get("disabled-tool-groups")
			for _, group := range commaList(d, groups) {
				if !isToolGroup(d.Tools, group) {
					d.Fail(groups, "%.80q is no tool group; write one such as fsRead, fsWrite, shell, web or agent", group)
				}
				agent.Tools.OffGroups = append(slices.Clip(agent.Tools.OffGroups), group)
			}
		},
	}
}

func allowTools(d *ports.Decoder, node ports.Node, agent *ports.AgentProfile) {
	if node.Kind == ports.NodeNull {
		d.Warn(node, `tools is empty, so the agent has none; remove the line to give it all, or write "tools: []"`)
	}
	var subAgents, commands, unknown []string
	allow := []string{}
	for _, entry := range toolEntries(d, node) {
		name, limit, limited := strings.Cut(strings.TrimSuffix(entry, ")"), "(")
		switch {
		case limited && meansKind(d, name, ports.KindSubAgent):
			subAgents = append(subAgents, commaList(d, ports.TextNode(limit))...)
		case limited && limit != "*" && isShell(d, name):
			commands = append(commands, commaList(d, ports.TextNode(limit))...)
			continue
		case limited && limit != "*":
			d.Warn(node, "%.80q grants nothing, since icode cannot limit a tool in that way; write %s to grant the whole tool", entry, name)
			continue
		case !isToolEntry(d.Tools, name):
			unknown = append(unknown, name)
		}
		allow = append(allow, name)
	}
	if len(unknown) > 0 {
		hint := ports.DidYouMean(unknown[0], usualToolNames(d.Tools))
		d.Warn(node, "icode has no built-in tool %.200s%s", strings.Join(unknown, ", "), hint)
	}
	if commands != nil && !slices.ContainsFunc(allow, func(name string) bool { return isShell(d, name) }) {
		allow = append(allow, string(ports.KindShell))
		if !limitShell(agent, commands) {
			d.Warn(node, "icode cannot limit the shell to %.200s, so the agent does not get it", strings.Join(commands, ", "))
			agent.Tools.Deny = append(slices.Clip(agent.Tools.Deny), string(ports.KindShell))
		}
	}
	if subAgents != nil {
		agent.Delegation.Allowed = narrow(agent.Delegation.Allowed, subAgents)
	}
	agent.Tools.AllKinds, agent.Tools.Allow = true, allow
}

func denyTools(d *ports.Decoder, node ports.Node, agent *ports.AgentProfile) {
	for _, entry := range toolEntries(d, node) {
		name, limit, limited := strings.Cut(strings.TrimSuffix(entry, ")"), "(")
		if limited && denyPart(d, agent, name, limit) {
			continue
		}
		if limited && limit != "*" {
			d.Warn(node, "%.80q denies all of %s, since icode cannot limit a tool in that way", entry, name)
		}
		deny(d, node, &agent.Tools, name)
	}
}

// deny also denies the tool that a mistyped name seems to mean.
func deny(d *ports.Decoder, at ports.Node, tools *ports.ToolSelection, name string) {
	tools.Deny = append(slices.Clip(tools.Deny), name)
	if isToolEntry(d.Tools, name) {
		return
	}
	if meant := mistypedTool(d.Tools, name); meant != "" {
		d.Warn(at, "unknown tool %.80q is read as %s", name, meant)
		tools.Deny = append(tools.Deny, meant)
	} else {
		d.Warn(at, "icode has no built-in tool %.80q to deny", name)
	}
}

// switchTools reads a mapping of tools to true or false, where "*" is the rest.
func switchTools(d *ports.Decoder, node ports.Node, tools *ports.ToolSelection) {
	var on []string
	rest := true
	for _, field := range node.Fields {
		switch enabled := d.Bool(field.Value, false); {
		case field.Name == "*":
			rest = enabled
		case enabled:
			on = append(on, field.Name)
		default:
			deny(d, field.Value, tools, field.Name)
		}
	}
	// Where such mappings come from, edit and write are one permission.
	for _, pair := range [][2]string{{"edit", "write"}, {"write", "edit"}} {
		if node.Has(pair[0]) && !slices.Contains(on, pair[0]) && !node.Has(pair[1]) {
			tools.Deny = append(tools.Deny, pair[1])
		}
	}
	if rest {
		on = append(on, "*")
	}
	tools.AllKinds, tools.Allow = true, append([]string{}, on...)
}

// toolEntries splits at commas and spaces outside parentheses. It drops the marks
// that are left of a list that was not valid YAML.
func toolEntries(d *ports.Decoder, node ports.Node) []string {
	var entries []string
	depth, start := 0, 0
	text := strings.ReplaceAll(strings.Join(d.Texts(node), ","), " (", "(")
	add := func(end int) {
		if entry := strings.Trim(text[start:end], ",;，、[]\"'`- \t\n\u00a0"); entry != "" {
			entries = append(entries, entry)
		}
		start = end
	}
	for i, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		case depth == 0 && (unicode.IsSpace(r) || strings.ContainsRune(",;，、", r)):
			add(i)
		}
	}
	add(len(text))
	if slices.Contains(entries, "true") || slices.Contains(entries, "false") { // a mapping that did not parse
		d.Fail(node, `%s is not a list of tools; if it holds lines of "tool: true", indent them all alike`, node.Key)
	}
	if depth > 0 {
		d.Fail(node, `%s has a "(" that is never closed; add the ")"`, node.Key)
	}
	return entries
}
