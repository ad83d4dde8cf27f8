//go:build unix

package rollback_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"icode/ports"
	"icode/test/harness"
)

func start(t *testing.T, setUp string) *bench {
	t.Parallel()
	b := newBench(t, t.TempDir())
	b.sh(setUp)
	return b
}

func (b *bench) stored() string {
	output, _ := b.try("cat ../home/sessions/session/snapshots/contents/*")
	return string(output)
}

func TestChangedIgnoreRulesNeverMakeARollbackDeleteFiles(t *testing.T) {
	b := start(t, "mkdir .git build; echo build > .gitignore; echo made > build/out; echo old > kept")
	before := b.tree()
	b.begin()
	b.shell("echo kept > .gitignore; echo new > kept")
	b.shell("touch .")

	harness.Equal(t, "files", outcomes(b.rollBack(to(0))), "restored .gitignore, restored kept")
	b.wantTree(before)
}

func TestIgnoredBinaryAndOddlyNamedFilesComeBackFromASubfolder(t *testing.T) {
	top := start(t, `mkdir .git api data; printf '.env\ndata\n' > .gitignore; echo key > .env; printf 'a\0b' > data/app.db
		printf mine > "$(printf 'caf\351')" && ln -s "$(printf '\377')" link; echo work > Button.tsx`)
	before := top.tree()
	b := top.neighbour(filepath.Join(top.dir, "api"), true)
	b.begin()
	b.shell("cd ..; : > .env; rm data/app.db caf* link; mv Button.tsx t; mv t button.tsx")
	b.restart()

	harness.Equal(t, "complete", b.rollBack(to(0)).Complete(), true)
	top.wantTree(before)
}

func TestFileToolsAreCoveredWhereScansDoNotGo(t *testing.T) {
	b := start(t, "mkdir node_modules; echo old > node_modules/lib.js")
	before := b.tree()
	b.begin()
	b.tool("node_modules/lib.js", "spoilt")
	b.tool("../elsewhere/deep/file", "new")

	b.rollBack(to(0))
	b.wantTree(before)
	b.sh("test ! -e ../elsewhere")
}

func TestWhatCannotBeRestoredIsNamedAndNothingIsDestroyed(t *testing.T) {
	b := start(t, `printf 'a\0b' > gone.bin; printf 'c\0d' > moved.bin; head -c 1100000 /dev/zero > big; mkfifo pipe`)
	b.settings.skipBinary = true
	b.begin()
	b.shell("rm gone.bin; mv moved.bin here.bin; mv big huge")

	report := b.rollBack(to(0))
	harness.Equal(t, "files", outcomes(report), "left big, left gone.bin, removed here.bin, left huge, restored moved.bin")
	harness.Contains(t, report.Files[0].Reason, "max_file_mb")
	harness.Contains(t, report.Files[1].Reason, "skip_binary")
	b.sh("test -s huge -a -s moved.bin")
}

func TestTheArchiveOfAFileWithNoCopyStays(t *testing.T) {
	b := start(t, "head -c 1100000 /dev/zero > dump")
	b.begin()
	b.shell("echo packed > dump.gz")
	b.shell("rm dump")

	harness.Equal(t, "files", outcomes(b.rollBack(to(0))), "left dump, left dump.gz")
}

// age waits until the files so far are too old to pass for a command's.
func age(t *testing.T) {
	made := time.Now()
	harness.Eventually(t, "the files to age", func() bool { return time.Since(made) > 1100*time.Millisecond })
}

func TestAFileMovedInFromAnUnwatchedPlaceIsNeverRemoved(t *testing.T) {
	b := start(t, `mkdir -p .cache app; echo key > .cache/key; echo code > app/main; echo mine > ../draft; echo a > a; echo b > b
		echo far > ../far`)
	age(t)
	b.begin()
	b.shell("mv .cache/key config; mv app web; mv ../draft draft; cp -p a twin; mv b c")
	b.shell("cp -p ../far near; rm ../far # as mv does between disks")
	b.shell("mv draft notes")

	report := b.rollBack(to(0))
	harness.Equal(t, "the only copies", b.sh("cat config near draft"), "key\nfar\nmine\n")
	harness.Contains(t, outcomes(report), "restored app/main", "restored b", "removed c", "left config", "left draft", "removed notes", "left near", "removed twin")
}

func TestARestoreNeverWritesThroughAHardLinkThatTookAFilesPlace(t *testing.T) {
	b := start(t, "echo mine > mine; echo other > other")
	b.begin()
	b.shell("ln -f mine other")

	b.rollBack(to(0))
	harness.Equal(t, "content", b.sh("cat mine"), "mine\n")
}

func TestLeftOutFoldersThatACommandDestroyedAreNamed(t *testing.T) {
	b := start(t, "mkdir .git node_modules target .venv build; echo target > .gitignore; echo script > build/mine")
	b.begin()
	b.shell("true")
	b.sh("rmdir .venv")
	b.shell("rm -r .git node_modules target build; mkdir __pycache__")
	b.shell("rmdir __pycache__")

	report := b.rollBack(to(0))
	harness.Equal(t, "files", outcomes(report), "restored build/mine")
	harness.List(t, "gaps", report.Gaps, "Commands destroyed what snapshots leave out, so it is not restored: .git, node_modules, target")
}

func TestAFolderWithTrackedFilesIsCoveredWhateverItsName(t *testing.T) {
	b := start(t, `git init -q; mkdir -p .cache vendor/p dist late/node_modules; printf 'vendor\ndist\n' > .gitignore
		for f in .cache/t vendor/p/p.c dist/.gitkeep dist/out late/node_modules/i.js; do echo old > $f; done
		git add -f .cache vendor dist/.gitkeep; echo mine >> vendor/p/p.c`)
	b.begin()
	b.shell("true")
	b.sh("git add late")
	b.restart()
	b.begin()
	b.shell("rm .cache/t; git checkout -q -- vendor; echo new | tee dist/out late/node_modules/i.js")

	harness.Equal(t, "files", outcomes(b.rollBack(to(0))),
		"restored .cache/t, restored late/node_modules/i.js, restored vendor/p/p.c")
	harness.Equal(t, "the uncommitted work", b.sh("cat vendor/p/p.c"), "old\nmine\n")
}

func TestWhatARollbackReplacesOutlastsTheNextTurn(t *testing.T) {
	b := start(t, "echo old > f")
	b.begin()
	b.shell("echo saved by the user meanwhile > f")
	b.tool("../far", "outside")

	aside := b.rollBack(to(0)).SetAside
	b.begin()
	harness.Equal(t, "copies", b.sh("cd "+aside+"; cat f; find . -name far -exec cat {} +"), "saved by the user meanwhile\noutside")

	for range 10 {
		b.shell("echo again > f")
		b.rollBack(to(0))
		b.begin()
	}
	b.sh("test ! -e " + aside)
}

func TestASettingLetsLargeFilesIn(t *testing.T) {
	b := start(t, "head -c 1100000 /dev/zero > big")
	b.settings.megabytes = 0
	before := b.tree()
	b.begin()
	b.shell("rm big")
	b.rollBack(to(0))
	b.wantTree(before)
}

func TestOnlyTouchedFilesOfTheKeptTurnsAreStored(t *testing.T) {
	b := start(t, "echo untouched > other; echo v0 > f")
	b.settings.keep = 2
	for turn := 1; turn <= 4; turn++ {
		b.begin()
		b.shell(fmt.Sprintf("echo v%d | tee f twin", turn))
	}
	harness.Lacks(t, b.stored(), "untouched", "v0", "v1")
	harness.Equal(t, "copies", strings.Count(b.stored(), "v3"), 1)

	_, err := b.service.Preview(t.Context(), b.id, to(1))
	harness.Contains(t, fmt.Sprint(err), "only to the end of turn 2", "rollback.snapshots_keep")
	b.rollBack(to(2))
	harness.Equal(t, "content", b.sh("cat f"), "v2\n")
}

func TestALargeRepositoryLendsItsObjectsAndIsNotWrittenTo(t *testing.T) {
	b := start(t, `printf 'one\r\ntwo\r\n' > crlf; echo '* text=auto' > .gitattributes; echo committed > dirty`)
	b.fill(2100)
	b.sh("git init -q --template= && git add -A && git repack -adq && echo uncommitted > dirty")
	before := b.tree()
	b.begin()
	b.shell("rm -r p1/q1 crlf dirty; echo more >> p2/q0/f2000.go")
	b.shell("chmod +x p0/q0/f0.go")

	b.rollBack(to(0))
	b.wantTree(before)
}

// failing is a disk on which the rollback is cut short at its second write.
type failing struct {
	ports.Snapshots
	puts *int
	stop func()
}

func (f failing) Put(ctx context.Context, path string, state ports.FileState, content []byte) error {
	if *f.puts++; *f.puts == 2 {
		f.stop()
	}
	return f.Snapshots.Put(ctx, path, state, content)
}

func TestAnInterruptedRollbackIsFinishedAndNotRepeated(t *testing.T) {
	b := start(t, "for f in a b c d; do echo 0 > $f; done")
	b.begin()
	b.shell("for f in a b c d; do echo 1 > $f; done")
	b.begin()
	b.shell("for f in a b c d; do echo 2 > $f; done")
	b.restart()
	ctx, stop := context.WithCancel(t.Context())
	b.service.Disk = failing{b.service.Disk, new(int), stop}
	dropOne := ports.Rollback{Drop: 1, Conversation: true, Files: true}

	_, err := b.track().RollBack(ctx, b.log, dropOne)
	harness.Contains(t, fmt.Sprint(err), "interrupted")
	harness.Equal(t, "interrupted", b.tracker.Interrupted(), true)
	b.sh("echo mine > d")
	b.restart()

	report := b.rollBack(dropOne)
	harness.Equal(t, "files", outcomes(report), "restored a, restored b, restored c, left d")
	harness.Equal(t, "end", fmt.Sprint(report.Finished, b.turn, b.tracker.Interrupted()), "true 1 false")
	harness.Equal(t, "contents", b.sh("cat a b c d"), "1\n1\n1\nmine\n")
}

func TestChangesThatOutliveTheirTurnsBelongToTheLastOneKept(t *testing.T) {
	b := start(t, "true")
	for _, name := range []string{"one", "two"} {
		b.begin()
		b.tool(name, "x")
	}
	b.rollBack(ports.Rollback{Keep: 1, Conversation: true})
	b.begin()
	harness.Contains(t, fmt.Sprint(b.tracker.News()), "still on disk:\n- create two")
	b.tool("three", "x")

	harness.Equal(t, "the new second turn", outcomes(b.rollBack(to(1))), "removed three")
	harness.Equal(t, "the first", outcomes(b.rollBack(to(0))), "removed one, removed two")
}

func TestARestoreNeverWritesThroughALinkThatTookAFoldersPlace(t *testing.T) {
	b := start(t, "mkdir d ../outside; echo old > d/f")
	b.begin()
	b.shell("rm d/f")
	b.sh("rmdir d; ln -s ../outside d")

	harness.Equal(t, "files", outcomes(b.rollBack(to(0))), "left d/f")
	b.sh("test ! -e ../outside/f")
}

func TestAFolderThatWasMovedAndLinkedToComesBack(t *testing.T) {
	for _, command := range []string{"mv d e; ln -s e d", "rm -r d; ln -s d/f d"} {
		b := newBench(t, t.TempDir())
		b.sh("mkdir d; echo old > d/f")
		before := b.tree()
		b.begin()
		b.tool("d/f", "new")
		b.shell(command)
		b.rollBack(to(0))
		b.wantTree(before)
	}
}

func TestTheDiffLeavesOutWhatTheUserDidBetweenTurns(t *testing.T) {
	b := start(t, "seq 20 > f")
	b.begin()
	b.shell("echo first >> f")
	b.sh("(echo mine; cat f) > g; mv g f")
	b.begin()
	b.shell("echo second >> f; chmod 755 f")

	files, err := b.service.Diff(t.Context(), b.id, 0)
	b.must(err)
	harness.Equal(t, "diff", fmt.Sprint(len(files), files[0].Added, files[0].Removed), "1 2 0")
	harness.Contains(t, files[0].Note, "to 755")
}

func TestDamagedSnapshotsAreNamedAndWriteNothingWrong(t *testing.T) {
	b := start(t, "echo old > f")
	b.begin()
	b.shell("echo new > f")
	b.sh(`cd ../home/sessions/session/snapshots; for c in contents/*; do echo bad > $c; done; printf '\n{"turn":1,"mut' >> trail.jsonl`)

	report := b.rollBack(to(0))
	harness.Equal(t, "files", outcomes(report), "left f")
	harness.Contains(t, fmt.Sprint(report.Gaps), "damaged")
	harness.Equal(t, "content", b.sh("cat f"), "new\n")
}

func TestSnapshotsThatCannotBeWrittenWarnAndClaimNothing(t *testing.T) {
	b := start(t, "echo old > f; touch ../home/sessions/session/snapshots")
	b.begin()
	b.shell("echo new > f")
	b.restart()

	harness.Contains(t, fmt.Sprint(b.warnings), "cannot be used", "may not be restorable")
	if _, err := b.service.Preview(t.Context(), b.id, to(0)); err == nil {
		t.Error("a rollback was offered")
	}
}

func TestAFolderThatBecomesReadableIsNotTakenForNew(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root reads every folder")
	}
	b := start(t, "mkdir locked; echo mine > locked/f; chmod 0 locked")
	b.begin()
	b.shell("touch other")
	b.shell("chmod 755 locked")
	harness.Contains(t, fmt.Sprint(b.warnings), "cannot be read")

	b.rollBack(to(0))
	b.must(os.Chmod(filepath.Join(b.dir, "locked"), 0o755))
	harness.Equal(t, "content", b.sh("cat locked/f"), "mine\n")
}
