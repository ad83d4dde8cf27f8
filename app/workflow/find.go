package workflow

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/workflow"
	"icode/ports"
)

//go:embed builtin/*.py
var builtins embed.FS

// shelf finds workflows and reads them. It runs nothing.
type shelf struct {
	files   ports.Files
	home    string
	foreign func(fs.FileInfo) bool
}

// place is a folder of workflows.
type place struct{ source, dir string }

// places gives the strongest first.
func (s shelf) places(dir string) []place {
	global := place{workflow.Global, filepath.Join(s.home, "workflows")}
	project := place{workflow.Project, filepath.Join(dir, ".chrys", "workflows")}
	if project.dir == global.dir {
		return []place{global}
	}
	return []place{project, global}
}

// get finds one workflow. The warnings name those of its name that could not be read.
func (s shelf) get(ctx context.Context, dir, id string) (ports.WorkflowSource, []ports.Warning, error) {
	sources, warnings := s.find(ctx, dir, id)
	switch {
	case len(sources) > 0 && id != "":
		return sources[0], warnings, nil
	case len(warnings) > 0:
		return ports.WorkflowSource{}, nil, ports.Errorf(ports.CodeLoadFailed, "%s", warnings[0].Message)
	}
	return ports.WorkflowSource{}, nil, ports.Errorf(ports.CodeWorkflowNotFound,
		"There is no workflow %.100q. `icode workflow list` shows the ids; yours go in .chrys/workflows/ID.py.", id)
}

// find reads the workflow with an id, or with none every workflow, in the order of their ids.
func (s shelf) find(ctx context.Context, dir, id string) (sources []ports.WorkflowSource, warnings []ports.Warning) {
	found := map[string]ports.WorkflowSource{}
	wanted := func(name string) bool { return (id == "" || name == id) && found[name].ID == "" }
	for _, p := range s.places(dir) {
		listings, err := s.candidates(p)
		if err != nil {
			warnings = append(warnings, ports.Warnf("workflow_unreadable", "%s cannot be read: %v.", p.dir, cause(err)))
		}
		for _, listing := range listings {
			if !wanted(listing.ID) {
				continue
			}
			source, err := s.read(ctx, listing)
			if err != nil {
				warnings = append(warnings, ports.Warnf("workflow_unreadable", "%s", explain(faultIn(err))))
				continue
			}
			found[listing.ID] = source
		}
	}
	for _, source := range builtinSources() {
		if wanted(source.ID) {
			found[source.ID] = source
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		sources = append(sources, found[name])
	}
	return sources, warnings
}

// candidates lists what is named like a workflow. A folder sorts before the file of its name, and so beats it.
func (s shelf) candidates(p place) (listings []ports.WorkflowListing, err error) {
	entries, err := s.files.ReadDir(p.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		listing := listingAt(filepath.Join(p.dir, entry.Name()), entry.IsDir())
		if workflow.Ignored(listing.ID) || p.source == workflow.Global && workflow.Reserved(listing.ID) {
			continue
		}
		if _, err := s.files.Lstat(listing.Path); err == nil || errors.Is(err, fs.ErrPermission) {
			listing.Source = p.source
			listings = append(listings, listing)
		}
	}
	return listings, err
}

// listingAt says what a path would be as a workflow. What is no Python file is taken for a folder.
func listingAt(path string, isDir bool) ports.WorkflowListing {
	name := filepath.Base(path)
	if id, isPython := strings.CutSuffix(name, ".py"); isPython && !isDir {
		return ports.WorkflowListing{ID: id, Layout: workflow.File, Path: path}
	}
	return ports.WorkflowListing{ID: name, Layout: workflow.Package, Path: filepath.Join(path, name+".py")}
}

func builtinSources() (sources []ports.WorkflowSource) {
	entries, _ := builtins.ReadDir("builtin") // they are part of the binary
	for _, entry := range entries {
		content, _ := builtins.ReadFile("builtin/" + entry.Name())
		listing := listingAt("builtin/"+entry.Name(), false)
		source := ports.WorkflowSource{WorkflowListing: listing, Text: string(content)}
		_, title, _ := strings.Cut(source.Text, `WorkflowBuilder("`)
		source.Title, _, _ = strings.Cut(title, `"`)
		source.Source, source.Digest = workflow.Builtin, digest(content)
		sources = append(sources, source)
	}
	return sources
}

// cause drops the path from an error of the file system, for a message that has named it.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
