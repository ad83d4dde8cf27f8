// Package jsonfile reads and edits the JSON files that people write, in which
// comments and trailing commas are allowed.
package jsonfile

import (
	"fmt"
	"sort"
	"strings"

	"github.com/tailscale/hujson"

	"icode/ports"
)

const (
	// MaxBytes is the size of the largest file that is read.
	MaxBytes = 256 << 10
	maxDepth = 16
)

// Parse reads a document into nodes that know their lines.
func Parse(file, text string) (ports.Node, error) {
	top, err := parse(file, text)
	if err != nil {
		return ports.Node{File: file}, err
	}
	var lines lineEnds
	for offset, c := range text {
		if c == '\n' {
			lines = append(lines, offset)
		}
	}
	return lines.node(top, ports.Node{File: file, Line: lines.at(top.StartOffset)}, 0)
}

// Standard is a document as strict JSON.
func Standard(file, text string) ([]byte, error) {
	top, err := parse(file, text)
	if err != nil {
		return nil, err
	}
	top.Standardize()
	return top.Pack(), nil
}

func parse(file, text string) (hujson.Value, error) {
	text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	if !strings.HasSuffix(text, "\n") { // a comment on the last line needs one
		text += "\n"
	}
	top, err := hujson.Parse([]byte(text))
	if err == nil {
		return top, nil
	}
	at, column := ports.Node{File: file}, 0
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &at.Line, &column) // with no place, the file is named
	at.Line = min(at.Line, strings.Count(text, "\n"))
	// The library's own words may quote a value, which may be a secret.
	return top, at.Errorf("not valid JSON at column %d; check the quotes, commas and brackets there", column)
}

// lineEnds is the offsets of a text's line breaks.
type lineEnds []int

func (l lineEnds) at(offset int) int { return 1 + sort.SearchInts(l, offset) }

// node completes a node that knows its place.
func (l lineEnds) node(value hujson.Value, node ports.Node, depth int) (ports.Node, error) {
	if literal, ok := value.Value.(hujson.Literal); ok {
		return scalar(literal, node), nil
	}
	if depth >= maxDepth {
		return node, node.Errorf("values nest more than %d deep; flatten them", maxDepth)
	}
	if array, ok := value.Value.(*hujson.Array); ok {
		node.Kind = ports.NodeList
		for _, element := range array.Elements {
			place := ports.Node{File: node.File, Line: l.at(element.StartOffset), Key: node.Key}
			item, err := l.node(element, place, depth+1)
			if err != nil {
				return node, err
			}
			node.Items = append(node.Items, item)
		}
		return node, nil
	}
	node.Kind = ports.NodeMap
	for _, member := range members(&value) {
		name := nameOf(member)
		// A huge key is cut, or it would be copied into that of everything below it.
		key := node.KeyOf(fmt.Sprintf("%.100s", name))
		place := ports.Node{File: node.File, Line: l.at(member.Name.StartOffset), Key: key}
		inner, err := l.node(member.Value, place, depth+1)
		if err != nil {
			return node, err
		}
		node.Fields = append(node.Fields, ports.Field{Name: name, Value: inner})
	}
	return node, nil
}

func scalar(literal hujson.Literal, node ports.Node) ports.Node {
	switch literal.Kind() {
	case 'n':
	case '"':
		node.Kind, node.Text = ports.NodeText, literal.String()
	case 't', 'f':
		node.Kind, node.Text = ports.NodeBool, string(literal)
	default:
		node.Kind, node.Text = ports.NodeNumber, string(literal)
	}
	return node
}

func members(value *hujson.Value) []hujson.ObjectMember {
	if object, ok := value.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

func nameOf(member hujson.ObjectMember) string {
	name, _ := member.Name.Value.(hujson.Literal) // the parser takes no other name
	return name.String()
}
