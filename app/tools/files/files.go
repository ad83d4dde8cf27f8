// Package files holds the tools that read, view, write and edit files.
package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"icode/app/tools"
	"icode/ports"
)

// Deps is what the file tools need.
type Deps struct {
	Files     ports.Files
	Workspace tools.Workspace
	Vision    bool              // whether the model takes images
	Converter bool              // whether the agent has convert_document
	Seen      []ports.FileStamp // from the session's earlier results, oldest first
	Locks     ports.FileLocks
	Patching  Patching
	// Withheld, if set, gives the test for the names in a folder that must not be revealed.
	Withheld func(root string) func(path string) bool
	Ceiling  tools.Ceiling
}

// New returns read_file, write_file, edit_file, apply_patch and, with Vision, view_image.
func New(deps Deps) []ports.Tool {
	s := &set{
		files: deps.Files, workspace: deps.Workspace, vision: deps.Vision, converter: deps.Converter, locks: deps.Locks,
		withheld: deps.Withheld, ceiling: deps.Ceiling,
	}
	for _, stamp := range deps.Seen {
		s.seen.Store(stamp.Path, stamp.Digest)
	}
	if deps.Vision {
		return []ports.Tool{s.readTool(), s.viewTool(), s.writeTool(), s.editTool(), s.patchTool(deps.Patching)}
	}
	return []ports.Tool{s.readTool(), s.writeTool(), s.editTool(), s.patchTool(deps.Patching)}
}

// set is what the tools share.
type set struct {
	files     ports.Files
	workspace tools.Workspace
	vision    bool
	converter bool
	withheld  func(root string) func(path string) bool
	ceiling   tools.Ceiling
	seen      sync.Map        // the digest that the model last knew, by real path
	locks     ports.FileLocks // held from reading a file to writing it
}

// target is the file that a call names.
type target struct {
	path string // absolute
	real string // with links followed
	name string // for messages
	// respelled is set if the call gave a name that only looks like this one.
	respelled bool
}

func (t target) spellingNote() string {
	return fmt.Sprintf("[On disk the name is spelled %+q.]", t.name)
}

func (t target) effects(kind ports.EffectKind) []ports.Effect {
	effects := []ports.Effect{{Kind: kind, Target: t.path}}
	if t.real != t.path {
		effects = append(effects, ports.Effect{Kind: kind, Target: t.real})
	}
	return effects
}

func (s *set) locate(path string) (target, error) {
	if strings.TrimSpace(path) == "" {
		return target{}, errors.New("path is empty; give the path of a file")
	}
	given := s.workspace.Abs(path)
	onDisk, err := tools.OnDisk(s.files, given)
	if err != nil {
		return target{}, err
	}
	t := target{path: onDisk, name: s.workspace.Rel(onDisk), respelled: onDisk != given}
	if t.real, err = s.files.Resolve(t.path); err != nil {
		return t, s.explain(t, err)
	}
	return t, nil
}

// plan describes work on a target.
func (s *set) plan(verb string, kind ports.EffectKind, t target, work func(context.Context) (ports.Output, error)) ports.Plan {
	return ports.Plan{
		Title:   ports.Title{Verb: verb, Subject: t.name},
		Effects: t.effects(kind),
		Run:     func(ctx context.Context, _ func(string)) (ports.Output, error) { return s.perform(ctx, t, work) },
	}
}

// checkLinks fails if a link on the way has changed, since approval was for the file that it led to before.
func (s *set) checkLinks(t target) error {
	if now, err := s.files.Resolve(t.path); err == nil && now != t.real {
		return fmt.Errorf("%s now leads to another file, %s; check it and call again", t.name, now)
	}
	return nil
}

func (s *set) perform(ctx context.Context, t target, work func(context.Context) (ports.Output, error)) (ports.Output, error) {
	if err := s.checkLinks(t); err != nil {
		return ports.Output{}, err
	}
	output, err := work(ctx)
	if err != nil {
		return ports.Output{}, s.explain(t, err)
	}
	if t.respelled {
		output.Text += "\n" + t.spellingNote()
	}
	return output, nil
}

// load reads a whole file of at most limit bytes.
func (s *set) load(ctx context.Context, t target, limit int64) ([]byte, error) {
	file, size, err := s.open(ctx, t)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size <= limit {
		// The size is only a hint: the file may be growing.
		if data, err := io.ReadAll(io.LimitReader(file, limit+1)); err != nil || int64(len(data)) <= limit {
			return data, err
		}
	}
	return nil, fmt.Errorf("is over %d MiB, too large for this tool; use the shell", limit>>20)
}

func (s *set) open(ctx context.Context, t target) (file io.ReadCloser, size int64, err error) {
	// A buffer that an editor has yet to save opens, and has no size on disk.
	if info, err := s.files.Stat(t.real); err == nil {
		size = info.Size()
	}
	file, err = s.files.Open(ctx, t.real)
	return file, size, err
}

// explain names the file in an error once, as the model knows it.
func (s *set) explain(t target, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w%s", t.name, fs.ErrNotExist, s.hint(t))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if info, missing := s.files.Stat(t.real); missing == nil && info.IsDir() {
		return fmt.Errorf("%s: %w; read_file lists it", t.name, err)
	}
	return fmt.Errorf("%s: %w", t.name, err)
}

// remember notes that the model knows the content with this SHA-256 sum.
func (s *set) remember(t target, sum []byte) []ports.FileStamp {
	stamp := ports.FileStamp{Path: t.real, Digest: hex.EncodeToString(sum)}
	s.seen.Store(stamp.Path, stamp.Digest)
	return []ports.FileStamp{stamp}
}

// stale reports whether the model last knew a file with other content than data.
func (s *set) stale(t target, data []byte) bool {
	digest, known := s.seen.Load(t.real)
	return known && digest != hex.EncodeToString(sumOf(data))
}

func sumOf(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

func located(t target, line int, summary string) ports.View {
	return ports.View{Locations: &ports.LocationsView{Summary: summary, Locations: []ports.Location{{Path: t.path, Line: line}}}}
}
