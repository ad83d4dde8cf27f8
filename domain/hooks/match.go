package hooks

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Match is the conditions of a hook, all of which must hold. Empty ones always do.
type Match struct {
	Profile            string
	Profiles           []string
	ToolKind, ToolName string
	Args               []Condition
}

// Condition tests one argument of a call, which must be there and not null.
type Condition struct {
	Name     string
	Equals   *string
	Contains string
	Regex    func(string) bool
}

// Holds reports whether a hook applies to an agent and, at an event that has one, a call.
func (m Match) Holds(profile string, tool *Tool) bool {
	switch {
	case m.Profile != "" && m.Profile != profile, len(m.Profiles) > 0 && !slices.Contains(m.Profiles, profile):
		return false
	case tool == nil:
		return m.ToolKind == "" && m.ToolName == "" && len(m.Args) == 0
	case m.ToolKind != "" && m.ToolKind != string(tool.Kind):
		return false
	case m.ToolName != "" && !slices.Contains([]string{tool.Name, tool.Via, tool.Qualified}, m.ToolName):
		return false
	case len(m.Args) == 0:
		return true
	}
	var args map[string]json.RawMessage
	_ = json.Unmarshal(tool.Args, &args) // what is no object has no arguments
	return !slices.ContainsFunc(m.Args, func(c Condition) bool { return !c.holds(args[c.Name]) })
}

func (c Condition) holds(value json.RawMessage) bool {
	if value == nil || string(value) == "null" {
		return false
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		decoder := json.NewDecoder(bytes.NewReader(value))
		decoder.UseNumber()
		text = pythonSpelling(decoder)
	}
	return (c.Equals == nil || *c.Equals == text) && strings.Contains(text, c.Contains) && c.Regex(text)
}

// pythonSpelling writes the next value as Python prints it, which is what the
// conditions in existing files were written against.
func pythonSpelling(decoder *json.Decoder) string {
	token, _ := decoder.Token() // the JSON has been checked
	switch token := token.(type) {
	case bool:
		if token {
			return "True"
		}
		return "False"
	case json.Number:
		return token.String()
	case string:
		return pythonQuoted(token)
	case json.Delim:
		var items []string
		for decoder.More() {
			item := pythonSpelling(decoder)
			if token == '{' {
				item += ": " + pythonSpelling(decoder)
			}
			items = append(items, item)
		}
		end, _ := decoder.Token()
		closing, _ := end.(json.Delim)
		return token.String() + strings.Join(items, ", ") + closing.String()
	}
	return "None"
}

func pythonQuoted(text string) string {
	quote := "'"
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = `"`
	}
	return quote + strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, quote, `\`+quote).Replace(text) + quote
}
