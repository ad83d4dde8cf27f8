package safegit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// maxRepositories bounds a repository and its submodules together.
const maxRepositories = 200

// Inspector implements ports.Repositories. It asks git itself which repository and settings
// apply, so no link, pointer or include can mean one thing here and another to git.
type Inspector struct {
	// Run runs a command line with Env in a folder. It fails only if the command did not end by itself.
	Run   func(dir string, argv []string, stdout io.Writer) (status int, err error)
	Files ports.Files
}

// Risks implements ports.Repositories.
func (i Inspector) Risks(dir string, tracked func(path string)) []ports.GitRisk {
	if _, err := i.Files.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	v := visit{Inspector: i, tracked: tracked}
	if err := v.repository(dir); err != nil {
		return append(v.risks, ports.GitRisk{Reason: err.Error()})
	}
	return v.risks
}

// visit is one look at a repository and its submodules.
type visit struct {
	Inspector
	tracked func(path string)
	roots   []string
	risks   []ports.GitRisk
}

// layout is where git finds the parts of a repository.
type layout struct{ hooks, root string }

// repository fails for what no remembered rule may allow.
func (v *visit) repository(dir string) error {
	at, err := v.locate(dir)
	isSubmodule := len(v.roots) > 0
	switch {
	case err != nil:
		return err
	case at.root == "" && !isSubmodule: // there is no repository, and so nothing to obey
		return nil
	case at.root == "" || slices.Contains(v.roots, at.root):
		return fmt.Errorf("the submodule %s cannot be checked", dir)
	case len(v.roots) == maxRepositories:
		return fmt.Errorf("more than %d submodules cannot be checked", maxRepositories)
	}
	v.roots = append(v.roots, at.root)

	var output strings.Builder
	if err := v.git(dir, []string{"git", "config", "--list", "--show-scope", "-z"}, &output); err != nil {
		return err
	}
	settings := parseSettings(output.String())
	movesRoot := slices.ContainsFunc(settings, func(s setting) bool { return s.local && s.key == "core.worktree" })
	if movesRoot && at.root != v.nearestRoot(dir) {
		return fmt.Errorf("the Git setting core.worktree points git at another folder, %s", at.root)
	}
	mayFetch := slices.ContainsFunc(settings, setting.fetches)
	for _, s := range settings {
		if !s.harmless(mayFetch) {
			v.note(at, "the Git setting", s.key, s.value)
		}
	}
	if err := v.hooks(at, mayFetch); err != nil {
		return err
	}
	return v.submodules(at.root)
}

// locate gives the zero layout outside a repository.
func (v *visit) locate(dir string) (layout, error) {
	// Git must follow the links itself, since /proc/self is another place for each process.
	const followLinks = "--path-format=absolute"
	var output strings.Builder
	status, err := v.Run(dir, []string{
		"git", "rev-parse", "--absolute-git-dir", "--show-toplevel", followLinks,
		"--git-path", "hooks", "--git-path", "config", "--git-path", "config.worktree",
	}, &output)
	lines := strings.Split(strings.TrimSuffix(output.String(), "\n"), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == followLinks }) // git before 2.31 echoes it
	switch {
	case err != nil:
		return layout{}, fmt.Errorf("the repository cannot be checked: %w", err)
	case status != 0 && output.Len() == 0:
		return layout{}, nil
	case status != 0 || len(lines) != 5 || ports.Within(lines[0], dir):
		// Such a folder can be committed, so a clone or an edit can bring it.
		return layout{}, fmt.Errorf("git takes %s for a bare repository, whose files can name programs", lines[0])
	case slices.ContainsFunc(lines[3:], isStream):
		return layout{}, fmt.Errorf("the settings of %s are no ordinary file", lines[0])
	}
	return layout{hooks: ports.AbsPath(dir, "", lines[2]), root: filepath.Clean(lines[1])}, nil
}

// isStream knows the paths whose content differs from one command to the next.
func isStream(path string) bool {
	return strings.HasPrefix(path, "/proc/") ||
		(strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/"))
}

func (v *visit) nearestRoot(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := v.Files.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return dir
}

func (v *visit) git(dir string, argv []string, stdout io.Writer) error {
	status, err := v.Run(dir, argv, stdout)
	if err == nil && status != 0 {
		err = fmt.Errorf("git exited with %d", status)
	}
	if err != nil {
		return fmt.Errorf("the repository cannot be checked: %w", err)
	}
	return nil
}

// note keeps a value out of the reason and the name, since it may be a secret. So may a subsection that is a URL.
func (v *visit) note(at layout, kind, name, value string) {
	digest := sha256.Sum256([]byte(name + "\x00" + value))
	if strings.Contains(name, "://") {
		name = setting{key: name}.pattern()
	}
	v.risks = append(v.risks, ports.GitRisk{
		Reason: fmt.Sprintf("%s %.80s may start a program", kind, name),
		Name:   fmt.Sprintf("%.80s %x in %s", name, digest[:12], filepath.ToSlash(at.root)),
	})
}

// The hooks that only a command which is not read-only runs, and those that a download runs too.
const (
	writingHooks = `pre-applypatch post-applypatch pre-commit pre-merge-commit post-commit pre-rebase post-checkout
		post-merge pre-push pre-receive post-receive post-update post-rewrite`
	fetchingHooks = "reference-transaction pre-auto-gc"
)

func (v *visit) hooks(at layout, mayFetch bool) error {
	if info, err := v.Files.Stat(at.hooks); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // what icode cannot reach, git cannot either
	}
	entries, err := v.Files.ReadDir(at.hooks)
	if err != nil {
		return fmt.Errorf("the repository's hooks cannot be checked: %w", err)
	}
	for _, entry := range entries {
		name := strings.TrimSuffix(strings.ToLower(entry.Name()), ".exe")
		runs := (strings.HasPrefix(name, "pre-") || strings.HasPrefix(name, "post-")) &&
			!strings.Contains(name, ".") && !listed(name, writingHooks)
		if listed(name, fetchingHooks) {
			runs = mayFetch
		}
		if runs {
			v.note(at, "the Git hook", name, at.hooks)
		}
	}
	return nil
}

// submodules goes by the index, as git does: one need not be listed in .gitmodules.
func (v *visit) submodules(root string) error {
	var dirs []string
	index := records{each: func(entry []byte) {
		_, name, _ := bytes.Cut(entry, []byte("\t"))
		if bytes.HasPrefix(entry, []byte("160000 ")) {
			dirs = append(dirs, filepath.Join(root, string(name)))
		} else if v.tracked != nil {
			v.tracked(filepath.Join(root, string(name)))
		}
	}}
	if err := v.git(root, Argv("ls-files", "--stage", "-z"), &index); err != nil {
		return err
	}
	for _, dir := range slices.Compact(dirs) { // a conflict lists one several times
		if _, err := v.Files.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue // it is not checked out
		}
		if err := v.repository(dir); err != nil {
			return err
		}
	}
	return nil
}

// records is a writer that splits at NUL bytes, so that a large index is never held whole.
type records struct {
	each func([]byte)
	rest []byte
}

func (r *records) Write(p []byte) (int, error) {
	data := append(r.rest, p...)
	for {
		record, rest, found := bytes.Cut(data, []byte{0})
		if !found {
			r.rest = append(r.rest[:0], data...)
			return len(p), nil
		}
		r.each(record)
		data = rest
	}
}
