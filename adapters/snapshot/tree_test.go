//go:build unix

package snapshot

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"icode/adapters/osfs"
	"icode/adapters/search"
	"icode/domain/rollback"
	"icode/ports"
	"icode/test/harness"
)

// site is a session's watcher on a real folder.
type site struct {
	*watcher
	t    *testing.T
	root string
}

func newSite(t *testing.T, setUp string) site {
	home := t.TempDir()
	root, err := filepath.EvalSymlinks(t.TempDir())
	harness.Must(t, err)
	s := site{t: t, root: root, watcher: &watcher{disk: &Disk{Sessions: home}}}.restarted()
	harness.Must(t, s.disk.store("session").Save(ports.FileHistory{}))
	s.sh(setUp)
	return s
}

// restarted shares only the disk with the site.
func (s site) restarted() site {
	home := s.disk.Sessions
	disk := &Disk{
		Sessions: home,
		Home:     home,
		Files:    osfs.Files{},
		Ignore:   search.GitIgnore(home, func(string) string { return "" }),
	}
	s.watcher = disk.Watch("session", ports.WatchOptions{Roots: []string{s.root}}).(*watcher)
	s.t.Cleanup(s.Close)
	return s
}

func (s site) sh(script string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = s.root, []string{
		"PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"TREE=" + s.disk.treeFolder(s.root),
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v: %s", script, err, output)
	}
}

func (s site) claim(activity ports.Activity) ports.Coverage {
	s.t.Helper()
	coverage, err := s.Claim(s.t.Context(), ports.Claim{Turn: 1, Activity: activity})
	harness.Must(s.t, err)
	return coverage
}

// killedAt makes the standing claim that of a process which died at a time.
func (s site) killedAt(at time.Time) {
	tree := s.trees[0]
	harness.Must(s.t, tree.use(s.t.Context(), func() error {
		c := tree.index.claims[s.id]
		c.Holder, c.Since = "gone", at
		tree.replaceClaim(c)
		return nil
	}))
}

// command runs a script under a claim, and gives what is then put on record.
func (s site) command(script string) string {
	s.t.Helper()
	s.claim(ports.CommandRuns)
	s.sh(script)
	s.claim(ports.NothingRuns)
	return s.takeRecord()
}

// takeRecord names each changed path with its earlier content.
func (s site) takeRecord() string {
	own := s.disk.store("session")
	history, _, err := own.Load()
	harness.Must(s.t, err)
	var words []string
	for _, footprint := range history.Footprints {
		for _, m := range footprint.Mutations {
			content, _ := own.Content(m.Before.Content)
			words = append(
				words,
				fmt.Sprintf("%s=%.20s%s%s", ports.RelPath(s.root, m.Path), content, m.Before.Unkept, m.Doubt),
			)
		}
		words = append(words, footprint.Gap)
	}
	harness.Must(s.t, own.Save(ports.FileHistory{}))
	return strings.TrimSpace(strings.Join(words, " "))
}

func TestAStepLooksOnlyAtWhatChanged(t *testing.T) {
	s := newSite(t, "mkdir d; printf old > d/f; printf x > other")
	if s.command("true"); !s.trees[0].notifier.working() {
		t.Skip("this system has no notifications")
	}
	s.trees[0].entries = 0 // a scan would count them again
	harness.Equal(t, "moved", s.command("mv d e"), "d= d/f=old e= e/f=")
	harness.Equal(t, "in the moved folder", s.command("printf new > e/f"), "e/f=old")
	harness.Equal(t, "entries scanned", s.trees[0].entries, 0)
}

func TestChangesAreFoundWhenNotificationsOverflowOrEnd(t *testing.T) {
	s := newSite(t, "printf old > f; touch a b")
	s.claim(ports.CommandRuns)
	for i := range 20_000 { // more than the kernel queues by default
		harness.Must(t, os.Chmod(filepath.Join(s.root, "ab"[i%2:i%2+1]), 0o644))
	}
	harness.Contains(t, s.command("printf new > f"), "f=old")
	s.trees[0].notifier.close()
	harness.Equal(t, "without them", s.command("rm f"), "f=new")
}

func TestAWriteThroughAnotherNameIsSeen(t *testing.T) {
	s := newSite(t, "printf old > f; printf far > g; ln g ../far")
	harness.Equal(t, "a new name", s.command("ln f twin; printf new > twin"), "twin= f=old")
	harness.Equal(t, "a name outside", s.command("printf new > ../far"), "g=far")
}

func TestADamagedStoreIsRebuiltOrOwnsUp(t *testing.T) {
	for damage, want := range map[string]string{
		"printf torn >> $TREE/index": "f=old",
		"echo junk > $TREE/index":    "f=old",
		"rm -r $TREE":                "f=old",
		"cd $TREE; for b in blobs-*; do printf bad > $b; done": "f=" + damaged,
	} {
		s := newSite(t, "printf old > f")
		harness.Eventually(t, "the file to age", func() bool { return !stampOf(s.root + "/f").fresh(time.Now()) })
		s.command("true")
		s.sh(damage)
		harness.Equal(t, damage, s.restarted().command("rm f"), want)
	}
}

func TestTheStoreIsPrivateStaysInProportionAndGoesWithItsSessions(t *testing.T) {
	s := newSite(t, "printf old > f; head -c 9000000 /dev/zero > db")
	other := s.restarted()
	other.claim(ports.NothingRuns)
	for range 6 {
		s.command("echo >> db")
	}
	dir := s.disk.treeFolder(s.root)
	if blobs := pathsIn(dir, "blobs-*"); len(blobs) != 1 || stampOf(blobs[0]).size > 40<<20 {
		t.Errorf("the blobs are %v", blobs)
	}
	harness.Equal(t, "another process after the tidying", other.command("rm f"), "f=old")
	harness.Must(t, filepath.WalkDir(filepath.Dir(dir), func(path string, _ fs.DirEntry, err error) error {
		harness.Equal(t, "others' access to "+path, stampOf(path).mode.Perm()&0o077, 0)
		return err
	}))
	s.Close()
	other.Close()
	s.disk.Prune()
	harness.Equal(t, "kept for its session", stampOf(dir).exists, true)
	harness.Must(t, os.RemoveAll(filepath.Join(s.disk.Sessions, "session")))
	s.disk.Prune()
	harness.Equal(t, "kept without it", stampOf(dir).exists, false)
}

func TestGitLendsOnlyExactBytesAndMayBeDestroyed(t *testing.T) {
	const commit = "git add -A; git -c user.name=T -c user.email=t@example.com commit -qm all; git repack -adq"
	s := newSite(
		t,
		`git init -q --template=; git config filter.r.clean 'sed s/secret/HIDDEN/'; git config core.autocrlf true
		echo '*.ini filter=r' > .gitattributes; printf secret > a.ini; printf 'x\r\n' > crlf; printf plain > plain
		head -c 17000000 /dev/zero > large; printf old > dirty; `+commit+`; printf new > dirty`,
	)
	harness.Eventually(t, "the files to age", func() bool { return !stampOf(s.root + "/dirty").fresh(time.Now()) })
	s.command("printf later > later; " + commit)
	harness.Must(t, s.Prepare(t.Context()))
	harness.Equal(t, "a replaced pack is kept", s.trees[0].packs.stale(), false)
	harness.Equal(t, "the large file", s.trees[0].index.find(s.root+"/large").held, borrowed)

	harness.Equal(
		t,
		"contents",
		s.command("rm -rf .git a.ini crlf dirty plain"),
		"a.ini=secret crlf=x\r\n dirty=new plain=plain",
	)
}

func TestAFullStoreKeepsNoMoreAndSaysSo(t *testing.T) {
	s := newSite(t, "printf old > f; printf older > g")
	s.claim(ports.NothingRuns)
	s.trees[0].stored["session"] = maxStoreBytes - int64(len("old"))
	harness.Equal(t, "a session's", s.command("rm f g"), "f=old g="+noRoom)

	s.sh(
		fmt.Sprintf(
			"head -c 2000000 /dev/zero > data; printf work > work; cd $TREE; dd of=$(ls blobs-*) bs=1 count=0 seek=%d",
			maxLargeBytes,
		),
	)
	s.trees[0].blobs.tidyAt, s.trees[0].stored["session"] = 1<<40, 0
	harness.Equal(t, "files with no copy", s.claim(ports.CommandRuns).Uncopied, 1)
	harness.Equal(t, "a tree's", s.command("rm data work"), "data="+noRoom+" work=work")
}

func TestWhatChangesLongAfterAKillIsInDoubt(t *testing.T) {
	s := newSite(t, "printf old > f; printf old > g")
	s.claim(ports.CommandRuns)
	s.killedAt(time.Now().Add(-time.Hour))
	s.sh("rm f; printf mine > g")
	harness.Must(t, s.restarted().disk.Sync(t.Context(), "session"))
	harness.Equal(t, "record", s.takeRecord(), "f=old g=old"+rollback.AfterTheKill)
}

func TestOperandsInALeftOutFolderOutlastAKillAsFarAsTheyFit(t *testing.T) {
	s := newSite(t, fmt.Sprintf(
		"mkdir node_modules; cd node_modules; printf old | tee a c; dd of=b bs=1 count=0 seek=%d", maxOperandBytes))
	operands := mapped([]string{"a", "b", "c"}, func(name string) string { return filepath.Join(s.root, "node_modules", name) })
	_, err := s.Claim(t.Context(), ports.Claim{Turn: 1, Activity: ports.CommandRuns, Operands: operands})
	harness.Must(t, err)
	s.killedAt(time.Now())
	s.sh("rm node_modules/*")
	harness.Must(t, s.restarted().disk.Sync(t.Context(), "session"))
	harness.Equal(t, "record", s.takeRecord(), "node_modules/a=old node_modules/b="+noRoom+" node_modules/c=old")
}

func TestAScanEndsAtTooManyEntries(t *testing.T) {
	s := newSite(t, "touch f")
	s.claim(ports.NothingRuns)
	k := walker{tree: s.trees[0]}
	k.ctx, k.stop = context.WithCancelCause(t.Context())
	k.entries.Store(maxEntries)
	k.top()
	harness.Contains(t, context.Cause(k.ctx).Error(), "more than 1000000 files")
}

func TestWithoutScansNamedFilesAreStillCoveredAndCommandsOwnedUpTo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, "mkdir build; printf old > f")
		rules := s.disk.Ignore
		s.disk.Ignore = func(dir string) ports.IgnoreRules {
			time.Sleep(maxScanTime + time.Second) // on the test's own clock
			return rules(dir)
		}
		coverage, err := s.Claim(t.Context(), ports.Claim{Paths: []string{s.root + "/f"}, Activity: ports.CommandRuns})
		harness.Must(t, err)
		harness.Contains(t, fmt.Sprint(coverage.Failure), "takes more than")
		s.sh("rm f")
		s.claim(ports.NothingRuns)
		harness.Contains(t, s.takeRecord(), "f=old What commands changed was not recorded")
	})
}

// caseless answers to a name in any case, as the disks of macOS and Windows do.
type caseless struct{ osfs.Files }

func (c caseless) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(c.find(path)) }

func (c caseless) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(c.find(path)) }

func (c caseless) find(path string) string {
	if path == filepath.Dir(path) {
		return path
	}
	for _, other := range pathsIn(c.find(filepath.Dir(path)), "*") {
		if strings.EqualFold(filepath.Base(other), filepath.Base(path)) {
			return other
		}
	}
	return path
}

func TestOnADiskThatIgnoresCaseANameInAnotherCaseIsAnotherFile(t *testing.T) {
	s := newSite(t, "mkdir Src; printf work > Src/Button.tsx")
	s.disk.Files = caseless{}
	harness.Equal(
		t,
		"a rename",
		s.command("mv Src/Button.tsx t; mv t Src/button.tsx"),
		"Src/Button.tsx=work Src/button.tsx=",
	)

	// A second name stands in for the answer that such a disk gives to the system calls.
	s.disk.Files = hiding{caseless{}, "Button.tsx"}
	s.sh("test -e Src/Button.tsx || ln Src/button.tsx Src/Button.tsx")
	old := s.root + "/Src/Button.tsx"
	state, _ := s.disk.Read(old, 0)
	harness.Equal(t, "the old name", state.Kind, ports.FileAbsent)
	harness.Equal(t, "spelling", s.disk.spelling(s.root+"/SRC/BUTTON.TSX"), s.root+"/Src/button.tsx")
	harness.Contains(
		t,
		fmt.Sprint(s.disk.Put(t.Context(), old, ports.FileState{}, nil)),
		"button.tsx stands in its place",
	)
}

// hiding leaves a name out of listings.
type hiding struct {
	caseless
	name string
}

func (h hiding) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := h.caseless.ReadDir(path)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == h.name }), err
}
