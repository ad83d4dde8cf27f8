// Package workflow finds, checks and runs workflows. It is a client of the hub: an agent
// node is a session. The user's functions run in a Python worker, and only once they are trusted.
package workflow

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"icode/app/workspace"
	"icode/ports"
)

// Service implements ports.Workflows.
type Service struct {
	Workspaces *workspace.Registry
	Hub        ports.Hub
	Pythons    ports.Pythons
	Store      ports.RunStore
	Writer     ports.FileUpdater
	// Foreign reports whether a file is another user's.
	Foreign func(fs.FileInfo) bool
}

func (s *Service) shelf() shelf {
	return shelf{files: s.Workspaces.Files, home: s.Workspaces.Machine.Home, foreign: s.Foreign}
}

func (s *Service) ledger() ledger {
	return ledger{files: s.Workspaces.Files, home: s.Workspaces.Machine.Home, writer: s.Writer}
}

// List implements ports.Workflows.
func (s *Service) List(ctx context.Context, dir string) (listings []ports.WorkflowListing, warnings []ports.Warning) {
	sources, warnings := s.shelf().find(ctx, dir, "")
	grants, err := s.ledger().read(ctx)
	if err != nil {
		warnings = append(warnings, ports.Warnf("workflow_trust", "%v", err))
	}
	for _, source := range sources {
		if grant := grants[source.Path]; grant.Source == source.Digest {
			source.Title = grant.Title
		}
		listings = append(listings, source.WorkflowListing)
	}
	return listings, warnings
}

// Read implements ports.Workflows.
func (s *Service) Read(ctx context.Context, dir, id string) (ports.WorkflowSource, error) {
	source, _, err := s.shelf().get(ctx, dir, id)
	if err != nil {
		return source, err
	}
	l := &loader{Service: s, source: source}
	if l.readMetadata() != nil || l.findPython() != nil {
		return source, nil //nolint:nilerr // Start reports what is wrong with it
	}
	grants, err := s.ledger().read(ctx)
	source.Trusted = l.doubt(grants[source.Path]) == ""
	return source, err
}

// Runs implements ports.Workflows.
func (s *Service) Runs(dir string) ([]ports.WorkflowRecord, error) {
	records, err := s.Store.List()
	return slices.DeleteFunc(records, func(r ports.WorkflowRecord) bool { return r.Dir != dir }), err
}

// faultIn gives the fault that an error is, or else one of icode's own.
func faultIn(err error) *ports.WorkflowFault {
	if fault, ok := errors.AsType[*ports.WorkflowFault](err); ok {
		return fault
	}
	return ports.Faultf("internal_error", "%v", err)
}
