package profile

import (
	"slices"
	"strings"

	"icode/ports"
)

// Document writes a built-in profile in the keys of a file.
func Document(agent ports.AgentProfile) ports.Node {
	kinds := ports.Node{Kind: ports.NodeList}
	for _, kind := range agent.ToolKinds {
		kinds.Items = append(kinds.Items, ports.TextNode(string(kind)))
	}
	document := ports.Node{}.
		With("name", ports.TextNode(agent.Name)).
		With("id", ports.TextNode(agent.ID)).
		With("display_name", ports.TextNode(agent.DisplayName)).
		With("description", ports.TextNode(agent.Description)).
		With("instructions", ports.TextNode(agent.Instructions)).
		With("tools", ports.Node{}.With("builtins", kinds))
	if agent.SubAgentOnly {
		document = document.With("sub_agent_only", ports.Node{Kind: ports.NodeBool, Text: "true"})
	}
	return withSubAgents(document, agent)
}

// Reset is a built-in's profile with the skills, MCP servers and memory of the
// user's. It reports whether there were any.
func Reset(builtin ports.AgentProfile, own ports.Node) (document ports.Node, kept bool) {
	document = Document(builtin)
	for _, key := range []string{"skills", "memory"} {
		if value := own.Get(key); len(value.Fields) > 0 {
			document, kept = document.With(key, value), true
		}
	}
	if servers := own.Get("tools").Get("mcp"); len(servers.Items) > 0 {
		document, kept = document.With("tools", document.Get("tools").With("mcp", servers)), true
	}
	return document, kept
}

// KeepUnknown adds to a profile what an editor cannot have meant to drop: the
// stored id, and the stored keys that icode does not know.
func KeepUnknown(tools ports.ToolCatalog, document, stored ports.Node) ports.Node {
	return keep(document, stored, append(FromYAML(tools, stored).Unknown, "id"))
}

func keep(node, stored ports.Node, unknown []string) ports.Node {
	if node.Kind != ports.NodeMap && node.Kind != ports.NodeNull {
		return node
	}
	for _, field := range stored.Fields {
		if slices.Contains(unknown, field.Value.Key) && !node.Has(field.Name) {
			node = node.With(field.Name, field.Value)
		} else if inner := keep(node.Get(field.Name), field.Value, unknown); inner.Kind == ports.NodeMap {
			node = node.With(field.Name, inner)
		}
	}
	return node
}

// Mask hides a profile's secrets.
func Mask(document ports.Node) ports.Node {
	return eachSecret(document, ports.Node{}, "", func(ports.Node, ports.Node, string) ports.Node { return ports.TextNode(ports.SecretMask) })
}

// Unmask puts the stored secret in the place of each mask.
func Unmask(document, stored ports.Node) (unmasked ports.Node, err error) {
	unmasked = eachSecret(document, stored, "", func(value, secret ports.Node, key string) ports.Node {
		if value.Text != ports.SecretMask {
			return value
		}
		if !secret.IsScalar() {
			err = ports.Errorf(ports.CodeInvalidInput, "%s is %s, and no secret is stored there. Send the real value.", key[1:], ports.SecretMask)
		}
		return secret
	})
	return unmasked, err
}

// eachSecret replaces each secret, given its counterpart in the stored profile.
// Its key starts with a dot, and leaves out places in lists.
func eachSecret(node, stored ports.Node, key string, replace func(value, stored ports.Node, key string) ports.Node) ports.Node {
	if node.IsScalar() && node.Text != "" && isSecret(key, node) {
		return replace(node, stored, key)
	}
	node.Fields, node.Items = slices.Clone(node.Fields), slices.Clone(node.Items)
	for i, field := range node.Fields {
		node.Fields[i].Value = eachSecret(field.Value, stored.Get(field.Name), key+"."+field.Name, replace)
	}
	for i, item := range node.Items {
		node.Items[i] = eachSecret(item, counterpart(node.Items, i, stored.Items), key, replace)
	}
	return node
}

func isSecret(key string, value ports.Node) bool {
	under := func(parent string) bool { return strings.HasPrefix(key+".", parent+".") }
	return under(".tools.mcp.env") || under(".tools.mcp.headers") || under(".acp.env") || under(".acp.args") ||
		(under(".acp.config_options") && value.Kind == ports.NodeText) || strings.HasSuffix(key, ".api_key")
}

// counterpart goes by name. An item without one goes by its place, and only in a
// list of the same length, so that no secret moves to where it does not belong.
func counterpart(items []ports.Node, index int, stored []ports.Node) ports.Node {
	name := items[index].Get("name").Text
	for i, candidate := range stored {
		if strings.EqualFold(candidate.Get("name").Text, name) && (name != "" || (i == index && len(items) == len(stored))) {
			return candidate
		}
	}
	return ports.Node{}
}
