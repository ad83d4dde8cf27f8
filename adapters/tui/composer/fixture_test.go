package composer_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/adapters/prompthistory"
	"icode/adapters/search"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/uitest"
	"icode/app/mention"
	"icode/ports"
)

// desk is a composer at the foot of a screen, over a real tree and history file.
type desk struct {
	*uitest.Screen
	*composer.Composer
	t      *testing.T
	dir    string
	sent   []composer.Submission
	picked []string
	refuse bool
}

type allOn struct{ ports.Settings }

func (allOn) Bool(ports.BoolKey) bool { return true }

func newDesk(t *testing.T, changes ...func(*composer.Deps)) *desk {
	d := &desk{Screen: uitest.New(t, 80, 24), t: t, dir: t.TempDir()}
	for _, name := range []string{"README.md", "cmd/main.go", "my notes/to do.txt", "broken.png"} {
		d.write(name, []byte("text"))
	}
	deps := composer.Deps{
		Submit: func(s composer.Submission) bool {
			if !d.refuse {
				d.sent = append(d.sent, s)
			}
			return !d.refuse
		},
		Commands: commands,
		Skills: func() []composer.Item {
			return []composer.Item{{Name: "release-notes", Detail: "Write the notes of a release"}, {Name: "new", Detail: "Shadowed"}, {Name: "rem", Detail: "Remember"}}
		},
		Agents: d.picker("Code", "Explore"), Models: d.picker("fast", "deep"),
		Files: mention.Service{
			Files: osfs.Files{}, Searcher: search.New(d.dir, func(string) string { return "" }),
			Settings: func(string) ports.Settings { return allOn{} },
		},
		Dir:     func() string { return d.dir },
		History: prompthistory.File(filepath.Join(t.TempDir(), "history")),
	}
	for _, change := range changes {
		change(&deps)
	}
	d.Composer = composer.New(d.Env, deps)
	d.Show(d)
	return d
}

func commands() []composer.Command {
	return []composer.Command{
		{Name: "new", Help: "Start a session"},
		{Name: "approval", Help: "Change the approval mode", Arguments: func() []composer.Item {
			return []composer.Item{{Name: "manual", Detail: "Ask first"}, {Name: "auto", Detail: "Let a model judge"}}
		}},
		{Name: "resume", Help: "Open the last session", Disabled: "Not during a turn"},
		{Name: "exit", Aliases: []string{"quit"}, Help: "Leave"},
	}
}

func (d *desk) picker(names ...string) composer.Picker {
	return composer.Picker{
		List: func(context.Context) (items []composer.Item, _ error) {
			for _, name := range names {
				items = append(items, composer.Item{Name: name})
			}
			return items, nil
		},
		Pick: func(item composer.Item) { d.picked = append(d.picked, item.Name) },
	}
}

func (d *desk) Draw(c ui.Canvas) {
	width, height := c.Size()
	rows := d.Height(width)
	d.Composer.Draw(c.Sub(0, height-rows, width, rows))
	d.DrawPopup(c.Sub(0, 0, width, height-rows))
}

func (d *desk) write(name string, content []byte) string {
	path := filepath.Join(d.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
		d.t.Fatal(err)
	}
	return path
}

func (d *desk) writeImage(name string, width int) string {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
		d.t.Fatal(err)
	}
	return d.write(name, data.Bytes())
}

func (d *desk) wantDraft(want string) {
	d.t.Helper()
	if got := d.Composer.Text(); got != want {
		d.t.Errorf("the draft is %q, want %q", got, want)
	}
}

// wantSent writes a shell command with its "!", and a "+" after the text for each image.
func (d *desk) wantSent(want ...string) {
	d.t.Helper()
	var got []string
	for _, s := range d.sent {
		if s.Shell {
			s.Text = "!" + s.Text
		}
		for range s.Images {
			s.Text += "+"
		}
		got = append(got, s.Text)
	}
	if !slices.Equal(got, want) {
		d.t.Errorf("sent %q, want %q", got, want)
	}
}

func (d *desk) wantToast(part string) {
	d.t.Helper()
	if len(d.Toasts) != 1 || !strings.Contains(d.Toasts[0], part) {
		d.t.Errorf("toasts are %q, want one with %q", d.Toasts, part)
	}
}

func (allOn) List(ports.ListKey) []string { return nil }
