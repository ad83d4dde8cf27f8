package websearch

import (
	"html"
	"strconv"
	"strings"

	"icode/ports"
)

// Results reads a JSON reply by the provider's pointers.
func (p Provider) Results(reply string) ([]ports.WebResult, error) {
	document := decode([]byte(reply))
	if document == nil {
		return nil, ports.WebErrorf(ports.WebUnreadable, "the reply is not JSON")
	}
	items, ok := at(document, p.Pointers.Results).([]any)
	if !ok && !p.foundNothing(document) {
		return nil, ports.WebErrorf(ports.WebUnreadable, "the reply has no list of results at %q", p.Pointers.Results)
	}
	results := make([]ports.WebResult, len(items))
	for i, item := range items {
		results[i] = ports.WebResult{URL: text(at(item, p.Pointers.URL)), Title: p.optional(item, p.Pointers.Title), Snippet: p.optional(item, p.Pointers.Snippet)}
	}
	return results, nil
}

// Caveat says what a reply admits to lacking, or is empty. The reply is an answer all the same.
func (p Provider) Caveat(reply string) string {
	if p.Preset != "searxng" {
		return ""
	}
	engines, _ := at(decode([]byte(reply)), "/unresponsive_engines").([]any)
	if len(engines) == 0 {
		return ""
	}
	return strconv.Itoa(len(engines)) + " of the server's engines did not answer, so results may be missing."
}

// foundNothing knows the two services that leave the list out when it is empty.
func (p Provider) foundNothing(document any) bool {
	if p.Type == ports.SearchBrave {
		return at(document, "/type") == "search" && at(document, "/web") == nil
	}
	return p.Preset == "serpapi" && strings.Contains(text(at(document, "/error")), "hasn't returned any results")
}

func (p Provider) optional(item any, pointer string) string {
	switch {
	case pointer == "":
		return ""
	case p.Type == ports.SearchBrave:
		return html.UnescapeString(text(at(item, pointer)))
	}
	return text(at(item, pointer))
}

// at follows a JSON Pointer, and gives nil if it leads nowhere.
func at(value any, pointer string) any {
	for _, token := range strings.Split(pointer, "/")[1:] {
		switch node := value.(type) {
		case map[string]any:
			value = node[strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")]
		case []any:
			index, err := strconv.Atoi(token)
			if err != nil || index < 0 || index >= len(node) {
				return nil
			}
			value = node[index]
		default:
			return nil
		}
	}
	return value
}

// text reads a string, or a list of passages.
func text(value any) string {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	var passages []string
	for _, item := range items {
		if passage, ok := item.(string); ok {
			passages = append(passages, passage)
		}
	}
	return strings.Join(passages, " … ")
}
