package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"icode/ports"
)

type span struct{ Start, End ports.TextPosition }

type location struct {
	URI   string
	Range span
}

// oneOrMany decodes a list, or a single value as a list of one.
type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && string(data) != "null" {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]T)(list))
}

// query waits for a server that is still loading, whose answer would be partial.
func (s *server) query(ctx context.Context, method string, params object, result any) error {
	if err := s.settle(ctx, false); err != nil {
		return err
	}
	return s.call(ctx, method, params, result)
}

func at(place ports.CodePlace) object {
	params := about(place.Path)
	params["position"] = place.TextPosition
	return params
}

func (s *server) Definitions(ctx context.Context, place ports.CodePlace) ([]ports.CodePlace, error) {
	return s.places(ctx, "textDocument/definition", at(place))
}

func (s *server) References(ctx context.Context, place ports.CodePlace) ([]ports.CodePlace, error) {
	params := at(place)
	params["context"] = object{"includeDeclaration": true}
	return s.places(ctx, "textDocument/references", params)
}

func (s *server) places(ctx context.Context, method string, params object) (places []ports.CodePlace, err error) {
	var found oneOrMany[location]
	err = s.query(ctx, method, params, &found)
	for _, l := range found {
		if path := ports.FileOfURI(l.URI); path != "" {
			places = append(places, ports.CodePlace{Path: path, TextPosition: l.Range.Start})
		}
	}
	return places, err
}

func (s *server) Hover(ctx context.Context, place ports.CodePlace) (string, error) {
	var hover struct{ Contents oneOrMany[any] }
	err := s.query(ctx, "textDocument/hover", at(place), &hover)
	var parts []string
	for _, part := range hover.Contents {
		if marked, ok := part.(object); ok {
			part = marked["value"]
		}
		if text, ok := part.(string); ok {
			parts = append(parts, text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n")), err
}

// symbol is either of the protocol's forms: flat with a location, or a tree with ranges.
type symbol struct {
	Name           string
	Kind           int
	ContainerName  string
	Location       *location
	SelectionRange span
	Children       []symbol
}

const symbolKinds = `symbol file module namespace package class method property field constructor enum interface
	function variable constant string number boolean array object key null member struct event operator parameter`

func (s *server) Outline(ctx context.Context, path string) ([]ports.Symbol, error) {
	var found []symbol
	err := s.query(ctx, "textDocument/documentSymbol", about(path), &found)
	return flatten(found, path, ""), err
}

func (s *server) Symbols(ctx context.Context, query string) ([]ports.Symbol, error) {
	var found []symbol
	err := s.query(ctx, "workspace/symbol", object{"query": query}, &found)
	return flatten(found, "", ""), err
}

func flatten(symbols []symbol, path, prefix string) (flat []ports.Symbol) {
	kinds := strings.Fields(symbolKinds)
	for _, s := range symbols {
		one := ports.Symbol{Name: prefix + s.Name, Kind: kinds[0]}
		one.Path, one.TextPosition = path, s.SelectionRange.Start
		if s.Location != nil {
			one.Path, one.TextPosition = ports.FileOfURI(s.Location.URI), s.Location.Range.Start
		}
		if s.ContainerName != "" && !strings.Contains(s.ContainerName, "/") { // gopls gives an import path
			one.Name = s.ContainerName + "." + s.Name
		}
		if s.Kind > 0 && s.Kind < len(kinds) {
			one.Kind = kinds[s.Kind]
		}
		if one.Path != "" {
			flat = append(append(flat, one), flatten(s.Children, path, one.Name+".")...)
		}
	}
	return flat
}

type textEdit struct {
	Range   span
	NewText string
}

func (s *server) Rename(ctx context.Context, place ports.CodePlace, name string) (map[string][]ports.TextEdit, error) {
	var answer struct {
		Changes         map[string][]textEdit
		DocumentChanges []struct {
			Kind         string
			TextDocument struct{ URI string }
			Edits        []textEdit
		}
	}
	params := at(place)
	params["newName"] = name
	if err := s.query(ctx, "textDocument/rename", params, &answer); err != nil {
		return nil, err
	}
	if len(answer.DocumentChanges) > 0 {
		answer.Changes = map[string][]textEdit{}
	}
	for _, change := range answer.DocumentChanges {
		if change.Kind != "" {
			return nil, errors.New("that rename would also move files, which this tool does not do")
		}
		answer.Changes[change.TextDocument.URI] = append(answer.Changes[change.TextDocument.URI], change.Edits...)
	}
	edits := map[string][]ports.TextEdit{}
	for uri, list := range answer.Changes {
		path := ports.FileOfURI(uri)
		for _, e := range list {
			edits[path] = append(edits[path], ports.TextEdit{Start: e.Range.Start, End: e.Range.End, Text: e.NewText})
		}
	}
	return edits, nil
}
