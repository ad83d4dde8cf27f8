package snapshot

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"icode/ports"
)

const separator = string(filepath.Separator)

// join spares the cleaning that filepath.Join does.
func join(dir, name string) string { return strings.TrimSuffix(dir, separator) + separator + name }

// spelling is a path as the disk spells it, which differs only on one that ignores case.
func (d *Disk) spelling(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	dir = d.spelling(dir)
	return join(dir, d.nameIn(dir, filepath.Base(path)))
}

// nameIn lists a folder only if it answers to a name in the other case too.
func (d *Disk) nameIn(dir, name string) string {
	swapped := strings.Map(swapCase, name)
	if swapped == name {
		return name
	}
	if _, err := d.Files.Lstat(join(dir, swapped)); err != nil {
		return name
	}
	info, err := d.Files.Lstat(join(dir, name))
	if err != nil {
		return name
	}
	entries, _ := d.Files.ReadDir(dir) // without them the name stands
	found := name
	for _, entry := range entries {
		if entry.Name() == name {
			return name
		} else if strings.EqualFold(entry.Name(), name) {
			found = entry.Name()
		}
	}
	for i := 0; found == name && i < len(entries); i++ { // it may differ in how its accents are composed
		if other, err := entries[i].Info(); err == nil && os.SameFile(info, other) {
			found = entries[i].Name()
		}
	}
	return found
}

func swapCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

// escape lets JSON hold a name that is not UTF-8: as hex, after a zero byte, which no name has.
func escape(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return "\x00" + hex.EncodeToString([]byte(name))
}

func unescape(text string) string {
	digits, escaped := strings.CutPrefix(text, "\x00")
	if !escaped {
		return text
	}
	name, _ := hex.DecodeString(digits) // escape wrote them
	return string(name)
}

// recoding copies values with a function applied to every file name in them.
type recoding func(string) string

func (f recoding) history(t ports.FileHistory) ports.FileHistory {
	t.Footprints = mapped(t.Footprints, f.footprint)
	t.Undo = mapped(t.Undo, func(u ports.Undoable) ports.Undoable {
		u.Writes, u.Footprints = mapped(u.Writes, f.mutation), mapped(u.Footprints, f.footprint)
		return u
	})
	if t.Intent != nil {
		intent := *t.Intent
		intent.Writes, intent.Then = mapped(intent.Writes, f.mutation), f.history(intent.Then)
		intent.Report.Files = mapped(intent.Report.Files, func(file ports.RestoredFile) ports.RestoredFile {
			file.Path, file.Name = f(file.Path), f(file.Name)
			return file
		})
		intent.Report.Uncovered = mapped(intent.Report.Uncovered, f)
		t.Intent = &intent
	}
	return t
}

func (f recoding) footprint(footprint ports.Footprint) ports.Footprint {
	footprint.Mutations, footprint.Ignored = mapped(footprint.Mutations, f.mutation), mapped(footprint.Ignored, f)
	footprint.Made = mapped(footprint.Made, f)
	return footprint
}

func (f recoding) mutation(m ports.Mutation) ports.Mutation {
	m.Path, m.Before.Content, m.After.Content = f(m.Path), f(m.Before.Content), f(m.After.Content)
	return m
}

func (f recoding) claim(c claim) claim {
	c.Paths, c.Operands, c.Exempt = mapped(c.Paths, f), mapped(c.Operands, f), mapped(c.Exempt, f)
	return c
}

func mapped[T any](values []T, f func(T) T) []T {
	results := make([]T, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}
