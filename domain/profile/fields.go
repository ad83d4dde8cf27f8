package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"icode/ports"
)

// The prompt fields that are not just one more section of a built-in prompt.
const (
	FieldIdentity    = "system.identity"
	FieldCoding      = "system.coding"
	FieldReplyStyle  = "system.reply_style"
	FieldShared      = "system.shared"
	FieldSub         = "delegation.sub.notice"
	FieldIndependent = "delegation.independent.notice"
)

// maxFieldBytes keeps variables from multiplying a field.
const maxFieldBytes = 256 << 10

// SectionFields lists the sections of a built-in prompt, in order.
func SectionFields() []string {
	return []string{FieldIdentity, "system.language", "system.intent_tool_use", FieldCoding, "system.research", "system.public_artifacts",
		"system.context", "system.environment", "system.project", FieldReplyStyle, "system.ultimate_reminders"}
}

// Fields decodes a mapping from ids to text. An id may also be written as nested keys.
func Fields(d *ports.Decoder, node ports.Node) map[string]string {
	if node.Kind != ports.NodeMap {
		d.Map(node)
		return nil
	}
	fields := map[string]string{}
	var walk func(prefix string, node ports.Node)
	walk = func(prefix string, node ports.Node) {
		for _, field := range node.Fields {
			id := prefix + strings.ToLower(field.Name)
			if field.Value.Kind == ports.NodeMap && !isField(d.Tools, id) {
				walk(id+".", field.Value)
				continue
			}
			if _, twice := fields[id]; twice {
				d.Fail(field.Value, "%s is set twice; keep one", id)
			} else if !isField(d.Tools, id) {
				d.Fail(field.Value, "%.80q is no prompt field%s", id, fieldHint(id))
			}
			fields[id] = d.Text(field.Value)
		}
	}
	walk("", node)
	return fields
}

func textFields() []string { return append(SectionFields(), FieldShared, FieldSub, FieldIndependent) }

func isField(tools ports.ToolCatalog, id string) bool {
	if tool, _, ok := toolField(id); ok {
		return isToolEntry(tools, tool)
	}
	return slices.Contains(textFields(), id)
}

func fieldHint(id string) string {
	if hint := ports.DidYouMean(id, textFields()); hint != "" {
		return hint
	}
	return "; write one such as system.shared, system.language or tool.bash.guidance"
}

func toolField(id string) (tool, part string, ok bool) {
	rest, ok := strings.CutPrefix(id, "tool.")
	tool, part, _ = strings.Cut(rest, ".")
	return tool, part, ok && (part == "description" || part == "guidance") && !hasWildcard(tool)
}

// Variables decodes the names that fields may use.
func Variables(d *ports.Decoder, node ports.Node) map[string]string {
	if node.Kind != ports.NodeMap {
		d.Map(node)
	}
	variables := map[string]string{}
	for _, field := range node.Fields {
		if !isVariable(field.Name) || strings.HasSuffix(field.Name, "_prompt") {
			d.Fail(field.Value, "%.80q cannot be a variable's name; use up to 60 letters, digits and _, with no digit first and no _prompt last", field.Name)
		}
		variables[field.Name] = d.Text(field.Value)
	}
	return variables
}

func isVariable(name string) bool {
	return name != "" && len(name) <= 60 && name[0] > '9' && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// LayFields lays fields over those before them, with their variables filled in, in one pass.
func LayFields(tools ports.ToolCatalog, low, high, variables map[string]string) (map[string]string, error) {
	filled := make(map[string]string, len(high))
	for _, id := range slices.Sorted(maps.Keys(high)) {
		var err error
		size := len(high[id])
		filled[id] = Expand(high[id], func(name string) (string, bool) {
			value, known := variables[name]
			if !known && isVariable(name) {
				err = fmt.Errorf("%s uses ${%s}, which is not set; add it to %s in settings.yaml", id, name, ports.PromptVariablesSection)
			}
			size += len(value)
			return value, known && size <= maxFieldBytes
		})
		if size > maxFieldBytes {
			err = fmt.Errorf("%s is longer than %d KiB; shorten it", id, maxFieldBytes>>10)
		}
		if err != nil {
			return nil, err
		}
	}
	low = maps.Clone(low)
	maps.DeleteFunc(low, func(id, _ string) bool { // another name for the same tool loses too
		return slices.ContainsFunc(slices.Collect(maps.Keys(filled)), func(other string) bool {
			return sameToolField(tools, id, other)
		})
	})
	return merged(low, filled), nil
}

func sameToolField(tools ports.ToolCatalog, a, b string) bool {
	toolA, partA, ok := toolField(a)
	toolB, partB, _ := toolField(b)
	meaning := func(name string) string { return cmp.Or(tools.Meaning(name), fold(name)) }
	return ok && partA == partB && meaning(toolA) == meaning(toolB)
}

// DescribeTool is a tool's description as the fields leave it.
func DescribeTool(tools ports.ToolCatalog, tool ports.ToolSpec, fields map[string]string) string {
	description, guidance := tool.Description, ""
	for _, id := range slices.Sorted(maps.Keys(fields)) {
		switch name, part, ok := toolField(id); {
		case !ok || fields[id] == "" || !describes(tools, name, tool):
		case part == "description":
			description = fields[id]
		default:
			guidance = "\n\nGuidance from the user: " + fields[id]
		}
	}
	return description + guidance
}

// describes reports whether a field for a name is meant for a tool. The name of a
// kind leaves out its helpers, and the shortcuts that a profile describes itself.
func describes(tools ports.ToolCatalog, name string, tool ports.ToolSpec) bool {
	if fold(name) == fold(tool.Name) || tools.Meaning(name) == tool.Name {
		return true
	}
	family, _ := tools.Family(tool.Kind)
	entry, declared := family.Tool(tool.Name)
	shortcut := tool.Kind == ports.KindSubAgent && !declared
	return !entry.Helper && !shortcut && names(tools, name, tool)
}

// Layered joins a layer to a prompt.
func Layered(prompt string, layer ports.PromptLayer) string {
	prompt = strings.TrimSpace(prompt)
	switch layer.Mode {
	case "", ports.PromptInherit:
		return prompt
	case ports.PromptReplace:
		return layer.Text
	case ports.PromptWrap:
		return strings.Replace(layer.Text, parentPrompt, prompt, 1)
	case ports.PromptPersona:
		if !strings.HasPrefix(prompt, "You are") {
			break
		}
		_, prompt, _ = strings.Cut(prompt, "\n\n")
		fallthrough
	case ports.PromptPrepend:
		return strings.TrimSpace(layer.Text + "\n\n" + prompt)
	case ports.PromptAppend:
	}
	return strings.TrimSpace(prompt + "\n\n" + layer.Text)
}

// Declarations lists what an agent and its model say of prompts in a position, weakest first.
func Declarations(agent ports.AgentProfile, model ports.ModelProfile, position ports.Position, models ports.Models) (layers []ports.PromptLayer, overrides []ports.PromptOverrides) {
	overrides = append(overrides, model.Overrides.At(position))
	for _, declared := range agent.Overrides {
		overrides = append(overrides, declared.At(position))
	}
	for _, entries := range append(slices.Clip(agent.Menu.Supplanted), agent.Menu.Entries) {
		entry := entryFor(entries, model, models)
		if layer := entry.Prompt.At(position); layer.Text != "" {
			layers = append(layers, layer)
		}
		overrides = append(overrides, entry.Overrides.At(position))
	}
	return layers, overrides
}
