package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"icode/domain/edit"
	"icode/ports"
)

// maxBatchBytes bounds the files of one patch, which are all held in memory.
const maxBatchBytes = 64 << 20

// batch is the files of a patch, changed in memory until all can be written.
type batch struct {
	set       *set
	previewed *batch // the same patch when it was put up for approval; nil then
	drafts    []*draft
	size      int
}

// draft is one file, as it is and as the patch leaves it.
type draft struct {
	target
	before, after current
	oldMode, mode fs.FileMode
	source        *draft // the file that was moved here
	loose         bool
}

func (d *draft) changed() bool {
	return d.before.exists != d.after.exists || !bytes.Equal(d.before.data, d.after.data)
}

func (b *batch) stage(ctx context.Context, steps []patchStep) error {
	for _, step := range steps {
		from, err := b.open(ctx, step.from)
		if err == nil {
			err = b.revise(from, step.FilePatch)
		}
		if err == nil && step.to.real != step.from.real {
			err = b.requireNoLink(step.Path)
		}
		if err != nil {
			return b.set.explain(step.from, err)
		}
		to, err := b.open(ctx, step.to)
		if err == nil && to != from {
			err = from.moveTo(to)
		}
		if err != nil {
			return b.set.explain(step.to, err)
		}
	}
	return nil
}

func (b *batch) find(t target) *draft {
	if at := slices.IndexFunc(b.drafts, func(d *draft) bool { return d.real == t.real }); at >= 0 {
		return b.drafts[at]
	}
	return nil
}

func (b *batch) open(ctx context.Context, t target) (*draft, error) {
	if known := b.find(t); known != nil {
		return known, nil
	}
	file, err := b.set.inspect(ctx, t)
	if err != nil {
		return nil, err
	}
	if b.size += len(file.data); b.size > maxBatchBytes {
		return nil, fmt.Errorf("brings the patch's files to over %d MiB; send it in parts", maxBatchBytes>>20)
	}
	if b.previewed != nil {
		file.stale = b.set.changedSince(t, file, b.previewed.find(t).before)
	}
	d := &draft{target: t, before: file, after: file, oldMode: modeFor(t.path, file.text)}
	if info, err := b.set.files.Stat(t.real); err == nil {
		d.oldMode = info.Mode().Perm()
	}
	d.mode, b.drafts = d.oldMode, append(b.drafts, d)
	return d, nil
}

func (b *batch) revise(d *draft, part edit.FilePatch) error {
	switch {
	case part.Operation == edit.Add && d.after.exists:
		return errors.New(`already exists; change it with "*** Update File", or delete it earlier in the patch`)
	case part.Operation == edit.Add:
		return d.add(part.Content)
	case !d.after.exists:
		return fs.ErrNotExist
	case part.Operation == edit.Delete && d.after.stale:
		return errors.New("has changed since you last saw it; read it again before you delete it")
	case part.Operation == edit.Delete:
		d.after = current{notebook: d.after.notebook}
		return b.requireNoLink(part.Path)
	}
	result, err := d.after.apply(func(text string) (edit.Result, error) { return edit.ApplyHunks(text, part.Hunks) })
	if err != nil {
		return err
	}
	d.loose = d.loose || result.Loose
	return d.write(d.after.data, result.Text)
}

// requireNoLink keeps a patch from taking away the file that a link leads to.
func (b *batch) requireNoLink(path string) error {
	if info, err := b.set.files.Lstat(b.set.workspace.Abs(path)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return errors.New("is a symbolic link; delete or move it with the shell")
	}
	return nil
}

// add is an overwrite if the patch has deleted the file before.
func (d *draft) add(content string) (err error) {
	if !d.before.exists {
		d.mode = modeFor(d.path, content)
	} else if content, err = edit.Overwrite(d.before.text, strings.TrimPrefix(content, byteOrderMark)); err != nil {
		return err
	}
	d.source = nil
	return d.write(d.before.data, content)
}

func (d *draft) write(like []byte, text string) (err error) {
	if err := d.after.admits(text); err != nil {
		return err
	}
	d.after.exists, d.after.text = true, text
	d.after.data, err = encodeLike(like, text)
	return err
}

func (d *draft) moveTo(to *draft) error {
	if to.after.exists {
		return errors.New("already exists, so nothing can be moved there; delete it earlier in the patch")
	}
	to.after, to.mode, to.loose, to.source = d.after, d.mode, d.loose, cmp.Or(d.source, d)
	d.after, d.source = current{}, nil
	return nil
}

// commit deletes last, so that a crash loses nothing, and puts all back if a step fails.
func (b *batch) commit(ctx context.Context) error {
	var done []*draft
	for _, keeps := range []bool{true, false} {
		for _, d := range b.drafts {
			if d.after.exists != keeps || !d.changed() {
				continue
			}
			if err := b.put(ctx, d, d.after, d.mode); err != nil {
				return b.undo(context.WithoutCancel(ctx), done, b.set.explain(d.target, err))
			}
			done = append(done, d)
		}
	}
	return nil
}

func (b *batch) put(ctx context.Context, d *draft, file current, mode fs.FileMode) error {
	if !file.exists {
		return b.set.files.Remove(d.real)
	}
	return b.set.files.Write(ctx, d.real, file.data, mode)
}

func (b *batch) undo(ctx context.Context, done []*draft, cause error) error {
	var stuck []string
	for _, d := range slices.Backward(done) {
		if b.put(ctx, d, d.before, d.oldMode) != nil {
			stuck = append(stuck, d.name)
		}
	}
	if len(stuck) > 0 {
		return fmt.Errorf("%w\nThe patch stopped there, and these could not be put back: %s",
			cause, strings.Join(stuck, ", "))
	}
	return unapplied(cause)
}

// movedFrom is the file whose place a new one takes, or nil.
func (d *draft) movedFrom() *draft {
	if d.source == nil || d.before.exists || !d.after.exists || !d.source.before.exists || d.source.after.exists {
		return nil
	}
	return d.source
}

// diffs shows a move as one change. A preview also carries whole texts.
func (b *batch) diffs(preview bool) (diffs []ports.DiffView) {
	for _, d := range b.drafts {
		if !d.changed() || slices.ContainsFunc(b.drafts, func(other *draft) bool { return other.movedFrom() == d }) {
			continue
		}
		before, from := d.before, ""
		if source := d.movedFrom(); source != nil {
			before, from = source.before, source.path
		}
		diff := diffOf(d.target, before, d.after.text)
		diff.Deleted, diff.MovedFrom = !d.after.exists, from
		if preview {
			diff.Whole = wholeChange(before.text, d.after.text)
		}
		diffs = append(diffs, *diff)
	}
	return diffs
}

func (b *batch) report(diffs []ports.DiffView) string {
	lines := []string{"The patch was applied."}
	if len(diffs) == 0 {
		lines[0] = "The patch fits, but changes nothing."
	}
	for _, diff := range diffs {
		name, counts := b.set.workspace.Rel(diff.Path), fmt.Sprintf(" (+%d -%d)", diff.Added, diff.Removed)
		switch {
		case diff.Created:
			lines = append(lines, "Added "+name+counts)
		case diff.Deleted:
			lines = append(lines, "Deleted "+name)
		case diff.MovedFrom != "":
			lines = append(lines, "Moved "+b.set.workspace.Rel(diff.MovedFrom)+" to "+name+counts)
		default:
			lines = append(lines, "Updated "+name+counts)
		}
	}
	for _, d := range b.drafts {
		if d.after.exists && d.loose {
			lines = append(lines, d.name+": a hunk matched only with whitespace or the style of quotes ignored. "+
				"The file's own lines and indentation were kept.")
		}
		if d.after.exists && !utf8.ValidString(d.before.text) && utf8.ValidString(d.after.text) {
			lines = append(lines, d.name+": "+recodedNote)
		}
		if d.respelled {
			lines = append(lines, d.spellingNote())
		}
		if d.after.stale {
			lines = append(lines, d.name+": "+staleNote)
		}
	}
	return strings.Join(lines, "\n")
}

func (b *batch) remember() (stamps []ports.FileStamp) {
	for _, d := range b.drafts {
		if d.after.exists {
			stamps = append(stamps, b.set.rememberWritten(d.target, d.after, b.previewed.find(d.target).before)...)
		}
	}
	return stamps
}
