package shell

import (
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

const termWidth = 22

// manPages explains the commands and keys.
type manPages struct {
	env   ui.Env
	table func() action.Table
}

func (m manPages) actions() action.Table {
	return action.Table{
		{
			Name:      "man",
			Usage:     "[command]",
			Help:      "List commands and keys, or explain one",
			Arguments: m.manArguments,
			Run:       m.man,
		},
	}
}

// man explains one command, or lists every command and key.
func (m manPages) man(name string) {
	if name == "" {
		widget.ShowText(m.env, m.env.T("Commands and keys"), m.overview)
		return
	}
	a, found := m.table().Named(strings.TrimPrefix(name, "/"))
	if !found {
		m.table().SayUnknown(m.env, strings.TrimPrefix(name, "/"))
		return
	}
	title := strings.TrimSpace("/" + a.Name + " " + a.Usage)
	widget.ShowText(m.env, title, func(width int) []ui.Line { return m.page(a, width) })
}

func (m manPages) page(a action.Action, width int) []ui.Line {
	lines := ui.WrapText(strings.TrimSpace(m.env.T(a.Help)+"\n\n"+m.env.T(a.More)), ui.Style{}, width)
	var facts []ui.Line
	if len(a.Aliases) > 0 {
		facts = append(facts, entry(m.env.T("Also"), "/"+strings.Join(a.Aliases, ", /"), width)...)
	}
	if len(a.Keys) > 0 {
		facts = append(facts, entry(m.env.T("Key"), keyLabels(a), width)...)
	}
	if a.Arguments != nil {
		for _, argument := range a.Arguments() {
			if argument.Help != "" {
				facts = append(facts, entry(argument.Value, m.env.T(argument.Help), width)...)
			}
		}
	}
	if len(facts) > 0 {
		lines = append(append(lines, nil), facts...)
	}
	return lines
}

func (m manPages) overview(width int) []ui.Line {
	commands := []ui.Line{{ui.Strong(theme.Text, m.env.T("Commands"))}}
	keys := []ui.Line{nil, {ui.Strong(theme.Text, m.env.T("Keys"))}}
	for _, a := range m.table() {
		if a.Name != "" {
			commands = append(commands, entry("/"+a.Name+" "+a.Usage, m.env.T(a.Help), width)...)
		}
		if len(a.Keys) > 0 {
			keys = append(keys, entry(keyLabels(a), m.env.T(a.Help), width)...)
		}
	}
	for _, key := range widgetKeys() {
		keys = append(keys, entry(key.keys, m.env.T(key.help), width)...)
	}
	return append(commands, keys...)
}

// tip is a key, or several, and what it does.
type tip struct {
	keys string
	help ui.Msg
}

// widgetKeys are those that the composer and the transcript handle themselves.
func widgetKeys() []tip {
	return []tip{
		{"Enter", "Send; during a turn, steer it"},
		{"Up", "Earlier prompts"},
		{"Esc Esc", "Go back to before an earlier turn"},
		{"PgUp, PgDn", "Scroll"},
		{"Ctrl+End", "Go to the newest text"},
		{"@", "Mention a file"},
		{"!", "Run a shell command"},
		{"#, $", "Switch agent, or model"},
	}
}

func keyLabels(a action.Action) string {
	labels := make([]string, len(a.Keys))
	for i, key := range a.Keys {
		labels[i] = ui.KeyLabel(key)
	}
	return strings.Join(labels, ", ")
}

func entry(term, meaning string, width int) []ui.Line {
	rows := ui.WrapText(meaning, ui.Style{Fg: theme.Muted}, width-termWidth)
	return widget.Indent(widget.Cell(theme.Secondary, term, termWidth), rows)
}

func (m manPages) manArguments() (arguments []action.Argument) {
	for _, a := range m.table() {
		if a.Name != "" {
			arguments = append(arguments, action.Argument{Value: a.Name, Help: a.Help})
		}
	}
	return arguments
}
