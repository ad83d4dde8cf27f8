//go:build unix

package session_test

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for a machine without the zones

	"icode/app/slash"
	"icode/ports"
	"icode/test/core"
	"icode/test/fakeclock"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// timed is a bench whose clock the test moves. It starts on the evening before Berlin's clocks go back.
type timed struct {
	*bench
	core  core.Core
	clock *fakeclock.Clock
}

func openTimed(t *testing.T, script ...fake.Step) *timed {
	t.Parallel()
	zone, err := time.LoadLocation("Europe/Berlin")
	harness.Must(t, err)
	c := core.New(t, script...)
	b := &timed{core: c, clock: fakeclock.New(time.Date(2027, 10, 30, 20, 0, 0, 0, zone))}
	c.Service.Workspaces.Clock = b.clock
	b.agent(t, "planner", `tools: ["*", Cron]`)
	b.start(t, c.Options)
	return b
}

func (b *timed) agent(t *testing.T, name, tools string) {
	dir := filepath.Join(b.core.Service.Workspaces.Machine.Home, "agents")
	harness.Must(t, os.MkdirAll(dir, 0o700))
	card := "---\nname: " + name + "\ndescription: Plans.\n" + tools + "\n---\nPlan."
	harness.Must(t, os.WriteFile(filepath.Join(dir, name+".md"), []byte(card), 0o600))
}

func (b *timed) start(t *testing.T, options ports.OpenOptions) {
	s, err := b.core.Service.Open(t.Context(), options)
	harness.Must(t, err)
	snapshot, events := s.Watch(t.Context())
	next, stop := iter.Pull(events)
	t.Cleanup(func() {
		stop()
		harness.Must(t, s.Close())
	})
	b.bench = &bench{t: t, session: s, model: b.core.Model, dir: snapshot.Info.Dir, next: next}
}

// reopen closes the session, lets time pass and opens it again.
func (b *timed) reopen(after time.Duration, attended bool) {
	id := b.session.State().Info.ID
	harness.Must(b.t, b.session.Close())
	b.clock.Advance(after)
	b.start(b.t, ports.OpenOptions{Resume: id, Attended: attended})
}

func (b *timed) slash(text string) (string, error) {
	call, _ := slash.Table{}.Find(text)
	result, err := slash.Table{}.Run(b.t.Context(), b.session, call)
	return result.Text, err
}

func (b *timed) schedule(text string) string {
	b.t.Helper()
	said, err := b.slash(text)
	harness.Must(b.t, err)
	return said
}

// awaitRequests waits for a turn that may have begun before the session was watched.
func (b *timed) awaitRequests(count int) {
	for len(b.model.Requests()) < count || b.session.State().Running {
		b.next()
	}
}

func TestALoopWaitsForIdleAndMergesWhatItMissed(t *testing.T) {
	release := make(chan struct{})
	b := openTimed(t, fake.Say("Fine."), fake.Reply(fake.Say("Working"), fake.Stall(release)), fake.Say("Still fine."))
	harness.Contains(t, b.schedule("/loop 10m Check the deploy"), "every 10m, next Sat 30 Oct 20:10")
	b.clock.Advance(10 * time.Minute)
	harness.Equal(t, "answer", await[ports.TurnEnded](b.bench).Answer, "Fine.")
	harness.Contains(t, b.sent(fake.User), "not from the user", "set_by=\"the user\">\nCheck the deploy\n</cron-fire>")

	b.do(ports.Prompt{Text: "go"})
	await[ports.Delta](b.bench)
	b.clock.Advance(35 * time.Minute)
	close(release)
	harness.Equal(t, "the user's turn", await[ports.TurnEnded](b.bench).Answer, "Working")
	harness.Equal(t, "the job's turn", await[ports.TurnEnded](b.bench).Answer, "Still fine.")
	harness.Contains(t, b.sent(fake.User), `coalescedCount="3"`)

	job := b.session.State().Scheduled[0]
	harness.Contains(t, b.schedule("/cron"), job.ID, "20:50")
	b.schedule("/cron delete " + job.ID)
	b.reopen(time.Hour, true)
	harness.Contains(t, b.schedule("/cron"), "no scheduled prompts")
}

func TestAJobSurvivesARestartAndTheClocksGoingBackAndExpires(t *testing.T) {
	b := openTimed(t, fake.Say("First."), fake.Say("Last."))
	b.schedule(`/cron "30 2 * * *" Back up`)
	b.reopen(8*time.Hour, false) // past both times that the clock shows 02:30
	harness.Equal(t, "due in a run", b.session.State().Scheduled[0].Due.UTC().Format(time.DateTime), "2027-10-31 00:30:00")
	b.reopen(0, true)
	b.awaitRequests(1)
	harness.Lacks(t, b.sent(fake.User), "coalescedCount")
	harness.Equal(t, "next", b.session.State().Scheduled[0].Due.UTC().Format(time.DateTime), "2027-11-01 01:30:00")

	b.reopen(7*24*time.Hour, true)
	b.awaitRequests(2)
	harness.Contains(t, b.sent(fake.User), `coalescedCount="7" stale="true"`)
	harness.Equal(t, "jobs left", len(b.session.State().Scheduled), 0)
}

func TestBadSchedulesAreRefused(t *testing.T) {
	b := openTimed(t)
	for text, want := range map[string]string{
		"/loop Check it": "Write an interval", "/loop 5s Check it": "a minute or more", "/loop 5m": "is empty",
		"/cron 0 0 31 4 * Check it": "never comes", "/cron every day Check it": "no cron line",
		"/cron delete 0": "no scheduled prompt", "/loop 5m /usage": "icode's own command",
	} {
		if _, err := b.slash(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func createJob() fake.Step {
	return fake.Call("cron", fake.Args{"action": "create", "cron": "7 21 * * *", "prompt": "Tidy", "recurring": false})
}

func TestTheCronToolAsksAndItsTurnHasOnlyTheSessionsMode(t *testing.T) {
	done := fake.Say("Done.")
	b := openTimed(t, createJob(), done, createJob(), fake.Call("CronList", fake.Args{}), done, touch("made"), done)
	b.do(ports.Reconfigure{Agent: "planner"})
	b.do(ports.SetMode{Mode: ports.ModePlan})
	b.do(ports.Prompt{Text: "plan"})
	harness.Equal(t, "asked in plan mode", b.finish(ports.AllowOnce), 0)
	harness.Equal(t, "jobs in plan mode", len(b.session.State().Scheduled), 0)

	b.do(ports.SetMode{Mode: ports.ModeManual})
	b.do(ports.Prompt{Text: "go"})
	harness.Equal(t, "asked to create and list", b.finish(ports.AllowOnce), 1)
	harness.Contains(t, b.sent(fake.Tool), `"nextFireAt":"2027-10-30T21:07:00+02:00"`)

	b.clock.Advance(67 * time.Minute)
	harness.Equal(t, "asked in the job's turn", b.finish(ports.Decline), 1)
	harness.Equal(t, "made", b.has("made"), false)
	harness.Equal(t, "jobs left", len(b.session.State().Scheduled), 0)
}

func TestCronIsOptInAndASubAgentsJobWakesTheMainAgent(t *testing.T) {
	run := func(profile string) fake.Step {
		return fake.Call("agent_run", fake.Args{"profile": profile, "prompt": "Plan it", "description": "plan"})
	}
	done := fake.Say("Done.")
	b := openTimed(t, run("wild"), done, run("planner"), createJob(), done, done, fake.Say("Tidied."))
	b.agent(t, "wild", `tools: ["*"]`)
	b.do(ports.Reconfigure{Rebuild: true})
	b.do(ports.SetMode{Mode: ports.ModeBypass})
	b.do(ports.Prompt{Text: "go"})
	await[ports.TurnEnded](b.bench)
	var offered []bool
	for _, request := range b.model.Requests()[:4] {
		offered = append(offered, strings.Contains(string(request.Body), `"name":"cron"`))
	}
	harness.List(t, "offered", offered, false, false, false, true)

	b.clock.Advance(67 * time.Minute)
	harness.Equal(t, "answer", await[ports.TurnEnded](b.bench).Answer, "Tidied.")
}
