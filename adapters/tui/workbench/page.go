package workbench

import (
	"cmp"
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// Page is a form in the making. Its fields report each change at once.
type Page struct {
	env      ui.Env
	title    string
	blocks   []widget.Block
	controls []widget.Control
	fields   []*widget.Field // those that the bench may freeze
	frozen   bool
	filler   *widget.Input // takes the height of the page
	form     *widget.Form
	heading  string            // the latest
	labels   map[string]string // by key in the file
}

// NewPage starts an empty one.
func NewPage(env ui.Env, title string) *Page {
	return &Page{env: env, title: title, labels: map[string]string{}}
}

func (p *Page) add(control widget.Control, field *widget.Field) {
	p.blocks, p.controls = append(p.blocks, control), append(p.controls, control)
	if field != nil {
		p.fields = append(p.fields, field)
	}
}

// Heading starts a group of fields.
func (p *Page) Heading(text string) {
	if len(p.blocks) > 0 {
		p.Gap()
	}
	p.blocks, p.heading = append(p.blocks, widget.Heading(text)), text
}

// Name says which label stands for a key of the file, for errors. Without one, the heading above does.
func (p *Page) Name(key, label string) { p.labels[key] = cmp.Or(label, p.heading, p.title) }

// relabel puts labels in place of the keys in a message. Keys that are plain words stay,
// since the message may use them as such, and so does what is quoted.
func (p *Page) relabel(message string) string {
	words := strings.Split(message, " ")
	for i, word := range words {
		key := strings.TrimRight(word, ".,:;")
		if label, found := p.labels[key]; found && strings.ContainsAny(key, "._") {
			words[i] = label + word[len(key):]
		}
	}
	return strings.Join(words, " ")
}

// Gap leaves a row empty.
func (p *Page) Gap() { p.blocks = append(p.blocks, widget.Gap{}) }

// Note adds an explanation.
func (p *Page) Note(text string) { p.blocks = append(p.blocks, widget.Paragraph(theme.Muted, text)) }

// Text adds a field of text. With MultiLine, Enter starts a new line.
func (p *Page) Text(label, value string, options editor.Options, edited func(string)) *widget.Input {
	input := widget.NewInput(p.env, label, options)
	input.SetText(value)
	input.Edited = edited
	if !options.MultiLine {
		p.add(input, &input.Field)
		return input
	}
	input.Handle(ui.Key{Name: "alt+<"})
	p.add(prose{input}, &input.Field)
	return input
}

// Fill lets a field grow to the height of the page.
func (p *Page) Fill(input *widget.Input) { p.filler = input }

// Fix makes a field read-only for good.
func (p *Page) Fix(field *widget.Field) {
	field.ReadOnly = true
	p.fields = slices.DeleteFunc(p.fields, func(f *widget.Field) bool { return f == field })
}

// Toggle adds a check box.
func (p *Page) Toggle(label string, on bool, changed func(bool)) *widget.Toggle {
	toggle := &widget.Toggle{Field: widget.Field{Label: label}, On: on, Changed: changed}
	p.add(toggle, &toggle.Field)
	return toggle
}

// Choice adds a field with one of several values.
func (p *Page) Choice(label, value string, options []widget.Option, changed func(string)) {
	choice := &widget.Choice{Field: widget.Field{Label: label}, Env: p.env, Options: options, Value: value,
		Changed: changed}
	p.add(choice, &choice.Field)
}

// Link adds a row that Enter or a click opens.
func (p *Page) Link(label ui.Span, detail string, open func()) {
	p.add(&link{label: label, detail: detail, open: func() {
		if !p.frozen {
			open()
		}
	}}, nil)
}

// Action adds a link that does something.
func (p *Page) Action(label string, run func()) { p.Link(ui.Ink(theme.Primary, label), "", run) }

// Open shows the page as a dialog of its own. Accept may refuse, with the reason.
func (p *Page) Open(accept func() error, more ...widget.Button) {
	env, dialog := p.env, &widget.Dialog{Title: p.title}
	problem := ""
	done := func() {
		if err := accept(); err != nil {
			problem = "✗ " + p.relabel(err.Error())
		} else {
			dialog.Close()
		}
	}
	buttons := []widget.Button{{Label: env.T("OK"), Press: done}}
	for _, button := range more {
		buttons = append(buttons, widget.Button{Label: button.Label, Press: func() { dialog.Close(); button.Press() }})
	}
	p.Gap()
	p.add(widget.NewButtons(buttons...), nil)
	p.finish()
	dialog.Body = framed{p.form, func(width int) []ui.Line { return widget.Paragraph(theme.Error, problem)(width) }}
	dialog.Hints = []widget.Hint{{Key: "ctrl+s", Label: env.T("accept"), Do: done}, dialog.Escape(env.T("cancel"))}
	dialog.Open(env)
}

func (p *Page) finish() { p.form = widget.NewForm(widget.Spaced(widget.Gap{}, p.blocks...)...) }

func (p *Page) place() int { return slices.Index(p.controls, p.form.Current()) }

func (p *Page) moveTo(place int) {
	if place >= 0 && len(p.controls) > 0 {
		p.form.MoveTo(p.controls[min(place, len(p.controls)-1)])
	}
}

func (p *Page) freeze(on bool) {
	if on == p.frozen {
		return
	}
	p.frozen = on
	for _, field := range p.fields {
		field.ReadOnly = on
	}
}

func (p *Page) draw(c ui.Canvas) {
	if width, height := c.Size(); p.filler != nil {
		p.filler.MaxRows = 1
		p.filler.MaxRows = max(1, height-p.form.Height(width)+1)
	}
	p.form.Draw(c)
}

// framed is a form above a message that stays in view.
type framed struct {
	*widget.Form
	message widget.Label
}

func (f framed) Height(width int) int { return f.Form.Height(width) + f.message.Height(width) }

func (f framed) Draw(c ui.Canvas) {
	width, height := c.Size()
	rows := f.message.Height(width)
	f.Form.Draw(c.Sub(0, 0, width, height-rows))
	f.message.Draw(c.Sub(0, height-rows, width, rows))
}

// prose is a field in which Enter starts a new line.
type prose struct{ *widget.Input }

func (p prose) Handle(input ui.Input) bool {
	if widget.KeyName(input) == "enter" {
		input = ui.Key{Name: "ctrl+j"}
	}
	return p.Input.Handle(input)
}

type link struct {
	label   ui.Span
	detail  string
	open    func()
	focused bool
}

func (l *link) Height(int) int { return 1 }
func (l *link) Focus(on bool)  { l.focused = on }

func (l *link) Draw(c ui.Canvas) {
	width, _ := c.Size()
	if l.focused {
		c = c.Fill(theme.Cursor)
		c.Line(0, 0, ui.Strong(theme.Primary, "›"))
	}
	c.Line(2, 0, widget.Spread(ui.Line{l.label}, ui.Line{ui.Ink(theme.Muted, l.detail)}, width-3)...)
	c.OnClick(l.open)
}

func (l *link) Handle(input ui.Input) bool {
	if name := widget.KeyName(input); name != "enter" && name != "space" {
		return false
	}
	l.open()
	return true
}
