package yamldoc

import (
	"go.yaml.in/yaml/v3"

	"icode/ports"
)

// ParsePlain reads one document that has no anchors, and so no aliases.
func (YAML) ParsePlain(file string, content []byte) (ports.Node, error) {
	top := ports.Node{File: file}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return top, &ports.SyntaxError{Err: syntaxError(file, content, err)}
	}
	if len(document.Content) == 0 {
		return top, nil
	}
	root := document.Content[0]
	if anchor := findAnchor(root); anchor != nil {
		top.Line = anchor.Line
		return top, top.Errorf("anchors (&) and aliases (*) are not allowed here; write the value out, in quotes if it starts with &")
	}
	top.Line = root.Line
	return new(converter).convert(root, top, 0)
}

func findAnchor(node *yaml.Node) *yaml.Node {
	if node.Anchor != "" {
		return node
	}
	for _, child := range node.Content {
		if found := findAnchor(child); found != nil {
			return found
		}
	}
	return nil
}
