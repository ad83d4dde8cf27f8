package lsp

import (
	"context"
	"errors"
	"slices"

	"icode/ports"
)

// tsserverRequest is how typescript-language-server, which cannot be asked for errors, passes a question on.
const tsserverRequest = "typescript.tsserverRequest"

// Errors implements ports.LanguageServer.
func (s *server) Errors(ctx context.Context, paths []string) (found []ports.Diagnostic, err error) {
	if err := s.settle(ctx, true); err != nil {
		return nil, err
	}
	ask := s.pull
	if s.asksTSServer {
		ask = s.askTSServer
	} else if found = s.reports.all(); !s.reports.pulled.Load() {
		return found, nil
	}
	for _, path := range paths {
		more, err := ask(ctx, path)
		if err != nil {
			return nil, err
		}
		published := found
		found = append(found, slices.DeleteFunc(more, func(d ports.Diagnostic) bool {
			return s.spec.ChecksAll && slices.Contains(published, d)
		})...)
	}
	return found, nil
}

// settle waits until the server has read all that was sent, and has no work in hand.
func (s *server) settle(ctx context.Context, forErrors bool) error {
	if s.spec.ShowsWork {
		// The refusal comes after the start of any work that earlier messages caused.
		if _, err := s.ask(ctx, "$/ping", object{}); err != nil {
			return err
		}
	}
	for {
		exact := s.spec.ShowsWork || s.asksTSServer || s.reports.pulled.Load()
		left := s.reports.toWait(forErrors && !exact)
		if left == 0 {
			return s.Err()
		}
		if err := s.pause(ctx, s.reports.news, left); err != nil {
			return err
		}
	}
}

func (s *server) pull(ctx context.Context, path string) ([]ports.Diagnostic, error) {
	var report struct{ Items []diagnostic }
	err := s.call(ctx, "textDocument/diagnostic", about(path), &report)
	return errorsAmong(path, report.Items), err
}

func (s *server) askTSServer(ctx context.Context, path string) (found []ports.Diagnostic, err error) {
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		var report struct {
			Type string
			Body []struct {
				Start          struct{ Line, Offset int }
				Text, Category string
			}
		}
		request := object{"command": tsserverRequest, "arguments": []any{command, object{"file": uriOf(path)}}}
		if err := s.call(ctx, "workspace/executeCommand", request, &report); err != nil {
			return nil, err
		}
		if report.Type != "response" {
			s.end(errors.New("its tsserver has stopped"))
			return nil, s.Err()
		}
		for _, d := range report.Body {
			if d.Category == "error" {
				at := ports.TextPosition{Line: d.Start.Line - 1, Character: d.Start.Offset - 1}
				found = append(found, errorAt(path, at, d.Text))
			}
		}
	}
	return found, nil
}
