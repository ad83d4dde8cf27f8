package composer

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
)

const (
	maxPastedLines      = 10
	maxPastedCharacters = 1000
)

// paste never sends, and never opens a pop-up or shell mode.
func (c *Composer) paste(text string) {
	if paths := droppedImages(text); 0 < len(paths) && len(paths) <= maxImages && !c.shell && c.images.accepted() {
		c.drop(text, paths)
		return
	}
	c.insertPaste(text)
	if c.completer.popup != nil {
		c.completer.suggest()
	}
}

func (c *Composer) insertPaste(text string) {
	switch lines, characters := strings.Count(strings.TrimRight(text, "\n"), "\n")+1, utf8.RuneCountInString(text); {
	case lines > maxPastedLines:
		c.editor.InsertChip(&editor.Chip{Label: c.env.T("[Pasted %d lines]", lines), Text: text})
	case characters > maxPastedCharacters:
		c.editor.InsertChip(&editor.Chip{Label: c.env.T("[Pasted %d characters]", characters), Text: text})
	default:
		c.editor.Insert(text)
	}
}

// drop loads pasted images at once, since a screenshot's file may not last.
func (c *Composer) drop(text string, paths []string) {
	c.completer.closePopup()
	resume := c.await()
	c.wait.pasted = text
	c.images.load(paths, func(loaded []attachment) {
		resume(func() {
			if len(loaded) < len(paths) {
				c.insertPaste(text)
				return
			}
			for _, a := range loaded {
				label := c.env.T("[Image %s]", ui.Line{{Text: filepath.Base(a.path)}}.Truncate(30))
				c.editor.InsertChip(c.images.newChip(label, quote(a.path), a.image))
				c.editor.Insert(" ")
			}
		})
	})
}

// afterPaste reports whether the caret follows a chip of pasted text.
func (c *Composer) afterPaste() bool {
	chip := c.editor.ChipBefore()
	_, isImage := c.images.of(chip)
	return chip != nil && !isImage
}
