package skills

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"icode/app/frontmatter"
	"icode/domain/skills"
	"icode/ports"
)

// maxFileBytes is the size of the largest SKILL.md or resource.
const maxFileBytes = 16 << 20

// read fills a buffer with a file, of which info is the Lstat.
func (l *Library) read(ctx context.Context, path string, info fs.FileInfo, buffer *bytes.Buffer) error {
	switch at := (ports.Node{File: path}); {
	case info.Mode()&fs.ModeSymlink != 0:
		return at.Errorf("links inside a skill are not followed; put the file itself here, or link the whole folder")
	case info.Size() > maxFileBytes:
		return at.Errorf("the file is larger than %d MiB; split it", maxFileBytes>>20)
	}
	file, err := l.Files.Open(ctx, path)
	if err != nil {
		return unreadable(path, err)
	}
	defer file.Close()
	buffer.Reset()
	buffer.Grow(int(info.Size()) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(file, maxFileBytes)); err != nil {
		return unreadable(path, err)
	}
	return nil
}

func (l *Library) parse(ctx context.Context, path string, info fs.FileInfo, buffer *bytes.Buffer) (frontmatter.Document, error) {
	if l.Check != nil {
		if err := l.Check(path); err != nil {
			return frontmatter.Document{}, ports.Node{File: path}.Errorf("%v", err)
		}
	}
	if err := l.read(ctx, path, info, buffer); err != nil {
		return frontmatter.Document{}, err
	}
	document, err := frontmatter.Parse(l.YAML, path, buffer.Bytes())
	if err == nil && !document.Present && filepath.Base(path) == skills.FileName {
		err = document.Fields.Errorf(`the frontmatter is missing; start the file with name and description between two "---" lines`)
	}
	return document, err
}

// instructions reads a skill's body as it is now.
func (l *Library) instructions(ctx context.Context, skill skills.Skill) (string, error) {
	if skill.Inline != nil {
		return skill.Inline.Instructions, nil
	}
	info, err := l.Files.Lstat(skill.Path)
	if err != nil {
		return "", unreadable(skill.Path, err)
	}
	document, err := l.parse(ctx, skill.Path, info, new(bytes.Buffer))
	return document.Body(), err
}

// resources lists a skill's resources by name.
func (l *Library) resources(skill skills.Skill) (names []string) {
	if skill.Inline == nil {
		return slices.DeleteFunc(l.filesOf(skill), func(name string) bool { return !skills.IsResource(name) })
	}
	for _, resource := range skill.Inline.Resources {
		names = append(names, resource.Name)
	}
	return names
}

// scripts lists the scripts of a skill that the profile allows.
func (l *Library) scripts(skill skills.Skill) []string {
	if skill.Inline != nil {
		return nil
	}
	return slices.DeleteFunc(l.filesOf(skill), func(name string) bool { return !skills.IsScript(name, l.Profile.Skills) })
}

// filesOf lists, as slash paths, the files in a skill's folder and in the folders
// right below it. It follows no link.
func (l *Library) filesOf(skill skills.Skill) (names []string) {
	if skill.Flat() { // what lies beside it is not its own
		return nil
	}
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		entries, _ := l.Files.ReadDir(fileOf(skill, folders[0])) // what cannot be listed is not offered
		for _, entry := range entries {
			switch name := path.Join(folders[0], entry.Name()); {
			case entry.Type().IsRegular():
				names = append(names, name)
			case entry.IsDir() && !isLink(entry.Type()) && folders[0] == "." && name != ".git":
				folders = append(folders, name)
			}
		}
	}
	return names
}

func fileOf(skill skills.Skill, name string) string {
	return filepath.Join(filepath.Dir(skill.Path), filepath.FromSlash(name))
}
