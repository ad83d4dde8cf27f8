package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	rules "icode/domain/lsp"
	"icode/ports"
)

// capabilities leaves out operations on files, so that a rename is only edits of text.
const capabilities = `{
	"general": {"positionEncodings": ["utf-16"]},
	"window": {"workDoneProgress": true},
	"workspace": {
		"workspaceEdit": {"documentChanges": true},
		"didChangeWatchedFiles": {"dynamicRegistration": true},
		"symbol": {}
	},
	"textDocument": {
		"synchronization": {"didSave": true},
		"publishDiagnostics": {"versionSupport": true},
		"diagnostic": {"dynamicRegistration": true},
		"hover": {"contentFormat": ["markdown", "plaintext"]},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"definition": {}, "references": {}, "rename": {}
	}
}`

// Servers implements ports.LanguageServers.
type Servers struct{}

type server struct {
	*conn
	spec    ports.LanguageServerSpec
	reports *reports
	open    map[string]string // the text that the server has, by path
	version int
	// What the server said that it offers.
	asksTSServer, wantsSaves bool
}

// Start implements ports.LanguageServers.
func (Servers) Start(
	ctx context.Context, through ports.Processes, spec ports.LanguageServerSpec, root string,
) (ports.LanguageServer, error) {
	s := &server{spec: spec, reports: newReports(), open: map[string]string{}}
	var err error
	s.conn, err = dial(through, ports.ProcessSpec{Argv: spec.Argv, Dir: root, Env: spec.Env}, s.reports.handle)
	if err != nil {
		return nil, err
	}
	if err := s.initialize(ctx, root); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *server) initialize(ctx context.Context, root string) error {
	var answer struct {
		Capabilities struct {
			TextDocumentSync       any
			DiagnosticProvider     any
			ExecuteCommandProvider struct{ Commands []string }
		}
	}
	err := s.call(ctx, "initialize", object{
		"processId":             nil, // a sandbox may hide this process, and the watchdog ends the server
		"clientInfo":            object{"name": "icode"},
		"rootUri":               uriOf(root),
		"workspaceFolders":      []object{{"uri": uriOf(root), "name": filepath.Base(root)}},
		"capabilities":          json.RawMessage(capabilities),
		"initializationOptions": json.RawMessage(cmp.Or(s.spec.Options, "{}")),
	}, &answer)
	if err != nil {
		return err
	}
	offers := answer.Capabilities
	if offers.DiagnosticProvider != nil {
		s.reports.pulled.Store(true)
	}
	s.asksTSServer = slices.Contains(offers.ExecuteCommandProvider.Commands, tsserverRequest)
	if syncs, ok := offers.TextDocumentSync.(object); ok {
		// One that shows its work checks on each change, and would do it again.
		s.wantsSaves = syncs["save"] != nil && syncs["save"] != false && !s.spec.ShowsWork
	}
	s.notify("initialized", object{})
	return nil
}

// Sync implements ports.LanguageServer.
func (s *server) Sync(_ context.Context, open map[string]string, disk map[string]ports.DiskEvent) error {
	for path := range s.open {
		if _, stays := open[path]; !stays {
			delete(s.open, path)
			s.reports.closed(path, s.spec.ChecksAll)
			s.notify("textDocument/didClose", about(path))
		}
	}
	var events []object
	for _, path := range slices.Sorted(maps.Keys(disk)) {
		if _, isOpen := s.open[path]; !isOpen || disk[path] != ports.DiskChanged {
			events = append(events, object{"uri": uriOf(path), "type": disk[path]})
		}
	}
	if len(events) > 0 {
		s.notify("workspace/didChangeWatchedFiles", object{"changes": events})
	}
	for _, path := range slices.Sorted(maps.Keys(open)) {
		s.show(path, open[path])
		if s.wantsSaves && disk[path] != 0 {
			s.notify("textDocument/didSave", about(path))
		}
	}
	return s.Err()
}

func (s *server) show(path, text string) {
	known, isOpen := s.open[path]
	if isOpen && known == text {
		return
	}
	s.version++
	s.open[path] = text
	s.reports.expect(path, s.version, !isOpen)
	document := object{"uri": uriOf(path), "version": s.version}
	if isOpen {
		s.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"text": text}}})
		return
	}
	document["languageId"], document["text"] = rules.LanguageID(path), text
	s.notify("textDocument/didOpen", object{"textDocument": document})
}

func about(path string) object { return object{"textDocument": object{"uri": uriOf(path)}} }

func uriOf(path string) string {
	slashed := filepath.ToSlash(path)
	if !strings.HasPrefix(slashed, "/") { // it starts with a drive
		slashed = "/" + slashed
	}
	return (&url.URL{Scheme: "file", Path: slashed}).String()
}
