package files

import (
	"icode/app/textdiff"
	"icode/ports"
)

// maxWholeBytes is the size of the largest file whose whole text a preview carries.
const maxWholeBytes = 512 << 10

func wholeChange(before, after string) *ports.FileChange {
	if max(len(before), len(after)) > maxWholeBytes {
		return nil
	}
	return &ports.FileChange{Before: before, After: after}
}

// diffOf describes the change of a file to text.
func diffOf(t target, file current, text string) *ports.DiffView {
	view := textdiff.View(file.text, text)
	view.Path, view.Created = t.path, !file.exists
	return &view
}
