package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/app/sessionimport"
	"icode/app/tools/catalog"
	"icode/ports"
)

type sessionsImportCmd struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"Session files or folders (default: both agents' own)."`
	Deleted bool     `help:"Also bring back the sessions that were imported before and deleted here."`
}

func (c sessionsImportCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	parent.store(w)
	service := sessionimport.Service{
		Store: w.store(), Files: osfs.Files{}, Tools: catalog.Tools(), Masker: w.secrets().Masker(),
		RestoreDeleted: c.Deleted,
	}
	sources, err := c.sources(w, service)
	if err != nil {
		return err
	}
	tally := headless.Tally{Printer: w.printer}
	if err := service.Import(ctx, sources, tally.AddImported); err != nil {
		return err
	}
	return tally.Sum()
}

func (c sessionsImportCmd) sources(w *wiring, service sessionimport.Service) ([]sessionimport.Source, error) {
	paths := slices.Clone(c.Paths)
	if len(paths) == 0 {
		paths = foreignSessionFolders(w)
	}
	for i, path := range paths {
		resolved, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		paths[i] = resolved
	}
	if len(c.Paths) > 0 {
		return service.At(paths...)
	}
	sources := service.Usual(paths...)
	if len(sources) == 0 {
		w.printer.Advise("Looked in " + strings.Join(paths, " and ") + ". Name the folder if they are elsewhere.")
	}
	return sources, nil
}

// foreignSessionFolders are where iCode and Claude Code keep sessions. iCode shares icode's home and settings.
func foreignSessionFolders(w *wiring) []string {
	return slices.Compact([]string{
		filepath.Join(w.home, "sessions"),
		filepath.Join(w.userConfig().Settings().Text(ports.SessionRoot), "sessions"),
		filepath.Join(cmp.Or(w.getenv("CLAUDE_CONFIG_DIR"), filepath.Join(w.userHome, ".claude")), "projects"),
	})
}
