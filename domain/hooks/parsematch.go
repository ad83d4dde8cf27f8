package hooks

import (
	"slices"

	"icode/ports"
)

func (p *parser) match(n ports.Node, event Event) (match Match, usable bool) {
	p.keys(n, "profile", "profiles", "tool_kind", "tool_name", "args")
	match = Match{
		Profile:  p.condition(n.Get("profile")),
		ToolKind: p.condition(n.Get("tool_kind")),
		ToolName: p.condition(n.Get("tool_name")),
	}
	for _, profile := range p.List(n.Get("profiles")) {
		match.Profiles = append(match.Profiles, p.condition(profile))
	}
	usable = true
	for _, field := range p.entries(n.Get("args")) {
		tests := p.keys(field.Value, "equals", "contains", "regex")
		condition := Condition{Name: field.Name, Contains: p.condition(tests.Get("contains"))}
		if equals := tests.Get("equals"); equals.Kind != ports.NodeNull {
			condition.Equals = new(p.condition(equals))
		}
		var err error
		if condition.Regex, err = p.checks.Compile(p.condition(tests.Get("regex"))); err != nil {
			p.doubt(tests.Get("regex"), "this hook cannot run: %.200v; correct the regex", err)
			usable = false
		}
		match.Args = append(match.Args, condition)
	}
	p.checkCanHold(n, match, event)
	return match, usable
}

// checkCanHold objects to conditions that no occasion could meet.
func (p *parser) checkCanHold(n ports.Node, m Match, event Event) {
	never := func(at ports.Node, why any) { p.doubt(at, "this hook can match nothing: %v", why) }
	withCalls := []Event{BeforeToolCall, AfterToolCall, ToolError, ApprovalRequested, ApprovalResolved}
	if (m.ToolKind+m.ToolName != "" || len(m.Args) > 0) && !slices.Contains(withCalls, event) {
		never(n, string(event)+" has no tool; remove tool_kind, tool_name and args")
	}
	if m.Profile != "" && len(m.Profiles) > 0 && !slices.Contains(m.Profiles, m.Profile) {
		never(n.Get("profile"), "profile is not among profiles; keep one of the two keys")
	}
	if err := p.checks.Kind(p.checks.Tools, m.ToolKind); m.ToolKind != "" && err != nil {
		never(n.Get("tool_kind"), err)
	}
	if err := p.checks.Name(p.checks.Tools, ports.ToolKind(m.ToolKind), m.ToolName); m.ToolName != "" && err != nil {
		never(n.Get("tool_name"), err)
	}
	kinds := []ports.ToolKind{ports.KindShell, ports.KindRead, ports.KindWrite}
	builtIn := slices.Contains(kinds, ports.ToolKind(m.ToolKind)) ||
		(m.ToolKind == "" && slices.Contains([]string{"bash", "read_file", "write_file", "edit_file"}, m.ToolName))
	ours := map[string]string{
		"file_path": "path", "filePath": "path", "file": "path", "cmd": "command",
		"old_str": "old_string", "new_str": "new_string",
	}
	for _, condition := range m.Args {
		if name := ours[condition.Name]; builtIn && name != "" {
			never(n.Get("args").Get(condition.Name), "icode calls that argument "+name)
		}
	}
}

// condition insists on text, since true or 1.0 could be spelled in several ways.
func (p *parser) condition(n ports.Node) string {
	if n.Kind != ports.NodeText && n.Kind != ports.NodeNull {
		p.Fail(n, "%s is %s, which is not text; write one value, in quotes", n.Key, n.Describe())
	}
	return n.Text
}
