package memory

import (
	"context"
	"path/filepath"

	"icode/app/userfile"
	rules "icode/domain/memory"
	"icode/domain/project"
	"icode/ports"
)

// Import copies the entries of another folder of memory, such as Kiki's, and changes nothing there.
// Kiki keeps each working directory apart, so what it has for one in this project joins the project's.
func (s Store) Import(ctx context.Context, root string, here project.Project) (ports.MemoryImported, error) {
	source, report := s, ports.MemoryImported{Skipped: []ports.SkippedFile{}}
	source.Root = root
	for _, place := range source.everyPlace() {
		from := source.read(place)
		report.Skipped = append(report.Skipped, from.skipped...)
		if len(from.shelf) == 0 {
			continue
		}
		for _, dir := range append([]string{here.Dir}, here.Folders...) {
			if place.Workspace == rules.WorkspaceID(dir) {
				place.Workspace = rules.WorkspaceID(here.ID)
			}
		}
		if err := s.locked(ctx, place, func(to *folder) error { return s.copy(from, to, &report) }); err != nil {
			return report, err
		}
	}
	if report.Added+report.Present+len(report.Skipped) == 0 {
		return report, ports.Errorf(rules.CodeNotFound,
			"There are no entries in %s. Name the folder that holds global and workspaces.", root)
	}
	return report, nil
}

// copy takes a file as it is unless it holds a secret, since proposals name their targets' revisions.
func (s Store) copy(from, to *folder, report *ports.MemoryImported) (err error) {
	op := operation{Action: ports.MemoryImport, Writer: ports.WrittenByImport}
	rules.Sort(from.shelf) // so that a full scope leaves out the oldest
	for _, e := range from.shelf {
		text := from.texts[e.Path]
		if _, present := to.shelf.Find(e.ID); present {
			report.Present++
			continue
		}
		if err := to.shelf.Admits(e); err != nil {
			report.Skipped = append(report.Skipped, userfile.Skipped(e.Path, err))
			continue
		}
		if s.redact(text) != text {
			if text, err = s.encode(e, filepath.Join(to.path, fileOf(e)), ""); err != nil {
				return err
			}
		}
		to.shelf = append(to.shelf, e)
		op.Entry, op.Files = e.ID, append(op.Files, fileChange{Name: fileOf(e), after: text})
	}
	if _, err = s.record(to, op); err == nil {
		report.Added += len(op.Files)
	}
	return err
}
