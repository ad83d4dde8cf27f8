package office

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxDepth = 256

// node is an XML element, named without its namespace, which differs between
// the strict and the transitional formats. A nil node is an empty one.
type node struct {
	name     string
	attrs    []xml.Attr
	children []*node
	text     string
}

func decoderOf(data []byte) *xml.Decoder {
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	// A part is UTF-8 or UTF-16, and the byte order mark has settled which.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder
}

func parse(data []byte, streamed string, visit func(*node)) (*node, error) {
	decoder, open := decoderOf(data), []*node{{}}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(open[0].children) > 0 {
			return open[0].children[0], nil
		} else if err != nil {
			return nil, err
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return nil, fmt.Errorf("elements are nested over %d deep", maxDepth)
			}
			open = append(open, &node{name: token.Name.Local, attrs: token.Attr})
		case xml.EndElement:
			open = open[:len(open)-1]
			if current.name == streamed && len(open) > 1 {
				visit(current)
			} else {
				open[len(open)-1].adopt(current)
			}
		case xml.CharData:
			if len(current.children) == 0 {
				current.text += string(token)
			}
		}
	}
}

// adopt adds a child. Of content that is stored in several forms it takes the first.
func (n *node) adopt(child *node) {
	if child.name == "AlternateContent" && len(child.children) > 0 {
		n.children = append(n.children, child.children[0].children...)
		return
	}
	n.children = append(n.children, child)
}

func (n *node) each() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// at follows a path of children's names.
func (n *node) at(path ...string) *node {
	for _, name := range path {
		i := slices.IndexFunc(n.each(), func(child *node) bool { return child.name == name })
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// all lists the outermost descendants that have one of the names.
func (n *node) all(names ...string) []*node {
	var found []*node
	for _, child := range n.each() {
		if slices.Contains(names, child.name) {
			found = append(found, child)
		} else {
			found = append(found, child.all(names...)...)
		}
	}
	return found
}

func (n *node) first(names ...string) *node {
	if found := n.all(names...); len(found) > 0 {
		return found[0]
	}
	return nil
}

// attr returns an attribute's value. The prefix "r:" asks for the id of a link.
func (n *node) attr(name string) string {
	if n == nil {
		return ""
	}
	name, wantLink := strings.CutPrefix(name, "r:")
	for _, attr := range n.attrs {
		if attr.Name.Local == name && strings.HasSuffix(attr.Name.Space, "/relationships") == wantLink {
			return attr.Value
		}
	}
	return ""
}

func (n *node) number(name string, otherwise int) int {
	if value, err := strconv.Atoi(n.attr(name)); err == nil {
		return value
	}
	return otherwise
}

// value is the val attribute at a path, where Word keeps most properties.
func (n *node) value(path ...string) string { return n.at(path...).attr("val") }

// on reports whether a switch such as <w:b/> is present and not turned off.
func (n *node) on() bool { return n != nil && (n.attr("val") == "" || isTrue(n.attr("val"))) }

func isTrue(value string) bool { return value == "1" || value == "true" || value == "on" }

// joined is the text of the outermost descendants with a name.
func (n *node) joined(name string) string {
	var text strings.Builder
	for _, found := range n.all(name) {
		text.WriteString(found.text)
	}
	return text.String()
}
