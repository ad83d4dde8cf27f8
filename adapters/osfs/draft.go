package osfs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// abandonedAfter is how long another writer's draft may lie untouched.
const abandonedAfter = 2 * time.Second

// draft is new content on its way into place. Where the system allows, it has no
// name until it is complete, so a kill leaves nothing. Its name follows from the
// target's, so the next write clears away what a kill did leave.
type draft struct {
	*os.File
	target, name string
	named        bool
}

func newDraft(target string, mode fs.FileMode) (*draft, error) {
	dir, base := filepath.Split(target)
	sum := sha256.Sum256([]byte(base))
	d := &draft{target: target, name: filepath.Join(dir, fmt.Sprintf(".icode-%x.tmp", sum[:8]))}
	var err error
	if d.File, err = createUnnamed(dir, mode); err == nil {
		return d, nil
	}
	return d, d.claimName(func() (err error) {
		d.File, err = os.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		return err
	})
}

// claimName repeats create while another draft has the name.
func (d *draft) claimName(create func() error) error {
	for {
		if err := create(); !errors.Is(err, fs.ErrExist) {
			d.named = err == nil
			return err
		}
		other, err := os.Lstat(d.name)
		if err != nil || time.Since(other.ModTime()).Abs() < abandonedAfter {
			time.Sleep(5 * time.Millisecond)
		} else if err := os.Remove(d.name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
}

func (d *draft) fill(content []byte) error {
	if _, err := d.Write(content); err != nil {
		return err
	}
	return d.Sync()
}

func (d *draft) commit() error {
	if !d.named {
		if err := d.claimName(func() error { return giveName(d.File, d.name) }); err != nil {
			return err
		}
	}
	if err := d.Close(); err != nil {
		return err
	}
	err := os.Rename(d.name, d.target)
	d.named = err != nil
	return err
}

// discard removes a draft that was not committed.
func (d *draft) discard() {
	_ = d.Close()
	if d.named {
		_ = os.Remove(d.name)
	}
}
