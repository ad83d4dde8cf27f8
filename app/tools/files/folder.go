package files

import (
	"bufio"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"icode/domain/lookalike"
	"icode/ports"
)

// list shows a folder's entries as lines, which page like those of a file.
func (s *set) list(t target, w window) (ports.Output, error) {
	entries, err := s.files.ReadDir(t.real)
	if err != nil {
		return ports.Output{}, err
	}
	var withhold func(string) bool
	if s.withheld != nil {
		withhold = s.withheld(t.path)
	}
	var names strings.Builder
	withheld := 0
	for _, entry := range entries {
		if withhold != nil && withhold(filepath.Join(t.path, entry.Name())) {
			withheld++
		} else {
			names.WriteString(lookalike.Spell(entry.Name()) + markOf(entry) + "\n")
		}
	}
	p := page{window: w}
	if err := p.scan(bufio.NewReader(strings.NewReader(names.String())), true); err != nil {
		return ports.Output{}, err
	}
	if p.shown == 0 && p.lines > 0 {
		return ports.Output{}, fmt.Errorf("lists %s, so there is no line %d", ports.Counted(p.lines, "name"), w.first)
	}
	if withheld > 0 {
		p.note(ports.Counted(withheld, "name") + " withheld, as denied by the user or likely to hold secrets.")
	}
	summary := ports.Counted(len(entries), "name")
	text := fmt.Sprintf("Folder: %s (%s)%s", t.name, summary, p.text)
	return ports.Output{Text: text, View: located(t, 0, summary)}, nil
}

func markOf(entry fs.DirEntry) string {
	switch {
	case entry.IsDir():
		return "/"
	case entry.Type()&fs.ModeSymlink != 0:
		return " (link)"
	}
	return ""
}
