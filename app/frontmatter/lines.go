package frontmatter

import (
	"strings"

	"icode/ports"
)

// An entry is a line that starts with a key, and the lines that continue it.
type entry struct {
	key  string
	line int
	text string
}

// byLines reads a block that is not valid YAML as a whole. Each entry is parsed
// alone, and one that is not valid YAML either is taken as plain text. If the
// block is not made of entries, the error is cause.
func byLines(yaml ports.YAML, file string, block []byte, cause error) (ports.Node, error) {
	fields := ports.Node{Kind: ports.NodeMap, File: file}
	entries, ok := splitEntries(string(block))
	if !ok {
		return fields, cause
	}
	for _, e := range entries {
		at := ports.Node{File: file, Line: e.line, Key: e.key}
		if fields.Has(e.key) {
			return fields, at.Errorf("%s is also on line %d; keep one of them", e.key, fields.Get(e.key).Line)
		}
		alone, err := yaml.ParsePlain("", []byte(e.text))
		value := alone.Get(e.key)
		switch {
		case err == nil && alone.Has(e.key):
		case err != nil && !isSyntax(err):
			return fields, at.Errorf("%v", err)
		default:
			if value, ok = e.plain(); !ok {
				return fields, cause
			}
		}
		fields.Fields = append(fields.Fields, ports.Field{Name: e.key, Value: place(value, at)})
	}
	return fields, nil
}

func splitEntries(block string) (entries []entry, ok bool) {
	number, rest := 0, block
	for line := range strings.Lines(block) {
		number, rest = number+1, rest[len(line):]
		key, _, found := strings.Cut(line, ":")
		switch key = strings.TrimRight(key, " "); {
		case len(entries) > 0 && entries[len(entries)-1].inExample(line+rest):
			entries[len(entries)-1].text += line
		case found && isKey(key):
			entries = append(entries, entry{key: key, line: number, text: line})
		case line[0] == '#':
		case len(entries) > 0:
			entries[len(entries)-1].text += line
		case strings.TrimSpace(line) != "":
			return nil, false
		}
	}
	return entries, true
}

// inExample reports whether the entry has opened an <example> that the rest of the block closes.
// Published agents put dialogues there, whose "user:" lines are no keys.
func (e entry) inExample(rest string) bool {
	const opening, closing = "<example>", "</example>"
	return strings.LastIndex(e.text, opening) > strings.LastIndex(e.text, closing) && strings.Contains(rest, closing)
}

func isKey(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return r != '-' && r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

// plain reads the entry's value as text. An alias is not text.
func (e entry) plain() (ports.Node, bool) {
	_, value, _ := strings.Cut(e.text, ":")
	words := strings.Fields(value)
	if len(words) > 1 && strings.Trim(words[0], "|>+-") == "" && words[0] != "-" {
		words = words[1:] // the header of a block scalar
	}
	text := strings.Join(words, " ")
	if name, alias := strings.CutPrefix(text, "*"); alias && isKey(name) {
		return ports.Node{}, false
	}
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		text = text[1:last]
	}
	return ports.Node{Kind: ports.NodeText, Text: text}, true
}

// place moves a value that was parsed alone to where its entry stands.
func place(value, at ports.Node) ports.Node {
	value.File, value.Line = at.File, at.Line+max(value.Line-1, 0)
	if value.Key == "" {
		value.Key = at.Key
	}
	for i := range value.Items {
		value.Items[i] = place(value.Items[i], at)
	}
	for i := range value.Fields {
		value.Fields[i].Value = place(value.Fields[i].Value, at)
	}
	return value
}
