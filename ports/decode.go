package ports

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Decoder reads typed values out of Nodes. It keeps the first error, so that a
// file's keys can be read one after another and checked once. A null or wrong
// value gives the fallback.
type Decoder struct {
	// Tools is what the document's names of tools are looked up in, if it has any.
	Tools ToolCatalog

	Err      error
	Warnings []Warning
	// Unknown lists the Key of each value that was ignored.
	Unknown []string
}

// Fail records an error at a value, unless there is one already.
func (d *Decoder) Fail(at Node, format string, args ...any) {
	if d.Err == nil {
		d.Err = at.Errorf(format, args...)
	}
}

// Warn records that a value is not used as written.
func (d *Decoder) Warn(at Node, format string, args ...any) {
	d.Warnings = append(d.Warnings, at.Warnf("invalid_value", format, args...))
}

// Map checks that n is a mapping or null, and warns of keys that are not known.
func (d *Decoder) Map(n Node, known ...string) Node {
	switch {
	case n.Kind == NodeMap || n.Kind == NodeNull:
	case n.Key == "":
		d.Fail(n, `the file holds %s; write lines of "key: value"`, shape(n))
	default:
		d.Fail(n, `%s is %s; write indented lines of "key: value" below it`, n.Key, shape(n))
	}
	for _, field := range n.Fields {
		if !slices.Contains(known, field.Name) {
			d.Unknown = append(d.Unknown, field.Value.Key)
			d.Warnings = append(d.Warnings, field.Value.Warnf("unknown_key",
				"unknown key %.80q is ignored%s", field.Value.Key, DidYouMean(field.Name, known)))
		}
	}
	return n
}

// StrictMap is Map for the keys of a guard, where an unknown one is an error.
func (d *Decoder) StrictMap(n Node, known ...string) Node {
	for _, field := range n.Fields {
		if !slices.Contains(known, field.Name) {
			d.Fail(field.Value, "unknown key %.80q%s", field.Value.Key,
				cmp.Or(DidYouMean(field.Name, known), "; the keys are "+strings.Join(known, ", ")))
		}
	}
	return d.Map(n, known...)
}

// shape names a value without showing it, since a misplaced one may be a secret.
func shape(n Node) string {
	if n.IsScalar() {
		return "a single value"
	}
	return n.Describe()
}

// Text reads any scalar, without the space around it.
func (d *Decoder) Text(n Node) string {
	if n.Kind == NodeList || n.Kind == NodeMap {
		d.Fail(n, "%s is %s; write text, in quotes if it holds a colon or brackets", n.Key, n.Describe())
	}
	return strings.TrimSpace(n.Text)
}

// List reads a list. A lone scalar is a list of one.
func (d *Decoder) List(n Node) []Node {
	if n.IsScalar() {
		return []Node{n}
	}
	if n.Kind == NodeMap {
		d.Fail(n, "%s is a mapping; write a list, such as [a, b]", n.Key)
	}
	return n.Items
}

// Texts reads a list of scalars, less the empty ones.
func (d *Decoder) Texts(n Node) []string {
	var texts []string
	for _, item := range d.List(n) {
		if text := d.Text(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Bool reads a switch.
func (d *Decoder) Bool(n Node, fallback bool) bool {
	if value, ok := n.Bool(); ok {
		return value
	}
	if n.Kind != NodeNull {
		d.Fail(n, "%s is %s; write true or false", n.Key, n.Describe())
	}
	return fallback
}

// Float reads a finite number, quoted or not.
func (d *Decoder) Float(n Node, fallback float64) float64 {
	if n.Kind == NodeNull {
		return fallback
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(n.Text), 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		d.Fail(n, "%s is %s; write a plain number, such as 20", n.Key, n.Describe())
		return fallback
	}
	return value
}

// Int reads a whole number of 32 bits, quoted or not.
func (d *Decoder) Int(n Node, fallback int) int {
	if n.Kind == NodeNull {
		return fallback
	}
	// "128.000" is 128 to some and 128000 to others, so the only fraction accepted is ".0".
	digits := strings.TrimSuffix(strings.ReplaceAll(strings.TrimSpace(n.Text), "_", ""), ".0")
	value, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		d.Fail(n, "%s is %s; write a whole number in plain digits, below 2 billion", n.Key, n.Describe())
		return fallback
	}
	return int(value)
}
