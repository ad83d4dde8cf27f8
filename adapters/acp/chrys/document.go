package chrys

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"icode/ports"
)

// maxDepth is how deep a YAML file may nest.
const maxDepth = 64

// Document is a YAML value on the wire. It keeps the order of its keys, and its numbers as written.
type Document struct{ ports.Node }

func (d Document) MarshalJSON() ([]byte, error) {
	var parts [][]byte
	switch d.Kind {
	case ports.NodeNull:
		return []byte("null"), nil
	case ports.NodeList:
		return json.Marshal(each(d.Items, func(item ports.Node) Document { return Document{item} }))
	case ports.NodeMap:
		for _, field := range d.Fields {
			pair, err := json.Marshal(map[string]Document{field.Name: {field.Value}})
			if err != nil {
				return nil, err
			}
			parts = append(parts, pair[1:len(pair)-1])
		}
		return fmt.Appendf(nil, "{%s}", bytes.Join(parts, []byte(","))), nil
	default:
		if bare := []byte(strings.ToLower(d.Text)); d.Kind != ports.NodeText && json.Valid(bare) {
			return bare, nil
		}
		return json.Marshal(d.Text)
	}
}

func (d *Document) UnmarshalJSON(text []byte) (err error) {
	if len(text) > ports.MaxYAMLBytes {
		return fmt.Errorf("a value is larger than %d MiB", ports.MaxYAMLBytes>>20)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	d.Node, err = decodeNode(decoder, 0)
	return err
}

func decodeNode(decoder *json.Decoder, depth int) (node ports.Node, err error) {
	if depth > maxDepth {
		return node, fmt.Errorf("values nest more than %d deep", maxDepth)
	}
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		return ports.TextNode(token), nil
	case json.Number:
		return ports.Node{Kind: ports.NodeNumber, Text: token.String()}, nil
	case bool:
		return ports.Node{Kind: ports.NodeBool, Text: strconv.FormatBool(token)}, nil
	case json.Delim:
		if token == '{' {
			return decodeMembers(decoder, ports.Node{Kind: ports.NodeMap}, depth)
		}
		return decodeMembers(decoder, ports.Node{Kind: ports.NodeList}, depth)
	}
	return node, err
}

func decodeMembers(decoder *json.Decoder, node ports.Node, depth int) (ports.Node, error) {
	for decoder.More() {
		var name json.Token
		if node.Kind == ports.NodeMap {
			name, _ = decoder.Token() // the text is known to be JSON
		}
		value, err := decodeNode(decoder, depth+1)
		if err != nil {
			return node, err
		}
		if key, named := name.(string); named {
			node.Fields = append(node.Fields, ports.Field{Name: key, Value: value})
		} else {
			node.Items = append(node.Items, value)
		}
	}
	_, err := decoder.Token()
	return node, err
}

// Typed is a value as a person would type it: a list or a mapping as JSON.
func Typed(value ports.Node) string {
	if value.Kind != ports.NodeList && value.Kind != ports.NodeMap {
		return value.Text
	}
	text, _ := json.Marshal(Document{value}) // every Node has a JSON form
	return string(text)
}
