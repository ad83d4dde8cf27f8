package composer

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/ports"
)

const maxImages = 10

// images loads the images that a draft names, and keeps those that its chips stand for.
type images struct {
	env    ui.Env
	files  ports.Mentions
	dir    func() string
	vision func() bool

	byChip map[*editor.Chip]ports.Image
}

// attachment is an image and the path that named it.
type attachment struct {
	path  string
	image ports.Image
}

func newImages(env ui.Env, deps Deps) *images {
	return &images{env: env, files: deps.Files, dir: deps.Dir, vision: deps.Vision, byChip: map[*editor.Chip]ports.Image{}}
}

// accepted reports whether images can be loaded and the model takes them.
func (m *images) accepted() bool { return m.files != nil && (m.vision == nil || m.vision()) }

func (m *images) newChip(label, text string, image ports.Image) *editor.Chip {
	chip := &editor.Chip{Label: label, Text: text}
	m.byChip[chip] = image
	return chip
}

func (m *images) of(chip *editor.Chip) (ports.Image, bool) {
	image, found := m.byChip[chip]
	return image, found
}

func (m *images) forget() { clear(m.byChip) }

// load passes over paths that name no file, and warns of other failures.
func (m *images) load(paths []string, done func([]attachment)) {
	dir := m.dir()
	m.env.Go(func(ctx context.Context) func() {
		var loaded []attachment
		var warning string
		for i, path := range paths {
			if slices.Contains(paths[:i], path) {
				continue
			}
			image, err := m.files.Image(ctx, dir, path)
			if err == nil && len(loaded) == maxImages {
				warning = m.env.T("Only the first %d images are attached.", maxImages)
				break
			}
			if err == nil {
				loaded = append(loaded, attachment{path, image})
			} else if !errors.Is(err, fs.ErrNotExist) {
				warning = m.env.T("%s is not attached: %v", filepath.Base(path), err)
			}
		}
		return func() {
			if warning != "" {
				m.env.Toast(ui.Caution, warning)
			}
			done(loaded)
		}
	})
}
