package workflow

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"icode/domain/workflow"
	"icode/ports"
)

// validation is a load that keeps a report.
type validation struct {
	*loader
	report ports.WorkflowReport
}

// Validate loads the workflow at an absolute path, which runs its top level and none of its
// nodes. It neither asks for trust nor records any. It fails only if the context ends.
func (s *Service) Validate(ctx context.Context, dir, path string) (ports.WorkflowReport, error) {
	v := &validation{loader: &loader{Service: s, dir: dir}, report: ports.WorkflowReport{Path: path}}
	v.stage("resolve", func() error { return v.resolve(ctx, path) })
	v.stage("read", func() (err error) {
		v.source, err = s.shelf().read(ctx, v.source.WorkflowListing)
		return err
	})
	v.stage("metadata", v.readMetadata)
	v.stage("environment", v.findPython, func() error { return v.startWorker(ctx) })
	v.stage("load", func() error { return v.load(ctx) })
	v.stage("graph", v.checkGraph, func() error {
		v.report.Manifest = &v.manifest
		for _, warning := range v.manifest.Warnings {
			v.add("graph", &ports.WorkflowFault{
				Warning: true, Code: warning.Code, Node: warning.Node, Message: warning.Message,
			})
		}
		return nil
	})
	v.stage("bindings", func() error {
		for _, fault := range v.bind(s.Workspaces.Config(dir, ""), "") {
			v.add("bindings", fault)
		}
		return nil
	})
	v.report.Source, v.report.Printed = v.source, v.close()
	return v.report, ctx.Err()
}

func (v *validation) stage(name string, steps ...func() error) {
	status := "skipped"
	if !v.report.Failed {
		if err := inTurn(steps...); err != nil {
			v.add(name, err)
		}
		status = "pass"
		if v.report.Failed {
			status = "fail"
		}
	}
	v.report.Stages = append(v.report.Stages, ports.StageResult{Name: name, Status: status})
}

func (v *validation) add(stage string, err error) {
	fault := v.locate(faultIn(err))
	fault.Stage = stage
	v.report.Faults, v.report.Failed = append(v.report.Faults, *fault), v.report.Failed || !fault.Warning
}

// resolve takes a file, a folder, or a folder's entry.
func (v *validation) resolve(ctx context.Context, path string) error {
	shelf := v.shelf()
	info, err := shelf.files.Lstat(path)
	switch {
	case err != nil:
		fault := ports.Faultf("path_not_found", "it cannot be found: %v", cause(err))
		fault.File, fault.Hint = path, "give a path, as `icode workflow list` shows it, and not an id"
		return fault
	case info.Mode()&fs.ModeSymlink != 0:
		return faultAt(path, "path_is_link", "it is a link; name the file or folder itself")
	case !info.IsDir() && filepath.Ext(path) != ".py":
		return faultAt(path, "path_not_workflow", "a workflow is a file ID.py, or a folder ID with ID.py in it")
	}
	places := shelf.places(v.dir)
	placeOf := func(path string) int {
		return slices.IndexFunc(places, func(p place) bool { return p.dir == filepath.Dir(path) })
	}
	listing := listingAt(path, info.IsDir())
	if folder := filepath.Dir(path); !info.IsDir() && filepath.Base(folder) == listing.ID && placeOf(path) < 0 {
		path, listing.Layout = folder, workflow.Package
	}
	v.source.WorkflowListing = listing
	at := placeOf(path)
	switch _, err := shelf.files.Lstat(listing.Path); {
	case workflow.Ignored(listing.ID):
		return faultAt(path, "name_ignored", "a name that starts with a dot or an underscore is never listed")
	case at >= 0 && places[at].source == workflow.Global && workflow.Reserved(listing.ID):
		return faultAt(path, "name_reserved", "the name %s is reserved in this folder", listing.ID)
	case err != nil:
		return faultAt(path, "entry_missing", "the folder has no %s.py", listing.ID)
	case at < 0:
		return nil
	}
	found, _ := shelf.find(ctx, v.dir, listing.ID)
	if len(found) > 0 && beats(found[0].WorkflowListing, listing, places[at]) {
		v.add("resolve", &ports.WorkflowFault{
			Warning: true, Code: "shadowed", Message: found[0].Path + " has the same id, and runs in its place",
		})
	}
	return nil
}

// beats tells a workflow that comes first from one that only stands in for an unreadable one.
func beats(found, other ports.WorkflowListing, otherPlace place) bool {
	if found.Source == otherPlace.source {
		return found.Layout == workflow.Package && other.Layout == workflow.File
	}
	return found.Source == workflow.Project
}
