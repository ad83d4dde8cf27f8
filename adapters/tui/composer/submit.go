package composer

import (
	"bytes"
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/ports"
)

// submit sends the draft, once the images that it names are loaded.
func (c *Composer) submit() {
	c.completer.closePopup()
	s := Submission{Text: strings.TrimRight(c.Text(), " \t\n"), Shell: c.shell}
	var paths []string
	for text, chip := range c.editor.Parts() {
		paths = append(paths, imagePaths(text)...)
		if image, ok := c.images.of(chip); ok {
			s.Images = append(s.Images, image)
		}
	}
	if c.shell || c.deps.isCommand(s.Text) {
		s.Images, paths = nil, nil
	}
	if len(paths) == 0 || !c.images.accepted() {
		c.send(s)
		return
	}
	resume := c.await()
	c.images.load(paths, func(loaded []attachment) {
		resume(func() {
			for _, a := range loaded {
				if !slices.ContainsFunc(s.Images, func(image ports.Image) bool { return bytes.Equal(image.Data, a.image.Data) }) {
					s.Images = append(s.Images, a.image)
				}
			}
			c.send(s)
		})
	})
}

func (c *Composer) send(s Submission) {
	if s.Text == "" && len(s.Images) == 0 {
		return
	}
	// Submit sees an empty composer, and may leave a new draft in it.
	draft := c.editor.Draft
	c.editor.Draft, c.shell = editor.Draft{}, false
	if !c.deps.Submit(s) {
		c.editor.Draft, c.shell = draft, s.Shell
		return
	}
	if c.editor.Empty() {
		c.editor.Reset()
		c.images.forget()
	}
	c.recall.position = 0
	c.prompts.record(ports.PastPrompt{Text: s.Text, Shell: s.Shell})
}
