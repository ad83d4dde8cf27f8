// Package notebook shows a Jupyter notebook as text, a cell after each header line, and turns
// a change of that text into one of the file that keeps all its other bytes.
package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/termtext"
)

// maxOutputBytes is how much of one output is shown.
const maxOutputBytes = 4000

// Notebook is a file in format 4.
type Notebook struct {
	text   string
	list   value // the cells
	cells  []cell
	hasIDs bool
}

type cell struct {
	raw         string
	Type        string                     `json:"cell_type"`
	Source      multiline                  `json:"source"`
	Outputs     []output                   `json:"outputs"`
	Attachments map[string]json.RawMessage `json:"attachments"`
}

type output struct {
	Text      multiline                  `json:"text"`
	Data      map[string]json.RawMessage `json:"data"`
	Name      string                     `json:"ename"`
	Message   string                     `json:"evalue"`
	Traceback []string                   `json:"traceback"`
}

// Parse reads a notebook. Its error says why the file can only be shown as JSON.
func Parse(text string) (*Notebook, error) {
	var format struct {
		Minor int `json:"nbformat_minor"`
	}
	if err := json.Unmarshal([]byte(text), &format); err != nil {
		return nil, fmt.Errorf("it is not valid: %w", err)
	}
	const firstWithIDs = 5
	n := &Notebook{text: text, list: member(text, "cells"), hasIDs: format.Minor >= firstWithIDs}
	if !strings.HasPrefix(n.list.raw, "[") {
		return nil, errors.New("it has no list of cells, as format 4 does")
	}
	for i, v := range children(n.list.raw) {
		c := cell{raw: v.raw}
		if json.Unmarshal([]byte(v.raw), &c) != nil || !isType(c.Type) || member(v.raw, "source").raw == "" {
			return nil, fmt.Errorf("cell %d is not valid", i+1)
		}
		if slices.ContainsFunc(strings.Split(string(c.Source), "\n"), isHeader) {
			return nil, fmt.Errorf("a line of cell %d could pass for the start of a cell", i+1)
		}
		n.cells = append(n.cells, c)
	}
	return n, nil
}

func isType(name string) bool { return name == "code" || name == "markdown" || name == "raw" }

// Len is the number of cells.
func (n *Notebook) Len() int { return len(n.cells) }

// Sources is the text that can be changed: the cells without their outputs.
func (n *Notebook) Sources() string { return n.show(func(cell) string { return "" }) }

// Text is the cells with their outputs. What is not text is named and left out.
func (n *Notebook) Text() string { return n.show(cell.results) }

func (n *Notebook) show(after func(cell) string) string {
	var text strings.Builder
	for i, c := range n.cells {
		fmt.Fprintf(&text, "<cell %d %s>\n%s\n%s", i+1, c.Type, c.Source, after(c))
	}
	return text.String()
}

func (c cell) results() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.Attachments)) {
		fmt.Fprintf(&text, "[attachment %q left out]\n", name)
	}
	for _, o := range c.Outputs {
		text.WriteString("<output>\n" + o.show())
	}
	return text.String()
}

func (o output) show() string {
	text, others := string(o.Text), slices.Sorted(maps.Keys(o.Data))
	if o.Name != "" {
		text = strings.Join(append([]string{o.Name + ": " + o.Message}, o.Traceback...), "\n")
	}
	for _, kind := range []string{"text/markdown", "text/plain"} {
		var shown multiline
		if text == "" && json.Unmarshal(o.Data[kind], &shown) == nil {
			text, others = string(shown), slices.DeleteFunc(others, func(other string) bool { return other == kind })
		}
	}
	text = termtext.Plain(text)
	if head, tail := clip.Ends(text, maxOutputBytes); len(head)+len(tail) < len(text) {
		left := len(text) - len(head) - len(tail)
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", strings.TrimSuffix(head, "\n"), left, tail)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if len(others) > 0 {
		text += "[" + strings.Join(others, ", ") + " left out]\n"
	}
	return text
}
