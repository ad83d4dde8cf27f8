package profiles

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"icode/domain/modelprofile"
	"icode/ports"
)

// named gives a new profile that has no name that of its model, numbered if it is taken.
func (c modelFiles) named(draft ports.ModelDraft) ports.ModelDraft {
	model := strings.TrimSpace(draft.Values[ports.ModelKeyModelID])
	if draft.ID != "" || draft.Values[ports.ModelKeyName] != "" || model == "" {
		return draft
	}
	name := model
	for n := 2; c.checkName(ports.ModelProfile{Name: name}) != nil; n++ {
		name = fmt.Sprintf("%s (%d)", model, n)
	}
	draft.Values = maps.Clone(draft.Values)
	draft.Values[ports.ModelKeyName] = name
	return draft
}

// editModel splices in the values that differ from the document's.
func (c modelFiles) editModel(document ports.Node, content []byte, draft ports.ModelDraft) (_ []byte, err error) {
	keys := modelprofile.Keys()
	for name := range draft.Values {
		if !slices.ContainsFunc(keys, func(key modelprofile.Key) bool { return key.Name == name }) {
			return nil, fmt.Errorf("a model profile has no key %.60q", name)
		}
	}
	for _, key := range keys {
		text, given := draft.Values[key.Name]
		if !given || text == key.Text(document) {
			continue
		}
		if content, err = c.emptyMapping(content, key.In(document)); err != nil {
			return nil, err
		}
		if content, err = c.Files.YAML.Edit(document.File, content, string(key.Name), key.Node(text)); err != nil {
			return nil, err
		}
	}
	return content, nil
}

// emptyMapping removes what a mapping holds, so that a text can take its place.
func (c modelFiles) emptyMapping(content []byte, node ports.Node) (_ []byte, err error) {
	for _, field := range node.Fields {
		if field.Value.Kind == ports.NodeMap {
			content, err = c.emptyMapping(content, field.Value)
		} else {
			content, err = c.Files.YAML.Edit(node.File, content, field.Value.Key, ports.Node{})
		}
		if err != nil {
			return nil, err
		}
	}
	return content, nil
}

// newFault is the first warning that an edit brought about.
func newFault(before, after []ports.Warning) error {
	for _, warning := range after {
		_, text, _ := strings.Cut(warning.Message, ": ") // its line may have moved
		if !slices.ContainsFunc(before, func(old ports.Warning) bool { return strings.HasSuffix(old.Message, text) }) {
			return errors.New(warning.Message)
		}
	}
	return nil
}

// withoutPlace drops the file and line that a message starts with.
func withoutPlace(message, path string) string {
	before, after, found := strings.Cut(message, path+":")
	if !found {
		return message
	}
	return before + strings.TrimLeft(strings.TrimLeft(after, "0123456789"), ": ")
}
