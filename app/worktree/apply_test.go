//go:build unix

package worktree_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/clock"
	"icode/adapters/gittree"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/search"
	"icode/app/worktree"
	"icode/ports"
	"icode/test/core"
	"icode/test/harness"
)

// pair is a repository and a worktree of it.
type pair struct {
	*testing.T
	service *worktree.Service
	ports.Worktree
}

func names() []string {
	return []string{"a.txt", "b.txt", "crlf.txt", "d/c.txt", "d/e/f.txt", "d/e", "bin", "link", "new", "new/x", "é \"q\""}
}

func newPair(t *testing.T) pair {
	t.Parallel()
	c, home := core.New(t).Service, t.TempDir()
	disk := gittree.Disk{
		Home: home, Files: osfs.Files{}, Processes: proc.New(), Ignore: search.GitIgnore(home, func(string) string { return "" }),
	}
	p := pair{T: t, service: &worktree.Service{
		Disk: disk, Sessions: c.Store, Rollback: c.Rollback, Files: osfs.Files{}, Clock: clock.System{},
		Trusts: func(string, string) bool { return false },
	}}
	origin := t.TempDir()
	for _, name := range names()[:5] {
		end := map[bool]string{true: "\r\n", false: "\n"}[name == "crlf.txt"]
		var text strings.Builder
		for i := range 12 {
			fmt.Fprint(&text, name, " ", i, end)
		}
		p.write(origin, name, text.String())
	}
	p.write(origin, "bin", "\x00\x01")
	harness.Must(t, os.Symlink("a.txt", filepath.Join(origin, "link")))
	git := exec.Command("sh", "-c", "git init -q && git add a.txt d bin link && git -c user.name=T -c user.email=t@example.com commit -qm a")
	git.Dir, git.Env = origin, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	harness.Must(t, git.Run())
	made, err := p.service.Create(t.Context(), origin, "")
	harness.Must(t, err)
	made.Release()
	p.Worktree = made.Worktree
	return p
}

func (p pair) write(top, name, content string) {
	harness.Must(p, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755))
	harness.Must(p, os.WriteFile(filepath.Join(top, name), []byte(content), 0o644))
}

// tree gives the mode and the content of all that is in a checkout.
func (p pair) tree(top string) map[string]string {
	all := map[string]string{}
	harness.Must(p, filepath.WalkDir(top, func(path string, e fs.DirEntry, err error) error {
		name := ports.RelPath(top, path)
		if err != nil || strings.HasPrefix(name, ".git") {
			return err
		}
		info, err := e.Info()
		content, notLink := os.Readlink(path)
		if notLink != nil {
			bytes, _ := os.ReadFile(path) // a folder has none
			content = string(bytes)
		}
		all[name] = fmt.Sprint(info.Mode(), " ", content)
		return err
	}))
	return all
}

func (p pair) same(what string, got, want map[string]string) {
	p.Helper()
	if !maps.Equal(got, want) {
		p.Fatalf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// edit makes random changes, each of which leaves a mark of its own. Those that do not fit the tree fail unnoticed.
func (p pair) edit(random *rand.Rand, top, side string, count int) {
	for range count {
		pick := func() string { return filepath.Join(top, names()[random.IntN(len(names()))]) }
		path, mark := pick(), fmt.Sprintf("<%s%d>", side, random.Uint32())
		info, err := os.Lstat(path)
		switch roll := random.IntN(10); {
		case err != nil:
			_ = os.MkdirAll(filepath.Dir(path), 0o750)
			_ = os.WriteFile(path, []byte(mark+"\n"), 0o640)
		case roll == 0:
			_ = os.RemoveAll(path)
		case roll == 1:
			_ = os.Rename(path, pick())
		case roll == 2:
			_ = os.RemoveAll(path)
			_ = os.Symlink(mark, path)
		case !info.Mode().IsRegular():
		case roll == 3:
			_ = os.Chmod(path, info.Mode()^0o100)
		default:
			content, _ := os.ReadFile(path)
			lines := strings.SplitAfter(string(content), "\n")
			at := random.IntN(len(lines))
			lines[at] = mark + lines[at]
			_ = os.WriteFile(path, []byte(strings.Join(lines, "")), 0)
		}
	}
}

func (p pair) apply(options ports.ApplyOptions) ports.ApplyReport {
	p.Helper()
	report, err := p.service.Apply(p.Context(), p.ID, options)
	harness.Must(p, err)
	return report
}

// marks lists a side's marks in a file.
func marks(content, side string) (found []string) {
	for _, rest := range strings.Split(content, "<"+side)[1:] {
		number, _, _ := strings.Cut(rest, ">")
		found = append(found, "<"+side+number+">")
	}
	return found
}

func TestApplyLosesNeitherSideAndItsUndoIsExact(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p, random := newPair(t), rand.New(rand.NewPCG(seed, 1))
			p.same("the copy", p.tree(p.Dir), p.tree(p.Origin))
			for round := range 6 {
				ours, theirs := fmt.Sprint("ours", round, "_"), fmt.Sprint("theirs", round, "_")
				p.edit(random, p.Dir, theirs, 4)
				p.edit(random, p.Origin, ours, 2)
				p.checkRound(ours, theirs)
			}
		})
	}
}

func (p pair) checkRound(ours, theirs string) {
	before, work := p.tree(p.Origin), p.tree(p.Dir)
	report := p.apply(ports.ApplyOptions{})
	if report.Stopped {
		p.same("after a conflict", p.tree(p.Origin), before)
		report = p.apply(ports.ApplyOptions{Conflicts: ports.ConflictsSkip})
	}
	after := p.tree(p.Origin)
	p.same("the worktree", p.tree(p.Dir), work)
	for _, conflict := range report.Conflicts {
		if !strings.HasPrefix(before[conflict.Name], "d") {
			harness.Equal(p, conflict.Name, after[conflict.Name], before[conflict.Name])
		}
		delete(work, conflict.Name)
	}
	for side, files := range map[string]map[string]string{ours: before, theirs: work} {
		for name, content := range files {
			for _, mark := range marks(content, side) {
				harness.Equal(p, mark+" in "+name, strings.Count(after[name], mark), 1)
			}
		}
	}
	harness.Equal(p, "files of a second apply", len(p.apply(ports.ApplyOptions{Conflicts: ports.ConflictsSkip}).Files), 0)
	if len(report.Files) > 0 {
		p.apply(ports.ApplyOptions{Undo: true})
		p.same("after the undo", p.tree(p.Origin), before)
		p.apply(ports.ApplyOptions{Conflicts: ports.ConflictsSkip})
		p.same("applied again", p.tree(p.Origin), after)
	}
}

func TestApplyToAnUntouchedCheckoutGivesTheWorktreesFiles(t *testing.T) {
	p, random := newPair(t), rand.New(rand.NewPCG(9, 9))
	files := func(top string) map[string]string {
		all := p.tree(top)
		maps.DeleteFunc(all, func(_, content string) bool { return content[0] == 'd' })
		return all
	}
	for range 20 {
		p.edit(random, p.Dir, "theirs", 4)
		harness.List(t, "conflicts", p.apply(ports.ApplyOptions{}).Conflicts)
		p.same("the checkout", files(p.Origin), files(p.Dir))
	}
}

// dying ends a context after some writes, which leaves all as a kill at that moment would.
type dying struct {
	ports.Snapshots
	left int
	die  context.CancelFunc
}

func (d *dying) Put(ctx context.Context, path string, state ports.FileState, content []byte) error {
	err := d.Snapshots.Put(ctx, path, state, content)
	if d.left--; d.left == 0 {
		d.die()
	}
	return err
}

func TestAnApplyThatIsCutShortCanBeFinishedOrUndone(t *testing.T) {
	p := newPair(t)
	p.write(p.Dir, "a.txt", "new\n")
	p.write(p.Dir, "new/x", "new\n")
	harness.Must(t, os.Remove(filepath.Join(p.Dir, "link")))
	p.write(p.Dir, "link/in", "new\n")
	before, disk := p.tree(p.Origin), p.service.Rollback.Disk
	for writes := 1; writes <= 6; writes++ {
		for _, finish := range []bool{true, false} {
			ctx, die := context.WithCancel(t.Context())
			p.service.Rollback.Disk = &dying{disk, writes, die}
			_, err := p.service.Apply(ctx, p.ID, ports.ApplyOptions{})
			harness.Equal(t, "code", ports.AsError(err).Code, ports.CodeInterrupted)
			if finish {
				p.apply(ports.ApplyOptions{})
				p.same("finished", p.tree(p.Origin), p.tree(p.Dir))
			}
			p.apply(ports.ApplyOptions{Undo: true})
			p.same("undone", p.tree(p.Origin), before)
		}
	}
}
