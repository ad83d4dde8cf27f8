// Package syntax finds the first syntax error in Go, JSON, YAML, TOML or shell text.
package syntax

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	shell "mvdan.cc/sh/v3/syntax"

	"icode/domain/clip"
	"icode/ports"
)

const (
	maxBytes = 1 << 20
	// maxShellBytes is lower, since that parser has no limit on nesting.
	maxShellBytes = 256 << 10
	// maxTOMLBytes is lower, since that parser compares each key with all before it.
	maxTOMLBytes = 64 << 10
	messageChars = 200
)

// Checker implements ports.SyntaxChecker.
type Checker struct{}

// parse returns a fault and its line, from 1, or no error.
type parse func(text string) (line int, err error)

// Check implements ports.SyntaxChecker.
func (Checker) Check(path, text string) *ports.Diagnostic {
	text = strings.TrimPrefix(text, "\uFEFF")
	check := parserFor(path, text)
	if check == nil || len(text) > maxBytes || strings.TrimSpace(text) == "" {
		return nil
	}
	line, err := check(text)
	if err == nil {
		return nil
	}
	found := &ports.Diagnostic{Message: clip.Line(err.Error(), messageChars)}
	found.Path, found.Line = path, max(line, 1)-1
	return found
}

func parserFor(path, text string) parse {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".go":
		return parseGo
	case ".json":
		if !takesComments(path) {
			return parseJSON
		}
		return parseJSONC
	case ".jsonc":
		return parseJSONC
	case ".yaml", ".yml":
		return parseYAML
	case ".toml":
		return parseTOML
	case ".sh", ".bash":
		if !strings.HasPrefix(text, "#!") {
			return parseShell
		}
	}
	first, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(first, "#!") && regexp.MustCompile(`[/ ](ba|da)?sh(\s|$)`).MatchString(first) {
		return parseShell
	}
	return nil
}

func parseGo(text string) (int, error) {
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return list[0].Pos.Line, errors.New(list[0].Msg)
	}
	return 0, err
}

func parseJSON(text string) (int, error) {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return 1 + strings.Count(text[:max(fault.Offset-1, 0)], "\n"), err
	}
	return 0, err
}

// takesComments knows the JSON files whose readers allow comments and trailing commas.
func takesComments(path string) bool {
	const names = `(^|/)(\.vscode/.*|\.zed/.*|([tj]sconfig|\.?devcontainer|\.eslintrc|deno|pyrightconfig)[^/]*)$`
	return regexp.MustCompile(names).MatchString(filepath.ToSlash(path))
}

func parseJSONC(text string) (int, error) {
	const quoted = `"(?:[^"\\\n]|\\.)*"|`
	text = regexp.MustCompile(quoted+`//.*|/\*(?s:.*?)\*/`).ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return " " + strings.Repeat("\n", strings.Count(match, "\n"))
	})
	return parseJSON(regexp.MustCompile(quoted+`,\s*[]}]`).ReplaceAllStringFunc(text, func(match string) string {
		return strings.TrimPrefix(match, ",")
	}))
}

func parseYAML(text string) (line int, err error) {
	if regexp.MustCompile(`(?m)^\s*\{[{%]|^[^"'\n]*[:-] \{\{`).MatchString(text) {
		return 0, nil // a template, which is YAML only once it is filled in
	}
	for documents := yaml.NewDecoder(strings.NewReader(text)); err == nil; {
		err = documents.Decode(new(yaml.Node))
	}
	if errors.Is(err, io.EOF) {
		return 0, nil
	}
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if _, unnumbered := fmt.Sscanf(cause, "line %d:", &line); unnumbered == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	if strings.HasPrefix(cause, "did not find expected") {
		cause += ", here or further down" // the library names the start of the block
	}
	return line, errors.New(cause)
}

func parseTOML(text string) (line int, err error) {
	if len(text) > maxTOMLBytes {
		return 0, nil
	}
	err = toml.Unmarshal([]byte(text), new(map[string]any))
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = fault.Position()
	}
	return line, err
}

func parseShell(text string) (int, error) {
	if len(text) > maxShellBytes {
		return 0, nil
	}
	_, err := shell.NewParser(shell.Variant(shell.LangBash)).Parse(strings.NewReader(text), "")
	if fault, ok := errors.AsType[shell.ParseError](err); ok {
		return int(fault.Pos.Line()), errors.New(fault.Text)
	}
	return 0, nil // any other is about another shell's syntax
}
