//go:build unix

package rollback_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

// eachNeighbour gives a test a second session in the same process, and in what stands for another.
func eachNeighbour(t *testing.T, test func(t *testing.T, a, b *bench)) {
	t.Parallel()
	for _, sameProcess := range []bool{true, false} {
		t.Run(fmt.Sprint("same process ", sameProcess), func(t *testing.T) {
			a := start(t, "echo old > f; echo old > g")
			b := a.neighbour(a.dir, sameProcess)
			a.begin()
			b.begin()
			test(t, a, b)
		})
	}
}

func TestAnotherSessionsEditIsNeverTakenForACommands(t *testing.T) {
	eachNeighbour(t, func(t *testing.T, a, b *bench) {
		done := a.command("test")
		a.sh("echo a > g")
		b.tool("f", "b")
		b.tool("new/file", "b")
		done(nil)

		harness.Equal(t, "a's", outcomes(a.rollBack(to(0))), "restored g")
		harness.Equal(t, "b's", outcomes(b.rollBack(to(0))), "restored f, removed new/file")
	})
}

func TestWhatTwoSessionsCommandsMayHaveDoneGoesBackOnlyOnRequest(t *testing.T) {
	eachNeighbour(t, func(t *testing.T, a, b *bench) {
		done := a.command("test")
		b.shell("echo b > f; mkdir new; echo b > new/file")
		a.sh("echo a > g")
		done(nil)

		report := a.rollBack(to(0))
		harness.Equal(t, "a's", outcomes(report), "left f, restored g, left new/file")
		harness.Contains(t, report.Files[0].Reason, "another session")
		command := to(0)
		command.Also = []string{"f", "new/file"}
		harness.Equal(t, "b's", outcomes(b.rollBack(command)), "restored f, removed new/file")
		harness.Equal(t, "left over", a.sh("ls"), "f\ng\n")
	})
}

func TestARollbackIsNotTakenForAnotherSessionsCommand(t *testing.T) {
	eachNeighbour(t, func(t *testing.T, a, b *bench) {
		b.tool("f", "b")
		done := a.command("test")
		b.rollBack(to(0))
		done(nil)

		harness.Equal(t, "a's", outcomes(a.rollBack(to(0))), "")
	})
}

func TestASessionInAFolderBelowKeepsItsWork(t *testing.T) {
	a := start(t, "mkdir inner; echo old > inner/f; echo old > g")
	b := a.neighbour(filepath.Join(a.dir, "inner"), false)
	a.begin()
	b.begin()
	done := a.command("test")
	b.tool("f", "b")
	a.sh("echo a > g")
	done(nil)

	harness.Equal(t, "a's", outcomes(a.rollBack(to(0))), "restored g, left inner/f")
}

func TestAFolderThatTheRepositoryLeavesOutIsAWorkspaceOfItsOwn(t *testing.T) {
	for _, inner := range []string{"worktree", "node_modules/lib"} {
		a := newBench(t, t.TempDir())
		a.sh(`git init -q --template=; git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m first
			git worktree add -q worktree; mkdir -p node_modules/lib`)
		b := a.neighbour(filepath.Join(a.dir, inner), true)
		a.begin()
		b.begin()
		done := a.command("test")
		b.shell("touch new")
		done(nil)

		harness.Equal(t, "around "+inner, outcomes(a.rollBack(to(0))), "")
		harness.Equal(t, "in "+inner, outcomes(b.rollBack(to(0))), "removed new")
	}
}

func TestWhatAnotherSessionHasJustWrittenComesBack(t *testing.T) {
	eachNeighbour(t, func(t *testing.T, a, b *bench) {
		done := a.command("clean")
		b.tool("f", "b")
		a.sh("rm f")
		done(nil)

		a.rollBack(to(0))
		harness.Equal(t, "content", a.sh("cat f"), "b")
	})
}

func TestAJobIsCoveredInItsTurnsAndDoubtedBetweenThem(t *testing.T) {
	b := start(t, "for f in first second mine late; do echo old > $f; done")
	gone := make(chan struct{})
	b.begin()
	b.command("serve")(gone)
	b.sh("rm first")
	b.tracker.Settle()
	b.sh("echo mine > mine")
	b.begin()
	b.tool("other", "x")
	b.sh("rm second")

	harness.Equal(t, "the second turn", outcomes(b.rollBack(to(1))), "removed other, restored second")
	report := b.rollBack(to(0))
	harness.Equal(t, "the first", outcomes(report), "restored first, left mine")
	harness.Contains(t, report.Files[1].Reason, "background job")
	close(gone)
}

func TestInTheHomeFolderNothingIsRemovedOnInference(t *testing.T) {
	b := start(t, "echo old > f")
	b.service.UserHome = b.dir
	b.begin()
	b.tool("written", "x")
	b.shell("echo new > f; echo x > download; echo x > brief; mkdir d; touch d/x")
	b.shell("rm brief")

	harness.Equal(t, "files", outcomes(b.rollBack(to(0))), "left d/x, left download, restored f, removed written")
	harness.Equal(t, "left", b.sh("ls"), "d\ndownload\nf\n")
}

func TestAnExceptedFileStaysWithItsFolder(t *testing.T) {
	b := start(t, "true")
	b.begin()
	b.shell("mkdir d; touch d/mine d/theirs")
	command := to(0)
	command.Except = []string{"d/mine"}

	harness.Equal(t, "files", outcomes(b.rollBack(command)), "removed d/theirs")
}

func TestAKilledProcessesCallIsPutOnRecordByTheNext(t *testing.T) {
	b := start(t, "echo old > f; echo old > ../outside")
	b.begin()
	b.tracker.Record(t.Context(), []ports.Effect{
		{Kind: ports.EffectExec}, {Kind: ports.EffectWrite, Target: filepath.Join(b.dir, "../outside")},
	})
	b.sh("rm f; echo new > ../outside; touch ../.icode-1.tmp")
	b.sh("for h in ../home/sessions/workspaces/*/holders/*; do rm $h; touch $h; done") // no longer locked
	next := b.neighbour(b.dir, false)

	report, err := next.service.Preview(t.Context(), b.id, to(0))
	b.must(err)
	harness.Equal(t, "files", outcomes(report), "restored "+filepath.Dir(b.dir)+"/outside, restored f")
	b.sh("test ! -e ../.icode-1.tmp")
}

func TestARecordThatAKillCutShortIsMadeAgain(t *testing.T) {
	b := start(t, "echo old > f")
	b.begin()
	b.tracker.Record(t.Context(), []ports.Effect{{Kind: ports.EffectExec}})
	b.sh(`rm f; printf '\n{"turn":1,"mutations":[{}' >> ../home/sessions/session/snapshots/trail.jsonl`)
	b.sh("for h in ../home/sessions/workspaces/*/holders/*; do rm $h; touch $h; done") // no longer locked

	report, err := b.neighbour(b.dir, false).service.Preview(t.Context(), b.id, to(0))

	b.must(err)
	harness.Equal(t, "files", outcomes(report), "restored f")
	harness.List(t, "gaps", report.Gaps)
}
