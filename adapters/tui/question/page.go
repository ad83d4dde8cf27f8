package question

import (
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/markdown"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// page is one question of a form: its options, and a field for the user's own
// words. Those are the answer, or beside a chosen option a note on it.
type page struct {
	*widget.Form
	field   ports.FormField
	options []*widget.Toggle
	words   *widget.Input
	advance func()
}

func newPage(c *Card, field ports.FormField, alone bool, advance func()) *page {
	env, p := c.env, &page{field: field, advance: advance}
	text := widget.NewText(func(width int) []ui.Line {
		if c.deps.Workflow {
			return markdown.Render(field.Question, width)
		}
		return ui.WrapText(field.Question, ui.Style{Attr: ui.Bold}, width)
	})
	blocks := []widget.Block{text, widget.Gap{}}
	for i, offered := range field.Options {
		option := &widget.Toggle{Radio: !field.MultiSelect}
		option.Label, option.Help = strconv.Itoa(i+1)+". "+offered.Label, offered.Description
		option.Changed = func(bool) { p.keepOnly(option) }
		p.options, blocks = append(p.options, option), append(blocks, option)
	}
	placeholder, proceed := env.T("Your answer"), env.T("Next")
	if len(p.options) > 0 {
		placeholder, blocks = env.T("Your own answer, or a note on your choice"), append(blocks, widget.Gap{})
	}
	if alone {
		proceed = env.T("Submit")
	}
	p.words = widget.NewInput(env, "", editor.Options{MultiLine: true, Placeholder: placeholder})
	p.words.MaxRows, p.words.Entered = 4, func(string) { advance() }
	p.Form = widget.NewForm(append(blocks, p.words, widget.Gap{}, widget.NewButtons(widget.Button{Label: proceed, Press: advance}))...)
	return p
}

func (p *page) keepOnly(kept *widget.Toggle) {
	for _, option := range p.options {
		option.On = option.On && (p.field.MultiSelect || option == kept)
	}
}

// Handle lets a digit pick its option, Enter settle a single choice, and any
// other typing go to the user's own words.
func (p *page) Handle(input ui.Input) bool {
	name := widget.KeyName(input)
	option, onOption := p.Current().(*widget.Toggle)
	number, _ := strconv.Atoi(name)
	switch {
	case !onOption:
	case 1 <= number && number <= len(p.options):
		p.MoveTo(p.options[number-1])
		p.options[number-1].Flip()
		return true
	case name == "enter":
		if !option.On && (option.Radio || !slices.ContainsFunc(p.options, func(o *widget.Toggle) bool { return o.On })) {
			option.Flip()
		}
		p.advance()
		return true
	case name != "space" && isText(input):
		p.MoveTo(p.words)
	}
	return p.Form.Handle(input)
}

func (p *page) choice() (choice ports.Choice) {
	for i, option := range p.options {
		if option.On {
			choice.Values = append(choice.Values, p.field.Options[i].Label)
		}
	}
	switch words := strings.TrimSpace(p.words.Text()); {
	case len(choice.Values) > 0:
		choice.Note = words
	case words != "":
		choice.Values = []string{words}
	}
	return choice
}
