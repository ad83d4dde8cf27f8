package settings

import (
	"encoding/json"
	"slices"
	"strings"

	"icode/ports"
)

// endpoint is an entry of the custom search endpoints. On a line, its variables follow its address.
type endpoint struct {
	URL       string   `json:"url"`
	Variables []string `json:"credential_env_names,omitempty"`
}

// Lines writes a List's value for a form, with an entry on each line. A value that
// FromLines would not read back the same stays in JSON.
func (f Field) Lines(value string) string {
	decoder := json.NewDecoder(strings.NewReader(value))
	decoder.DisallowUnknownFields()
	var lines []string
	var endpoints []endpoint
	var entries any = &lines
	if f.Key == string(ports.WebSearchEndpoints) {
		entries = &endpoints
	}
	if decoder.Decode(entries) != nil || decoder.More() {
		return value
	}
	for _, e := range endpoints {
		lines = append(lines, strings.Join(append([]string{e.URL}, e.Variables...), " "))
	}
	text := strings.Join(lines, "\n")
	if again, _ := f.FromLines(text); len(lines) > 0 && again != asJSON(entries) {
		return value
	}
	return text
}

// FromLines turns what was typed into a List's value, or "" if it has no entry. JSON is
// taken as it is. A comma is not ok outside a pattern such as *.{pem,key}: two
// entries on one line would be one that matches nothing.
func (f Field) FromLines(text string) (value string, ok bool) {
	if text = strings.TrimSpace(text); text == "" || strings.HasPrefix(text, "[") {
		return text, true
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	if slices.ContainsFunc(lines, hasBareComma) {
		return "", false
	}
	if f.Key != string(ports.WebSearchEndpoints) {
		return asJSON(lines), true
	}
	endpoints := make([]endpoint, len(lines))
	for i, line := range lines {
		words := strings.Fields(line)
		endpoints[i] = endpoint{words[0], words[1:]}
	}
	return asJSON(endpoints), true
}

func hasBareComma(line string) bool {
	for before := range strings.SplitAfterSeq(line, "}") {
		if outside, _, _ := strings.Cut(before, "{"); strings.Contains(outside, ",") {
			return true
		}
	}
	return false
}

func asJSON(entries any) string {
	spelled, _ := json.Marshal(entries) // texts always encode
	return string(spelled)
}
