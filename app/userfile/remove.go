package userfile

import (
	"path/filepath"

	"icode/ports"
)

// RemoveAll deletes a folder with all in it. It follows no link.
func RemoveAll(files ports.Files, path string) error {
	if info, err := files.Lstat(path); err == nil && info.IsDir() {
		children, _ := files.ReadDir(path) // if it fails, so does the removal
		for _, child := range children {
			if err := RemoveAll(files, filepath.Join(path, child.Name())); err != nil {
				return err
			}
		}
	}
	if err := files.Remove(path); err != nil {
		return ports.Errorf(ports.CodeStorage, "Cannot delete %s: %w. Check that its folder can be written.", path, err)
	}
	return nil
}
