package profile

import (
	"cmp"
	"slices"
	"strings"

	"icode/ports"
)

// permissionKeys are other programs' ways to restrict an agent. They can take a
// tool away or have it asked about, and never lift an approval.
func permissionKeys() keyGroup {
	return keyGroup{
		keys: []string{"permission", "permission_mode", "hooks"},
		read: func(d *ports.Decoder, top ports.Node, agent *ports.AgentProfile) {
			applyPermissions(d, allowedCommands(d, permissionRules(d, top.Get("permission")), agent), agent)
			guardHooks(d, top.Get("hooks"), &agent.Tools)
			switch mode := top.Get("permission_mode"); fold(d.Text(mode)) {
			case "", "default", "manual":
			case "auto", "review", "yolo", "acceptedits", "dontask", "bypasspermissions":
				d.Warn(mode, "%s is ignored: the session's approval mode applies", mode.Key)
			case "plan":
				agent.ReadOnly = true
			default:
				d.Warn(mode, "%s is %s, which is unknown, so the agent may only read", mode.Key, mode.Describe())
				agent.ReadOnly = true
			}
		},
	}
}

// guardHooks takes away the tools whose calls a hook in the file was to check first.
func guardHooks(d *ports.Decoder, hooks ports.Node, tools *ports.ToolSelection) {
	if hooks.Kind != ports.NodeNull {
		d.Warn(hooks, "hooks in a profile are not run")
	}
	checks := hooks.Get("PreToolUse").Items
	if other := hooks.Get("PreToolUse"); other.Kind == ports.NodeMap || other.IsScalar() {
		checks = []ports.Node{other}
	} else if strings.Contains(hooks.Text, "PreToolUse") { // it was not valid YAML
		checks = []ports.Node{hooks}
	}
	for _, hook := range checks {
		guarded := strings.Split(hook.Get("matcher").Text, "|")
		if slices.ContainsFunc(guarded, func(name string) bool { return !isToolName(d.Tools, name) }) {
			guarded = []string{string(ports.KindShell), string(ports.KindWrite), string(ports.KindMCP)}
		}
		d.Warn(hook, "the agent does not get %s, which this hook was to check", strings.Join(guarded, ", "))
		tools.Deny = slices.Concat(tools.Deny, guarded)
	}
}

// A permission gives a tool, or the calls of it that match a pattern, an effect.
type permission struct {
	tool, pattern string
	effect        ports.Node
}

// permissionRules flattens one effect, a mapping by tool, or a list of rules.
func permissionRules(d *ports.Decoder, node ports.Node) []permission {
	if node.IsScalar() {
		return []permission{{"*", "*", node}}
	}
	var rules []permission
	for _, item := range node.Items {
		action := d.Text(item.Get("action"))
		if action == "" {
			d.Fail(item, "%s has no action; write the tool that the rule is for", item.Key)
		}
		rules = append(rules, permission{action, d.Text(item.Get("resource")), item.Get("effect")})
	}
	for _, tool := range node.Fields {
		if strings.Contains(tool.Name, " ") { // a command, written one level too high
			rules = append(rules, permission{"bash", tool.Name, tool.Value})
		} else if tool.Value.Kind != ports.NodeMap {
			rules = append(rules, permission{tool.Name, "*", tool.Value})
		}
		for _, pattern := range tool.Value.Fields {
			rules = append(rules, permission{tool.Name, pattern.Name, pattern.Value})
		}
	}
	return rules
}

func (p permission) whole() bool  { return p.pattern == "" || p.pattern == "*" }
func (p permission) denies() bool { return strings.EqualFold(p.effect.Text, "deny") }

// allowedCommands turns a denial of the shell, with commands allowed after it,
// into a limit on the shell. It returns the rules that are left to apply.
func allowedCommands(d *ports.Decoder, rules []permission, agent *ports.AgentProfile) []permission {
	closes := func(rule permission) bool {
		return rule.whole() && rule.denies() && (isShell(d, rule.tool) || rule.tool == "*")
	}
	var patterns []string
	closed := false
	for _, rule := range rules {
		switch effect := strings.ToLower(rule.effect.Text); {
		case closes(rule):
			patterns, closed = nil, true
		case closed && isShell(d, rule.tool) && !rule.whole() && (effect == "allow" || effect == "ask"):
			patterns = append(patterns, rule.pattern)
		}
	}
	if !limitShell(agent, patterns) {
		return rules
	}
	rules = slices.DeleteFunc(rules, func(rule permission) bool { return closes(rule) && rule.tool != "*" })
	return append(rules, permission{"bash", "*", ports.TextNode("allow")})
}

func applyPermissions(d *ports.Decoder, rules []permission, agent *ports.AgentProfile) {
	tools := &agent.Tools
	var open []string // the tools that are named after a denial of all
	for _, rule := range rules {
		name, whole := rule.tool, rule.whole()
		if fold(name) == "edit" {
			name = string(ports.KindWrite)
		}
		effect := strings.ToLower(rule.effect.Text)
		switch {
		case name == "doom_loop":
		case name == "external_directory":
			agent.Approval.Outside = agent.Approval.Outside || effect != "allow"
		case effect == "allow" || effect == "ask":
			if effect == "ask" {
				meant := cmp.Or(d.Tools.Meaning(name), name)
				agent.Approval.Always = append(slices.Clip(agent.Approval.Always), meant, name)
			}
			if open != nil && whole {
				open = append(open, name)
			}
		case effect == "deny" && whole && name == "*":
			open = []string{}
		case effect == "deny" && whole:
			if slices.ContainsFunc(rules, func(other permission) bool { return other.tool == rule.tool && other.effect.Text != rule.effect.Text }) {
				d.Warn(rule.effect, "icode cannot allow a part of %s, so the agent does not get it at all", rule.tool)
			}
			deny(d, rule.effect, tools, name)
		case effect == "deny" && denyPart(d, agent, name, rule.pattern):
		case !slices.Contains(tools.Deny, name):
			d.Warn(rule.effect, "icode cannot apply %s, so the agent does not get %s at all", rule.effect.Key, rule.tool)
			tools.Deny = append(slices.Clip(tools.Deny), name)
		}
	}
	if open != nil {
		tools.Within = append(slices.Clip(tools.Within), open)
	}
}
