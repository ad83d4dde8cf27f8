package files_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/app/tools"
	"icode/app/tools/files"
	"icode/ports"
)

type args map[string]any

// bench is the file tools over a real folder.
type bench struct {
	*testing.T
	dir   string
	tools []ports.Tool
}

func newBench(t *testing.T) *bench {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	b := &bench{T: t, dir: dir}
	b.check(err)
	b.restart(nil)
	return b
}

func (b *bench) restart(seen []ports.FileStamp) {
	b.tools = files.New(files.Deps{Files: osfs.Files{}, Locks: osfs.Locks{Dir: b.TempDir()}, Workspace: tools.Workspace{Dir: b.dir}, Vision: true, Seen: seen})
}

func (b *bench) check(errs ...error) {
	b.Helper()
	if err := errors.Join(errs...); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) put(name, content string) {
	b.check(os.MkdirAll(filepath.Dir(b.path(name)), 0o755), os.WriteFile(b.path(name), []byte(content), 0o644))
}

func (b *bench) holds(name, want string) {
	b.Helper()
	if got, err := os.ReadFile(b.path(name)); err != nil || string(got) != want {
		b.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (b *bench) prepare(name string, a args) (ports.Plan, error) {
	encoded, err := json.Marshal(a)
	b.check(err)
	for _, tool := range b.tools {
		if tool.Spec().Name == name {
			return tool.Prepare(b.Context(), encoded)
		}
	}
	return ports.Plan{}, errors.New("no such tool")
}

func (b *bench) call(name string, a args) (ports.Output, error) {
	plan, err := b.prepare(name, a)
	if err != nil {
		return ports.Output{}, err
	}
	return plan.Run(b.Context(), nil)
}

func (b *bench) succeeds(name string, a args, want string) ports.Output {
	b.Helper()
	output, err := b.call(name, a)
	if err != nil || !strings.Contains(output.Text, want) {
		b.Fatalf("%s %v: got %.500q (%v), want %q", name, a, output.Text, err, want)
	}
	return output
}

func (b *bench) fails(name string, a args, want string) {
	b.Helper()
	if output, err := b.call(name, a); err == nil || !strings.Contains(err.Error(), want) {
		b.Errorf("%s %v: got %.200q (%v), want the error %q", name, a, output.Text, err, want)
	}
}

func (b *bench) allRefuse(path, want string) {
	b.Helper()
	b.fails("read_file", args{"path": path}, want)
	b.fails("write_file", overwrite(path, "x"), want)
	b.fails("edit_file", replace(path, "a", "b"), want)
}

func overwrite(path, content string) args {
	return args{"path": path, "content": content, "overwrite": true}
}

func replace(path, from, to string) args {
	return args{"path": path, "old_string": from, "new_string": to}
}

func TestSpecsAreSmall(t *testing.T) {
	size := 0
	for _, tool := range newBench(t).tools {
		spec := tool.Spec()
		if !spec.Unlisted {
			size += len(spec.Name) + len(spec.Description) + len(spec.Schema)
		}
		if spec.Concurrent != (spec.Kind == ports.KindRead) {
			t.Errorf("%s: Concurrent is %v", spec.Name, spec.Concurrent)
		}
	}
	if t.Log(size, "bytes"); size > 1700 {
		t.Error("too large")
	}
}

func TestImages(t *testing.T) {
	b := newBench(t)
	var encoded bytes.Buffer
	b.check(png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 2, 2))))
	b.put("shot.jpg", encoded.String())
	b.put("fake.png", "text")
	if output := b.succeeds("view_image", args{"path": "shot.jpg"}, "image/png"); len(output.Images) != 1 {
		t.Errorf("got %d images", len(output.Images))
	}
	b.fails("view_image", args{"path": "fake.png"}, "fake.png: the content is not")
	b.allRefuse("shot.jpg", "view_image")

	b.tools = files.New(files.Deps{Files: osfs.Files{}, Locks: osfs.Locks{Dir: b.TempDir()}, Workspace: tools.Workspace{Dir: b.dir}})
	b.fails("view_image", args{"path": "shot.jpg"}, "no such tool")
	b.fails("read_file", args{"path": "shot.jpg"}, "cannot view images")
}

func TestWhatIsNotTextIsRefused(t *testing.T) {
	b := newBench(t)
	b.put("dir/binary", "a\x00b")
	b.fails("write_file", overwrite("dir", "x"), "dir: is a directory, not a regular file; read_file lists it")
	b.fails("edit_file", replace("dir", "a", "b"), "dir: is a directory")
	b.allRefuse("dir/binary", "is a binary file")
	b.allRefuse(" ", "path is empty")
	b.holds("dir/binary", "a\x00b")
}
