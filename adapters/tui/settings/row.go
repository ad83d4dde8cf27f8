package settings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	schema "icode/domain/settings"
	"icode/ports"
)

// row is one setting and the field that changes it.
type row struct {
	schema.Field
	env     ui.Env
	control widget.Control // a Switch, a Choice or an Input
	look    *widget.Field
	options []widget.Option

	setting ports.Setting
	opened  string // the value when the screen opened
}

func (s *Screen) newRow(field schema.Field, reading Reading) *row {
	r := &row{Field: field, env: s.env, options: options(field, reading)}
	save := func(text string) { s.save(r, text) }
	switch {
	case field.Type == schema.Bool:
		toggle := &widget.Switch{Env: s.env}
		toggle.Changed = func(on bool) { save(strconv.FormatBool(on)) }
		r.control, r.look = toggle, &toggle.Field
	case field.Names != 0 || len(r.options) > 0:
		choice := &widget.Choice{Env: s.env, Changed: save}
		r.control, r.look = choice, &choice.Field
	default:
		input := widget.NewInput(s.env, "", editor.Options{MultiLine: field.Type == schema.List})
		input.Committed = save
		input.Entered = func(text string) {
			if input.Problem != "" { // what refused it may have been mended since
				save(text)
			}
		}
		r.control, r.look = input, &input.Field
	}
	return r
}

func options(field schema.Field, reading Reading) []widget.Option {
	if offered := reading.Offers[field.Key]; offered != nil {
		return offered
	}
	options := slices.Clone(reading.Named[field.Names])
	for _, choice := range field.Choices {
		if choice != field.Unoffered {
			options = append(options, widget.Option{Value: choice})
		}
	}
	return options
}

// placeholder is what a blank field stands for.
func (r *row) placeholder() string {
	switch {
	case r.Type == schema.List:
		return r.env.T("none")
	case r.Unset > 0:
		return strconv.Itoa(r.Unset)
	}
	return cmp.Or(r.Default, r.env.T("not set"))
}

// value is what to save for a typed text. It is not ok for a list that has commas for lines.
func (r *row) value(text string) (value string, ok bool) {
	if r.Type == schema.List {
		return r.FromLines(text)
	}
	return strings.TrimSpace(text), true
}

// name sets the row's words.
func (r *row) name() {
	r.look.Label, r.look.Help = r.env.T(ui.Msg(cmp.Or(r.Label, r.Key))), ""
	switch r.setting.Source {
	case ports.FromEnv, ports.FromDotenv:
		r.look.Help = r.env.T("Locked: set by %s", r.setting.Value.File)
	case ports.FromProject:
		r.look.Help = r.env.T("Overridden by the project's .chrys/settings.yaml")
	case ports.FromDefault, ports.FromUser:
	}
	if input, ok := r.control.(*widget.Input); ok {
		input.SetPlaceholder(r.placeholder())
	}
	if choice, ok := r.control.(*widget.Choice); ok {
		choice.Options = r.options
		if r.Names == schema.Models && r.Key != string(ports.ActiveModel) {
			choice.Options = append([]widget.Option{{Label: r.env.T("Use active model")}}, r.options...)
		}
	}
}

// show puts the value in force into the field.
func (r *row) show(setting ports.Setting) {
	r.setting = setting
	r.look.Problem, r.look.ReadOnly = "", setting.Source == ports.FromEnv || setting.Source == ports.FromDotenv
	switch control := r.control.(type) {
	case *widget.Switch:
		control.On = setting.Value.Text == "true"
	case *widget.Choice:
		control.Value = setting.Value.Text
	case *widget.Input:
		switch {
		case r.Type == schema.List: // a default is shown too, or adding an entry would drop it
			control.SetText(r.Lines(setting.Value.Text))
		case setting.Source == ports.FromDefault:
			control.SetText("")
		default:
			control.SetText(setting.Value.Text)
		}
	}
}

// saved shows the outcome of saving a text, unless the user has typed on since.
func (r *row) saved(text string, setting ports.Setting) {
	if input, ok := r.control.(*widget.Input); ok && input.Text() != text {
		r.setting = setting
		return
	}
	r.show(setting)
}

// refuse keeps typed text for mending, and puts any other value back.
func (r *row) refuse(why string) {
	if _, typed := r.control.(*widget.Input); !typed {
		r.show(r.setting)
	}
	r.look.Problem = why
}
