//go:build unix

package run

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// tripwire collects output and acts once a number of lines have been written.
type tripwire struct {
	output bytes.Buffer
	lines  int
	trip   func()
}

func (w *tripwire) Write(data []byte) (int, error) {
	if w.lines -= bytes.Count(data, []byte("\n")); w.lines <= 0 {
		w.trip()
	}
	return w.output.Write(data)
}

func TestSessionSurvivesAKillAtAnyPoint(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(9, 50))
	for i := range 50 {
		// The first two lines, the session and the turn's start, promise nothing stored.
		format, line := fake.Formats()[i%len(fake.Formats())], 3+random.IntN(32)
		t.Run(fmt.Sprintf("%d %s at line %d", i, format, line), func(t *testing.T) {
			w := harness.New(t)
			killed := killAtLine(w, format, line)
			// A server of its own, since a request of the killed run may still be on its way.
			model := w.Model(format, fake.Say("Back."))
			id := killed.Session().ID

			w.Run(e2e.Task("Again", "-s", id)...).OK()

			requireReplayed(t, harness.EventsOf[ports.ItemStored](killed), e2e.LastRequest(model))
		})
	}
}

// killAtLine runs a task that never ends, and kills it on the given line of its events.
func killAtLine(w *harness.World, format fake.Format, line int) harness.Result {
	model := w.Model(format)
	for step := range 8 {
		name := fmt.Sprintf("file%d.txt", step)
		model.Then(fake.Reply(fake.Think("Next."), fake.Say("Writing "+name),
			fake.Call("write_file", fake.Args{"path": name, "content": name}), e2e.Bash("cat "+name), e2e.ReadFile(name)))
	}
	model.Otherwise(fake.Stall(nil))
	cmd := w.Command(e2e.Task("Write the files", "--events")...)
	wire := &tripwire{lines: line, trip: func() { _ = cmd.Process.Kill() }}
	cmd.Stdout = wire
	killed := w.Launch(cmd).Wait().Exits(-1)
	killed.Stdout = wire.output.String()
	return killed
}

func requireReplayed(t *testing.T, announced []ports.ItemStored, request fake.Request) {
	t.Helper()
	sent := func(role fake.Role) string { return strings.Join(request.Texts(role), "\n") }
	for _, event := range announced {
		switch item := event.Item; {
		case item.User != nil:
			harness.Contains(t, sent(fake.User), item.User.Text)
		case item.Reply != nil:
			harness.Contains(t, sent(fake.Assistant), item.Reply.Text())
		case item.Result != nil:
			harness.Contains(t, sent(fake.Tool), item.Result.Text)
		}
	}
}

func TestCallCutShortByAKillIsReportedAsInterrupted(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, fake.Call("sleep", fake.Args{"seconds": 600}), fake.Say("Back."))
		process := w.Start(e2e.Task("Go", "--events")...)
		process.AwaitOutput(`"call_started"`)
		process.Signal(os.Kill)

		w.Run(e2e.Task("Again", "-s", process.Wait().Session().ID)...).OK()

		harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "interrupted")
	})
}

func TestSecondProcessCannotDriveARunningSession(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	model := w.Model(fake.Chat, fake.Say("One."), fake.Reply(fake.Say("Two."), fake.Stall(release)), fake.Say("Three."))
	id := w.Run(e2e.Task("First", "--json")...).Answer().SessionID
	holder := w.Start(e2e.Task("Second", "-s", id, "--events")...)
	holder.AwaitOutput("Two.")

	w.Run(e2e.Task("Refused", "-s", id, "--json")...).Fails(ports.CodeSessionBusy)

	close(release)
	holder.Wait().OK()
	w.Run(e2e.Task("Third", "-s", id)...).OK()
	harness.List(t, "replies", e2e.LastRequest(model).Texts(fake.Assistant), "One.", "Two.")
	harness.Lacks(t, string(e2e.LastRequest(model).Body), "Refused")
}

func TestSixteenProcessesShareAFreshHome(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat).Otherwise(fake.From(func(request fake.Request) fake.Step {
		if len(request.Calls()) == 0 {
			return e2e.Bash("true")
		}
		return fake.Say("Done.")
	}))
	var processes []*harness.Process
	for range 16 {
		processes = append(processes, w.Start(e2e.Task("Go", "--json")...))
	}

	var ids []string
	for _, process := range processes {
		run := process.Wait()
		ids = append(ids, run.Answer().SessionID)
		harness.Equal(t, "stderr", run.Stderr, "")
	}
	harness.Contains(t, w.Run("sessions", "list", "--json").OK().Stdout, ids...)
}

func TestCorruptDatabaseIsMovedAsideWithANotice(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	w.Run(e2e.Task("Go")...).OK()
	databases, _ := filepath.Glob(filepath.Join(w.Config, "sessions", "*.db"))
	harness.Equal(t, "databases", len(databases), 1)
	garbage := strings.Repeat("not a database\n", 500)
	w.Write(databases[0], garbage)
	harness.Must(t, os.RemoveAll(databases[0]+"-wal"))

	run := w.Run(e2e.Task("Go", "--quiet")...).OK()

	kept, _ := filepath.Glob(filepath.Join(w.Config, "sessions", "corrupt-*", "*.db"))
	if len(kept) != 1 {
		t.Fatalf("want one database set aside, got %q", kept)
	}
	harness.Equal(t, "its content", w.Read(kept[0]), garbage)
	harness.Contains(t, run.Stderr, "Warning: ", filepath.Dir(kept[0]))
}
