// Package plugindir copies plugins into the icode home, from a folder, a zip
// file or a Git repository, and takes them out again.
package plugindir

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

const (
	maxEntries = 20000
	maxBytes   = 256 << 20
)

// Dir is the folder of the installed plugins.
type Dir string

// Staged is a copy that is not installed yet, so that what is shown is what gets installed.
type Staged struct {
	Root string
	// Skipped names what was not copied.
	Skipped []string
	scratch string
	dir     Dir
}

// Contents implements ports.StagedPlugin.
func (s *Staged) Contents() (root string, skipped []string) { return s.Root, s.Skipped }

// Discard removes what is left of the copy.
func (s *Staged) Discard() { _ = os.RemoveAll(s.scratch) }

const scratchPrefix = ".adding-"

// sweep removes the copies that a killed process left.
func (d Dir) sweep() {
	entries, _ := os.ReadDir(string(d)) // a folder that cannot be read fails next
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(filepath.Join(string(d), entry.Name()))
		}
	}
}

// Stage copies a source to a hidden folder. The caller discards the result, also on an error.
func (d Dir) Stage(ctx context.Context, source string) (_ ports.StagedPlugin, err error) {
	staged := &Staged{dir: d}
	if err = os.MkdirAll(string(d), 0o700); err != nil {
		return staged, err
	}
	d.sweep()
	if staged.scratch, err = os.MkdirTemp(string(d), scratchPrefix); err != nil {
		return staged, err
	}
	staged.Root = filepath.Join(staged.scratch, "new")
	switch info, err := os.Stat(source); {
	case err == nil && info.IsDir():
		return staged, staged.copy(ctx, os.DirFS(source))
	case err == nil && info.Mode().IsRegular():
		return staged, staged.unzip(ctx, source)
	case strings.Contains(source, "://") || strings.Contains(source, "@") && strings.Contains(source, ":"):
		return staged, staged.clone(ctx, source)
	}
	return staged, errors.New("there is no such folder or zip file; for a Git repository, give its whole URL")
}

func (s *Staged) unzip(ctx context.Context, path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return fmt.Errorf("%w; give the plugin's folder, or a zip file of it", err)
	}
	defer archive.Close()
	if len(archive.File) > maxEntries {
		return tooLarge()
	}
	for _, file := range archive.File { // as a tree, the archive would quietly move such an entry inside
		if !filepath.IsLocal(strings.ReplaceAll(file.Name, `\`, "/")) {
			return fmt.Errorf("its entry %.100q lies outside the plugin's folder; zip the folder again", file.Name)
		}
	}
	var tree fs.FS = archive
	top, _ := fs.ReadDir(tree, ".")
	top = slices.DeleteFunc(top, func(entry fs.DirEntry) bool { return entry.Name() == "__MACOSX" }) // the Finder adds it
	if len(top) == 1 && top[0].IsDir() && top[0].Name()[0] != '.' {
		if tree, err = fs.Sub(tree, top[0].Name()); err != nil {
			return err
		}
	}
	return s.copy(ctx, tree)
}

func (s *Staged) clone(ctx context.Context, source string) error {
	clone, args := filepath.Join(s.scratch, "clone"), []string{"-c", "protocol.ext.allow=never", "clone", "--quiet", "--depth=1"}
	url, ref, _ := strings.Cut(source, "#")
	if ref != "" {
		args = append(args, "--branch="+ref)
	}
	if out, err := exec.CommandContext(ctx, "git", append(args, "--", url, clone)...).CombinedOutput(); err != nil {
		return fmt.Errorf("git could not clone it (%w): %.500s", err, strings.TrimSpace(string(out)))
	}
	return s.copy(ctx, os.DirFS(clone))
}

func (s *Staged) copy(ctx context.Context, tree fs.FS) error {
	entries, room := 0, int64(maxBytes)
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		local, err := filepath.Localize(name)
		target := filepath.Join(s.Root, local)
		switch entries++; {
		case err != nil:
			return fmt.Errorf("%.100q cannot be a file's name here; rename it", name)
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == filepath.Base(s.scratch)):
			return fs.SkipDir
		case entry.IsDir():
			err = os.Mkdir(target, 0o700)
		case entry.Type().IsRegular():
			err = copyFile(tree, name, target, &room)
		default:
			s.Skipped = append(s.Skipped, name+": links and special files are not copied")
		}
		if entries > maxEntries || room < 0 {
			return tooLarge()
		}
		return err
	})
}

func tooLarge() error {
	return fmt.Errorf("it has more than %d files or %d MiB; give only the plugin's own folder", maxEntries, maxBytes>>20)
}

func copyFile(tree fs.FS, name, target string, room *int64) error {
	from, err := tree.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	if info.Size() > *room {
		return tooLarge()
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600|info.Mode()&0o100)
	if err != nil {
		return err
	}
	size, err := io.Copy(to, io.LimitReader(from, *room+1))
	*room -= size
	return errors.Join(err, to.Close())
}

// Has reports whether a plugin is installed, be it broken.
func (d Dir) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(string(d), name))
	return err == nil && name == filepath.Base(name) && filepath.IsLocal(name) && name[0] != '.'
}

// Install puts a copy in its place. If that fails, an earlier version stays.
func (s *Staged) Install(name string) error {
	target, old := filepath.Join(string(s.dir), name), filepath.Join(s.scratch, "old")
	if err := os.MkdirAll(ports.Plugin{Dir: target}.DataDir(), 0o700); err != nil {
		return err
	}
	if err := os.Rename(target, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.Rename(s.Root, target)
	if err != nil {
		_ = os.Rename(old, target) // there may have been none
	}
	return err
}

// Remove deletes an installed plugin.
func (d Dir) Remove(name string) error {
	if !d.Has(name) {
		return ports.Errorf(ports.CodeInvalidInput, "No plugin is named %.100q. Run `icode plugins` to list them.", name)
	}
	plugin := ports.Plugin{Dir: filepath.Join(string(d), name)}
	return errors.Join(os.RemoveAll(plugin.Dir), os.RemoveAll(plugin.DataDir()))
}
