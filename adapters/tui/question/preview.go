package question

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"icode/adapters/tui/diffview"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// arguments is a call's JSON object.
type arguments map[string]json.RawMessage

func parseArguments(text string) (parsed arguments, ok bool) {
	err := json.Unmarshal([]byte(text), &parsed)
	return parsed, err == nil && parsed != nil
}

// text is a string's content, or any other value as JSON.
func (a arguments) text(name string) (text string) {
	if json.Unmarshal(a[name], &text) != nil {
		return string(a[name])
	}
	return text
}

// commandName finds the argument that holds a command, if exactly one does.
func (a arguments) commandName(view ports.View) (name string, ok bool) {
	for candidate := range a {
		if view.Terminal != nil && a.text(candidate) == view.Terminal.Command {
			if ok {
				return "", false
			}
			name, ok = candidate, true
		}
	}
	return name, ok
}

func (a arguments) lines(width int) (lines []ui.Line) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		label := ui.Ink(theme.Muted, ui.Line{{Text: name}}.Truncate(width/3).String()+": ")
		lines = append(lines, widget.Indent(label, widget.Paragraph(theme.Text, a.text(name))(width-ui.Width(label.Text)))...)
	}
	return lines
}

// preview shows all that a call would do.
func preview(env ui.Env, asked ports.Approval, width int) []ui.Line {
	given, isObject := parseArguments(asked.Arguments)
	switch view := asked.Preview; {
	case view.Diffs() != nil:
		var lines []ui.Line
		for _, diff := range view.Diffs() {
			lines = slices.Concat(lines, []ui.Line{nil}, fileChange(env, diff, width))
		}
		return lines[1:]
	case view.Terminal != nil:
		if name, ok := given.commandName(view); ok {
			delete(given, name)
		}
		command := ui.WrapText(view.Terminal.Command, ui.Style{Attr: ui.Bold}, width-2)
		return append(widget.Indent(ui.Strong(theme.Primary, "$ "), command), given.lines(width)...)
	case isObject:
		return given.lines(width)
	}
	return widget.Paragraph(theme.Text, asked.Arguments)(width)
}

func fileChange(env ui.Env, diff ports.DiffView, width int) []ui.Line {
	lines := ui.Wrap(append(ui.Line{ui.Ink(theme.Muted, diff.Path+"  ")}, diffview.Summary(diff, env.Catalogue)...), width)
	if diff.Unified == "" && diff.Added+diff.Removed > 0 {
		return append(lines, widget.Paragraph(theme.Warning, env.T("The change is too large to show."))(width)...)
	}
	return append(lines, diffview.Lines(diff, width)...)
}

// editable is the text to edit for a call, its command if it has one, and the
// way from an edit of it back to arguments.
func editable(asked ports.Approval) (text string, toArguments func(string) (string, bool)) {
	given, _ := parseArguments(asked.Arguments)
	if name, ok := given.commandName(asked.Preview); ok {
		return given.text(name), func(command string) (string, bool) {
			given[name], _ = json.Marshal(command) // a string always encodes
			encoded, err := json.Marshal(given)
			return string(encoded), err == nil
		}
	}
	var indented bytes.Buffer
	if text = asked.Arguments; json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = indented.String()
	}
	return text, func(edited string) (string, bool) {
		_, ok := parseArguments(edited)
		return strings.TrimSpace(edited), ok
	}
}
