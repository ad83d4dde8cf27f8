package fakelsp

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// word is a name after def, use or bad.
type word struct {
	uri, verb, name, value string
	line, column           int
}

func (w word) span() object {
	return object{
		"start": object{"line": w.line, "character": w.column},
		"end":   object{"line": w.line, "character": w.column + len(w.name)},
	}
}

func (w word) location() object { return object{"uri": w.uri, "range": w.span()} }

func (s *server) words(keep func(word) bool) (words []word) {
	pattern := regexp.MustCompile(`\b(def|use|bad) (\w+)( = \S+)?`)
	for uri, text := range s.files() {
		for number, line := range strings.Split(text, "\n") {
			for _, at := range pattern.FindAllStringSubmatchIndex(line, -1) {
				w := word{uri: uri, verb: line[at[2]:at[3]], name: line[at[4]:at[5]], value: line[at[5]:at[1]]}
				w.line, w.column = number, len(utf16.Encode([]rune(line[:at[4]])))
				words = append(words, w)
			}
		}
	}
	return slices.DeleteFunc(words, func(w word) bool { return !keep(w) })
}

func (s *server) declarations(name string) []word {
	return s.words(func(w word) bool { return w.verb == "def" && w.name == name })
}

func (s *server) errors(uri string) []object {
	found := []object{{"range": word{}.span(), "severity": 2, "message": "only a warning"}}
	for _, w := range s.words(func(w word) bool { return w.uri == uri && w.verb != "def" }) {
		if declared := s.declarations(w.name); len(declared) == 0 {
			found = append(found, object{"range": w.span(), "severity": 1, "message": "undefined: " + w.name})
		} else if w.verb == "bad" {
			found = append(found, object{"range": w.span(), "message": "cannot use " + w.name + declared[0].value})
		}
	}
	return found
}

func each(words []word, describe func(word) object) (list []object) {
	for _, w := range words {
		list = append(list, describe(w))
	}
	return list
}

func (s *server) answer(m message) any {
	uri, at := m.Params.TextDocument.URI, m.Params.Position
	switch m.Method {
	case "textDocument/diagnostic":
		return object{"kind": "full", "items": s.errors(uri)}
	case "textDocument/documentSymbol", "workspace/symbol":
		return each(s.words(func(w word) bool {
			return w.verb == "def" && (uri == "" || w.uri == uri) && strings.Contains(w.name, m.Params.Query)
		}), func(w word) object { return object{"name": w.name, "kind": 14, "location": w.location()} })
	}
	here := s.words(func(w word) bool { return w.uri == uri && w.line == at.Line && w.column == at.Character })
	if len(here) == 0 || len(s.declarations(here[0].name)) == 0 {
		return nil
	}
	declared, all := s.declarations(here[0].name)[0], s.words(func(w word) bool { return w.name == here[0].name })
	if here[0].verb == "def" {
		declared = here[0]
	}
	switch m.Method {
	case "textDocument/definition":
		return declared.location()
	case "textDocument/references":
		return each(all, word.location)
	case "textDocument/hover":
		return object{"contents": object{"kind": "markdown", "value": declared.name + declared.value}}
	}
	changes := map[string][]object{}
	for _, w := range all {
		changes[w.uri] = append(changes[w.uri], object{"range": w.span(), "newText": m.Params.NewName})
	}
	return object{"changes": changes}
}
