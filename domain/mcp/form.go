package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"icode/ports"
)

const (
	maxFormBytes    = 64 << 10
	maxFields       = 20
	maxOptions      = 100
	maxMessageBytes = 2000
	maxLabelBytes   = 300

	acceptLabel, declineLabel = "Accept", "Decline"
)

// Form is a server's elicitation on its way through the question dialog.
type Form struct {
	// opening says who asks, and what.
	opening string
	// open has the fields that lack a fitting answer.
	open   []field
	values map[string]any
}

// NewForm reads an elicitation. Every text that it shows passes
// through clean, which makes it fit to be seen within a number of bytes.
func NewForm(server string, elicitation ports.MCPElicitation, clean func(string, int) string) (*Form, error) {
	var schema struct {
		Properties map[string]property
		Required   []string
	}
	switch {
	case len(elicitation.Schema) > maxFormBytes:
		return nil, fmt.Errorf("its form is over %d KiB", maxFormBytes>>10)
	case len(elicitation.Schema) > 0 && json.Unmarshal(elicitation.Schema, &schema) != nil:
		return nil, errors.New("its form cannot be read")
	case len(schema.Properties) > maxFields:
		return nil, fmt.Errorf("its form has more than %d fields", maxFields)
	}
	f := &Form{values: map[string]any{}}
	f.opening = fmt.Sprintf("The MCP server %s asks: %s", server, clean(elicitation.Message, maxMessageBytes))
	// JSON keeps no order of properties, so the required come first.
	for _, name := range slices.Concat(schema.Required, slices.Sorted(maps.Keys(schema.Properties))) {
		described, left := schema.Properties[name]
		if !left {
			continue
		}
		delete(schema.Properties, name)
		next := field{property: described, name: name, required: slices.Contains(schema.Required, name)}
		next.describe(func(text string) string { return strings.Join(strings.Fields(clean(text, maxLabelBytes)), " ") })
		if len(next.options) > maxOptions {
			return nil, fmt.Errorf("its form has a field with more than %d choices", maxOptions)
		}
		f.open = append(f.open, next)
	}
	return f, nil
}

// Open is what remains to be asked. A form without fields asks for consent.
func (f *Form) Open() *ports.Form {
	if len(f.open) == 0 {
		options := []ports.FormOption{{Label: acceptLabel}, {Label: declineLabel}}
		return &ports.Form{Fields: []ports.FormField{{Question: f.opening, Options: options}}}
	}
	var form ports.Form
	for _, open := range f.open {
		form.Fields = append(form.Fields, open.question(len(f.open) == 1))
	}
	form.Fields[0].Question = f.opening + "\n\n" + form.Fields[0].Question
	return &form
}

// Declines reports whether the choices are anything but the consent that was asked for.
func (f *Form) Declines(choices []ports.Choice) bool {
	return len(f.open) == 0 && (len(choices) != 1 || !slices.Equal(choices[0].Values, []string{acceptLabel}))
}

// Fill takes the answers to Open. Fields whose answers do not fit stay open, and say why.
func (f *Form) Fill(choices []ports.Choice) (values map[string]any, whole bool) {
	var unfit []field
	for i, open := range f.open {
		var choice ports.Choice
		if i < len(choices) {
			choice = choices[i]
		}
		if value, err := open.value(choice); err != nil {
			open.problem = err.Error()
			unfit = append(unfit, open)
		} else if value != nil {
			f.values[open.name] = value
		}
	}
	f.open = unfit
	return f.values, len(unfit) == 0
}

func (f field) question(alone bool) ports.FormField {
	asked := ports.FormField{Header: fmt.Sprintf("%.24s", f.title), MultiSelect: f.Type == "array"}
	asked.Question = cmp.Or(f.help, f.title)
	if f.help != "" && !strings.Contains(strings.ToLower(f.help), strings.ToLower(f.title)) {
		asked.Question = f.title + ": " + f.help
	}
	options := f.options
	switch {
	case !f.closed && len(options) > 0 && !alone: // a blank takes it, and without options a digit is just typed
		asked.Question, options = asked.Question+" (default: "+options[0].label+")", nil
	case !f.required:
		asked.Question += " (optional)"
	}
	if f.problem != "" {
		asked.Question += "\nThat did not fit: " + f.problem + "."
	}
	for _, offered := range options {
		option := ports.FormOption{Label: offered.label}
		if f.isDefault(offered.value) {
			option.Description = "The default"
		}
		asked.Options = append(asked.Options, option)
	}
	if alone && !f.required && f.Default == nil { // a lone question cannot be submitted blank
		asked.Options = append(asked.Options, ports.FormOption{Label: emptyLabel})
	}
	return asked
}
