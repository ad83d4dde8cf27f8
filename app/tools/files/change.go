package files

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"icode/app/toolrun"
	"icode/domain/edit"
	"icode/ports"
)

// What the model is told of a change, where it applies.
const (
	staleNote = "The file had changed since you last saw it; those changes were kept. " +
		"Read it again before relying on the rest."
	recodedNote = "The file was in another encoding, and is now UTF-8."
)

// current is a file as it is now.
type current struct {
	exists   bool
	data     []byte
	text     string // data, decoded
	stale    bool   // the model last knew other content
	notebook bool
}

// revision is what a tool wants a file to become, and what to tell the model then.
type revision struct {
	text   string
	report func(*ports.DiffView) string
}

// reviser is the part in which write_file and edit_file differ.
type reviser func(current) (revision, error)

// checked refuses a revision that would damage the file.
func (revise reviser) checked(file current) (revision, error) {
	next, err := revise(file)
	if err != nil {
		return next, err
	}
	return next, file.admits(next.text)
}

// planChange revises a file twice: now for the preview, and again when it runs,
// since the file may change while approval is awaited.
func (s *set) planChange(ctx context.Context, verb, path string, revise reviser) (ports.Plan, error) {
	t, err := s.locate(path)
	if err != nil {
		return ports.Plan{}, err
	}
	previewed, err := s.inspect(ctx, t)
	if err != nil {
		return ports.Plan{}, s.explain(t, err)
	}
	next, err := revise.checked(previewed)
	if err != nil {
		return ports.Plan{}, quoting(s.explain(t, err), t)
	}
	plan := s.plan(verb, ports.EffectWrite, t, func(ctx context.Context) (ports.Output, error) {
		return s.change(ctx, t, previewed, revise)
	})
	plan.Preview.Diff = diffOf(t, previewed, next.text)
	plan.Preview.Diff.Whole = wholeChange(previewed.text, next.text)
	return plan, nil
}

func (s *set) change(ctx context.Context, t target, previewed current, revise reviser) (ports.Output, error) {
	unlock, err := s.locks.Lock(ctx, t.real)
	if err != nil {
		return ports.Output{}, err
	}
	defer unlock()
	file, err := s.inspect(ctx, t)
	if err != nil {
		return ports.Output{}, err
	}
	file.stale = s.changedSince(t, file, previewed)
	next, err := revise.checked(file)
	if err != nil {
		return ports.Output{}, err
	}
	data, err := encodeLike(file.data, next.text)
	if err != nil {
		return ports.Output{}, err
	}
	if !file.exists || !bytes.Equal(data, file.data) {
		if err := s.files.Write(ctx, t.real, data, modeFor(t.path, next.text)); err != nil {
			return ports.Output{}, err
		}
	}
	diff := diffOf(t, file, next.text)
	output := ports.Output{Text: next.report(diff), View: ports.View{Diff: diff}, Revisions: revisionOf(t, file, next.text)}
	if !utf8.ValidString(file.text) && utf8.ValidString(next.text) {
		output.Text += "\n" + recodedNote
	}
	if file.stale {
		output.Text += "\n" + staleNote
	}
	output.Seen = s.rememberWritten(t, current{data: data, stale: file.stale}, previewed)
	return output, nil
}

// quoting marks an error that tells of what some files hold.
func quoting(err error, targets ...target) error {
	marked := &toolrun.QuotingError{Err: err, Title: titleOf("read", targets)}
	for _, t := range targets {
		marked.Reads = append(marked.Reads, t.effects(ports.EffectRead)...)
	}
	return marked
}

// changedSince reports whether the model last knew other content than a file has.
// For a file that it never read, the preview is all there is to go by.
func (s *set) changedSince(t target, file, previewed current) bool {
	if _, known := s.seen.Load(t.real); !known && file.exists {
		return !bytes.Equal(file.data, previewed.data)
	}
	return file.stale
}

// rememberWritten notes what the model knows of a file that it has changed.
func (s *set) rememberWritten(t target, written, previewed current) []ports.FileStamp {
	if !written.stale {
		return s.remember(t, sumOf(written.data))
	}
	// The model still has not seen the other change, so an overwrite must stay refused.
	if _, known := s.seen.Load(t.real); !known {
		return s.remember(t, sumOf(previewed.data))
	}
	return nil
}

// inspect loads a file that is to be changed.
func (s *set) inspect(ctx context.Context, t target) (current, error) {
	data, err := s.load(ctx, t, edit.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return current{notebook: t.isNotebook()}, nil
	} else if err != nil {
		return current{}, err
	}
	// Write refuses this too, but only after a person was asked in vain.
	if info, err := s.files.Stat(t.real); err == nil && info.Mode()&0o222 == 0 {
		return current{}, errors.New("is read-only; make it writable first, if it is meant to change")
	}
	text, err := s.decode(data)
	return current{exists: true, data: data, text: text, stale: s.stale(t, data), notebook: t.isNotebook()}, err
}

// modeFor returns the mode of a new file.
func modeFor(path, text string) fs.FileMode {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".sh", ".bash", ".zsh", ".ksh", ".fish":
		return 0o755
	}
	// Rust's inner attributes start like a shebang.
	if strings.HasPrefix(text, "#!") && !strings.HasPrefix(text, "#![") {
		return 0o755
	}
	return 0o644
}
