package profile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

const (
	defaultConcurrency = 3
	maxToolNameBytes   = 64
)

// shortcuts decodes sub_agents for the profile of the given name.
func shortcuts(d *ports.Decoder, node ports.Node, own string) ports.Shortcuts {
	node = d.Map(node, "max_total_concurrency", "agents")
	var set ports.Shortcuts
	for _, item := range d.List(node.Get("agents")) {
		shortcut := shortcut(d, item)
		switch same := func(other ports.Shortcut) bool { return strings.EqualFold(other.Profile, shortcut.Profile) }; {
		case shortcut.Profile == "":
			d.Warn(item, "%s is ignored; give it a profile", item.Key)
			continue
		case strings.EqualFold(shortcut.Profile, own):
			d.Fail(item, "%s names the profile itself; name another", item.Key)
		case slices.ContainsFunc(set.Agents, same):
			d.Fail(item, "%s lists %s a second time; remove one", item.Key, shortcut.Profile)
		case slices.ContainsFunc(set.Agents, func(other ports.Shortcut) bool { return other.Tool == shortcut.Tool }):
			d.Fail(item, "%s has the tool name %s, like an earlier one; give it another tool_name", item.Key, shortcut.Tool)
		}
		set.Agents = append(set.Agents, shortcut)
	}
	if total := node.Get("max_total_concurrency"); len(set.Agents) > 0 || total.Kind != ports.NodeNull {
		set.MaxConcurrency = concurrency(d, total)
	}
	return set
}

// shortcut also reads a bare name, which is what people write first.
func shortcut(d *ports.Decoder, item ports.Node) ports.Shortcut {
	profile := item
	if !item.IsScalar() {
		profile = d.Map(item, "profile", "tool_name", "tool_description", "max_concurrency").Get("profile")
	}
	written := d.Text(item.Get("tool_name"))
	tool := toolName(cmp.Or(written, strings.ReplaceAll(d.Text(profile), "-", "_")))
	if written != "" && tool != written {
		d.Fail(item.Get("tool_name"), "tool_name %.80q cannot be a tool's name; "+
			"use up to %d letters, digits, - and _, with a letter or _ first", written, maxToolNameBytes)
	}
	return ports.Shortcut{
		Profile: d.Text(profile), Tool: tool,
		Description: d.Text(item.Get("tool_description")), MaxConcurrency: concurrency(d, item.Get("max_concurrency")),
	}
}

// toolName is the nearest that every provider accepts.
func toolName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	if name != "" && name[0] <= '9' {
		name = "_" + name
	}
	return name[:min(len(name), maxToolNameBytes)]
}

func concurrency(d *ports.Decoder, node ports.Node) int {
	count := d.Int(node, defaultConcurrency)
	if count == 0 { // iCode loads such a file
		d.Warn(node, "%s is 0, so it is %d; write 1 or more", node.Key, defaultConcurrency)
		return defaultConcurrency
	}
	if count < 0 {
		d.Fail(node, "%s is %d; write 1 or more", node.Key, count)
	}
	return count
}

// withSubAgents adds to a built-in's document its keys that concern sub-agents.
func withSubAgents(document ports.Node, agent ports.AgentProfile) ports.Node {
	if agent.ReadOnly {
		document = document.With("read_only", ports.Node{Kind: ports.NodeBool, Text: "true"})
	}
	if len(agent.Shortcuts.Agents) == 0 {
		return document
	}
	number := func(n int) ports.Node { return ports.Node{Kind: ports.NodeNumber, Text: strconv.Itoa(n)} }
	list := ports.Node{Kind: ports.NodeList}
	for _, shortcut := range agent.Shortcuts.Agents {
		list.Items = append(list.Items, ports.Node{}.
			With("profile", ports.TextNode(shortcut.Profile)).
			With("tool_name", ports.TextNode(shortcut.Tool)).
			With("max_concurrency", number(shortcut.MaxConcurrency)))
	}
	return document.With("sub_agents", ports.Node{}.With("max_total_concurrency", number(agent.Shortcuts.MaxConcurrency)).With("agents", list))
}
