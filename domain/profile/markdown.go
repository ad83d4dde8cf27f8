package profile

import (
	"slices"
	"strings"

	"icode/ports"
)

// Markdown is a Markdown profile as it was parsed.
type Markdown struct {
	Source ports.AgentSource
	// Fields is the frontmatter; its File is the profile's path.
	Fields ports.Node
	Body   string
	// Plugin names the plugin that brings it, if any.
	Plugin string
}

// A keyGroup reads some keys of the frontmatter. The profile that it is given
// may be an inherited one, so it sets only what the file sets, and replaces
// slices and maps instead of changing them.
type keyGroup struct {
	keys []string
	read func(d *ports.Decoder, top ports.Node, agent *ports.AgentProfile)
}

func keyGroups() []keyGroup {
	return []keyGroup{
		identityKeys(),
		toolKeys(),
		permissionKeys(),
		modelKeys(),
		delegationKeys(),
		menuKeys(),
		promptKeys(),
	}
}

// FromMarkdown decodes a Markdown profile. One that inherits is completed by NewSet.
func FromMarkdown(tools ports.ToolCatalog, file Markdown) Entry {
	entry := file.onto(tools, ports.AgentProfile{Tools: ports.ToolSelection{AllKinds: true}})
	entry.markdown = &file
	inherits := entry.Profile.PromptMode == ports.PromptInherit
	switch {
	case entry.Err != nil:
	case inherits && file.Body != "":
		entry.Err = file.Fields.Errorf("system_prompt_mode: inherit keeps the inherited prompt; remove the text below the frontmatter, or write append")
	case !inherits && file.Body == "":
		entry.Err = file.Fields.Errorf("the profile has no prompt; write it below the frontmatter")
	}
	return entry
}

// FromSystemFile decodes SYSTEM.md, which changes in the default agent only what it sets.
func FromSystemFile(tools ports.ToolCatalog, file Markdown) Entry {
	file.Fields = file.Fields.With("name", ports.TextNode(defaultAgent))
	entry := file.onto(tools, ports.AgentProfile{})
	entry.markdown, entry.overlay = &file, true
	return entry
}

// onto applies what the file sets to a profile.
func (m Markdown) onto(tools ports.ToolCatalog, agent ports.AgentProfile) Entry {
	d := ports.Decoder{Tools: tools}
	groups := keyGroups()
	known := make([]string, 0, 64) // room for all, since this runs for each of hundreds of files
	for _, group := range groups {
		known = append(known, group.keys...)
	}
	top := d.Map(respell(&d, m.Fields, known), known...)
	agent.Source, agent.Path = m.Source, m.Fields.File
	if m.Body != "" {
		agent.Instructions, agent.Markdown, agent.PromptMode = m.Body, true, ports.PromptReplace
	}
	for _, group := range groups {
		group.read(&d, top, &agent)
	}
	return Entry{Profile: agent, Err: d.Err, Warnings: d.Warnings, Unknown: d.Unknown, tools: tools}
}

// respell gives each key its usual spelling, since other programs write
// disallowed_tools or Tools, and a restriction that went unread would widen access.
func respell(d *ports.Decoder, top ports.Node, known []string) ports.Node {
	fields := top.Fields
	if !slices.ContainsFunc(fields, func(field ports.Field) bool { return !slices.Contains(known, field.Name) }) {
		return top
	}
	top.Fields = make([]ports.Field, 0, len(fields))
	for _, field := range fields {
		if !slices.Contains(known, field.Name) {
			field.Name = usualKey(d, field, known)
		}
		if top.Has(field.Name) {
			d.Fail(field.Value, "%s means the same as the key on line %d; keep one of them", field.Value.Key, top.Get(field.Name).Line)
		}
		top.Fields = append(top.Fields, field)
	}
	return top
}

func usualKey(d *ports.Decoder, field ports.Field, known []string) string {
	folded := fold(field.Name)
	switch folded {
	case "allowedtools":
		return "tools"
	case "deniedtools", "denytools", "disabledtools", "excludetools", "excludedtools":
		return "disallowedTools"
	case "deniedmodels", "disallowedmodels", "disabledmodels":
		return "deny_models"
	case "subagents":
		return "allowed_subagents"
	case "permissions":
		return "permission"
	case "disabled":
		return "disable"
	}
	if i := slices.IndexFunc(known, func(key string) bool { return fold(key) == folded }); i >= 0 {
		return known[i]
	}
	if key := ports.Nearest(field.Name+" ", []string{"tools ", "disallowedTools ", "permission ",
		"allowed_models ", "allowed_efforts ", "deny_models ", "restrict_models_to_menu ", "spawn_constraints "}); key != "" {
		d.Warn(field.Value, "unknown key %.80q is read as %s", field.Name, strings.TrimSpace(key))
		return strings.TrimSpace(key)
	}
	return field.Name
}

// commaList reads a YAML list, or one text with commas.
func commaList(d *ports.Decoder, node ports.Node) []string {
	var items []string
	for _, text := range d.Texts(node) {
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

// setText sets a field if the file has a value for it.
func setText(d *ports.Decoder, node ports.Node, field *string) {
	if node.Kind != ports.NodeNull {
		*field = d.Text(node)
	}
}

func fold(name string) string { return ports.FoldName(name) }
