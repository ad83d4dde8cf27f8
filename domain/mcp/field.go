package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"icode/ports"
)

const emptyLabel = "Leave it empty"

// property is as much of a JSON schema as an elicitation may use.
type property struct {
	Type, Title, Description string
	Default                  any
	choices
	Items                                    choices
	Minimum, Maximum                         *float64
	MinLength, MaxLength, MinItems, MaxItems *float64
}

// choices has the ways in which a schema lists its values.
type choices struct {
	Enum         []any
	EnumNames    []string
	OneOf, AnyOf []struct {
		Const any
		Title string
	}
}

type option struct {
	label string
	value any
}

func (c choices) list() (options []option) {
	for i, value := range c.Enum {
		options = append(options, option{spellValue(value), value})
		if i < len(c.EnumNames) {
			options[i].label = c.EnumNames[i]
		}
	}
	for _, titled := range slices.Concat(c.OneOf, c.AnyOf) {
		if titled.Const != nil {
			options = append(options, option{cmp.Or(titled.Title, spellValue(titled.Const)), titled.Const})
		}
	}
	return options
}

func spellValue(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// field is one question of a Form.
type field struct {
	property
	name        string
	required    bool
	title, help string
	options     []option
	// closed is set if only the options are answers.
	closed bool
	// problem is why the last answer did not fit.
	problem string
}

// describe works out what the user is shown.
func (f *field) describe(clean func(string) string) {
	f.title, f.help = clean(cmp.Or(f.Title, f.name)), clean(f.Description)
	f.options = slices.Concat(f.list(), f.Items.list())
	if f.Type == "boolean" {
		f.options = []option{{"Yes", true}, {"No", false}}
	}
	f.closed = len(f.options) > 0
	if !f.closed && f.Default != nil && f.Type != "array" {
		f.options = []option{{spellValue(f.Default), f.Default}}
	}
	taken := map[string]bool{emptyLabel: true}
	for i := range f.options {
		label := cmp.Or(clean(f.options[i].label), `""`)
		for taken[label] { // an answer comes back as its label
			label += fmt.Sprintf(" (%d)", i+1)
		}
		f.options[i].label, taken[label] = label, true
	}
}

func (f field) isDefault(value any) bool {
	several, _ := f.Default.([]any)
	same := func(other any) bool { return reflect.DeepEqual(value, other) }
	return same(f.Default) || slices.ContainsFunc(several, same)
}

// value is what the server gets for the user's answers; nil leaves the field out.
func (f field) value(choice ports.Choice) (any, error) {
	answers := choice.Values
	if choice.Note != "" {
		return nil, errors.New("the server takes a choice or your own words, and not both")
	}
	if len(answers) == 0 || answers[0] == emptyLabel {
		if f.required && f.Default == nil {
			return nil, errors.New("this needs an answer")
		}
		return f.Default, nil
	}
	if f.Type != "array" {
		return f.single(answers[0])
	}
	var values []any
	for _, answer := range answers {
		value, err := f.single(answer)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, within(float64(len(values)), f.MinItems, f.MaxItems, "choose %s %v")
}

func (f field) single(answer string) (any, error) {
	i := slices.IndexFunc(f.options, func(o option) bool { return o.label == answer })
	if i < 0 && f.closed {
		i = slices.IndexFunc(f.options, func(o option) bool {
			return strings.EqualFold(o.label, answer) || spellValue(o.value) == answer
		})
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(answer), 64)
	switch {
	case i >= 0:
		return f.options[i].value, nil
	case f.closed:
		return nil, errors.New("pick one of the choices")
	case f.Type != "number" && f.Type != "integer":
		length := float64(utf8.RuneCountInString(answer))
		return answer, within(length, f.MinLength, f.MaxLength, "write %s %v characters")
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
		return nil, errors.New("write a number")
	case f.Type == "integer" && number != math.Trunc(number):
		return nil, errors.New("write a whole number")
	}
	return number, within(number, f.Minimum, f.Maximum, "write %s %v")
}

func within(amount float64, least, most *float64, complaint string) error {
	switch {
	case least != nil && amount < *least:
		return fmt.Errorf(complaint, "at least", spellValue(*least))
	case most != nil && amount > *most:
		return fmt.Errorf(complaint, "at most", spellValue(*most))
	}
	return nil
}
