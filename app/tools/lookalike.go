package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"icode/domain/lookalike"
	"icode/ports"
)

// OnDisk spells an absolute path as the disk does. A name that does not exist
// stands for the one name in its folder that looks the same.
func OnDisk(files ports.Files, path string) (string, error) {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if _, err := files.Lstat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return path, nil
	}
	parent, err := OnDisk(files, parent)
	if err != nil {
		return "", err
	}
	entries, _ := files.ReadDir(parent) // whoever opens the path reports what is wrong with it
	var alike []string
	wanted := look(name)
	for _, entry := range entries {
		if entry.Name() == name {
			return filepath.Join(parent, name), nil
		} else if look(entry.Name()) == wanted {
			alike = append(alike, entry.Name())
		}
	}
	switch {
	case len(alike) == 0:
		return filepath.Join(parent, name), nil
	// Hooks go by the path as given, so an odd spelling must not reach a plain name that they guard.
	case len(alike) > 1, lookalike.IsASCII(alike[0]) && alike[0] == wanted:
		return "", fmt.Errorf("%+q is not in %s, but looks the same as %+q; give the name exactly", name, parent, alike)
	}
	return filepath.Join(parent, alike[0]), nil
}

// look is the same for names that look the same.
func look(name string) string {
	return strings.TrimSpace(norm.NFC.String(strings.Map(lookalike.Plain, name)))
}
