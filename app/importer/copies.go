package importer

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"icode/ports"
)

const (
	maxCopiedFiles = 2000
	maxCopiedBytes = 16 << 20
	maxCopiedDepth = 8
)

// copied is a file or folder of prompts, for an agent whose folders icode does not read in place.
type copied struct {
	from string
	to   string // below the icode home
}

func (r *reader) copyFile(from, to string) {
	if r.read(from, maxFileBytes) != "" {
		r.copies = append(r.copies, copied{from, to})
	}
}

// copyEach takes the Markdown files and the folders in a folder.
func (r *reader) copyEach(dir, to string) {
	entries, _ := r.config.Deps.Files.ReadDir(dir) // most have none
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && (!entry.Type().IsRegular() || filepath.Ext(name) == ".md") {
			r.copies = append(r.copies, copied{filepath.Join(dir, name), filepath.Join(to, name)})
		}
	}
}

// copies plans the files that icode has nothing in the place of.
func (p *planner) copies() {
	var lines []string
	var fresh []copied
	for _, found := range p.found.copies {
		files, err := p.filesBelow(found, 0)
		planned := slices.ContainsFunc(fresh, func(other copied) bool { return ports.Within(found.to, other.to) })
		switch {
		case err != nil:
			p.leave("%s: %v", found.from, err)
		case len(files) == 0:
		case !slices.ContainsFunc(files, p.differs):
			p.plan.Present++
		case planned || p.exists(filepath.Join(p.Config.Deps.Home, found.to)):
			p.leave("%s: you have another %s", found.from, found.to)
		default:
			fresh, lines = append(fresh, files...), append(lines, found.from+" → "+found.to)
		}
	}
	p.step("copies of instructions, agents, commands and skills", everywhere, lines, func(ctx context.Context) error {
		for _, file := range fresh {
			if err := p.copy(ctx, file); err != nil {
				return err
			}
		}
		return nil
	})
}

// filesBelow refuses a sensitive or denied file, since under its new name it would reach the model unasked.
func (p *planner) filesBelow(top copied, depth int) (files []copied, err error) {
	disk := p.Approval.Unasked(p.Config.Settings(), p.Config.Dir())
	info, err := disk.Stat(top.from)
	switch {
	case err != nil:
		return nil, err
	case depth > maxCopiedDepth, info.Size() > maxCopiedBytes:
		return nil, tooLarge()
	case !info.IsDir():
		return []copied{top}, disk.Check(top.from)
	}
	entries, err := disk.ReadDir(top.from)
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		inner := copied{filepath.Join(top.from, entry.Name()), filepath.Join(top.to, entry.Name())}
		more, err := p.filesBelow(inner, depth+1)
		if err != nil {
			return nil, err
		}
		if files = append(files, more...); len(files) > maxCopiedFiles {
			return nil, tooLarge()
		}
	}
	return files, err
}

func tooLarge() error {
	return ports.Errorf(ports.CodeInvalidInput, "it is over %d files, %d levels or %d MiB a file; copy it yourself",
		maxCopiedFiles, maxCopiedDepth, maxCopiedBytes>>20)
}

func (p *planner) differs(file copied) bool {
	theirs, err := p.content(context.Background(), file.from)
	ours, missing := p.content(context.Background(), filepath.Join(p.Config.Deps.Home, file.to))
	return err != nil || missing != nil || !slices.Equal(theirs, ours)
}

func (p *planner) content(ctx context.Context, path string) ([]byte, error) {
	file, err := p.Config.Deps.Files.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxCopiedBytes))
}

func (p *planner) copy(ctx context.Context, file copied) error {
	info, err := p.Config.Deps.Files.Stat(file.from)
	if err != nil {
		return err
	}
	content, err := p.content(ctx, file.from)
	if err != nil {
		return err
	}
	return p.Config.Deps.Files.Write(ctx, filepath.Join(p.Config.Deps.Home, file.to), content, 0o600|info.Mode()&0o100)
}
