package shell

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/uitest"
	"icode/app/hub"
	"icode/app/slash"
	"icode/domain/settings"
	"icode/ports"
	"icode/test/core"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// house is the shell over real sessions. The test's goroutine is the UI's.
type house struct {
	*stage
	core.Core
	t      *testing.T
	hub    *hub.Hub
	posted chan func() bool
	// updates counts the sessions' events, and painted those that asked for a frame.
	updates, painted int
}

func (h *house) Now() time.Time                         { return h.Env.Now() }
func (h *house) After(d time.Duration, f func()) func() { return h.Env.After(d, f) }
func (h *house) Focused() bool                          { return true }
func (h *house) Emit(string)                            {}
func (h *house) Post(f func())                          { h.posted <- func() bool { f(); return true } }

func (h *house) Update(callback func() bool) {
	h.posted <- func() bool {
		paint := callback()
		if h.updates++; paint {
			h.painted++
		}
		return paint
	}
}

func (h *house) Go(work func(context.Context) func()) {
	go func() {
		if then := work(h.t.Context()); then != nil {
			h.Post(then)
		}
	}()
}

func newHouse(t *testing.T, script ...fake.Step) *house {
	t.Parallel()
	h := &house{
		stage: &stage{Screen: uitest.New(t, 80, 24)}, Core: core.New(t, script...),
		t: t, posted: make(chan func() bool, 10_000),
	}
	h.hub = hub.New(h.Service, h.Service.Store, func(w ports.Warning) { t.Error(w.Message) })
	env := h.Env
	env.Loop = h
	h.shell = New(env, h, Deps{
		Sessions: SessionDeps{
			Hub: h.hub, Switcher: h.hub, Store: h.Service.Store, OutsideWorktree: func(dir string) string { return dir },
		},
		Notifier: &notify.Notifier{Env: env, Terminal: h, Getenv: func(string) string { return "" }},
		Keys:     func() (ports.Node, error) { return ports.Node{}, nil },
		Chat: chat.Deps{
			Slash: slash.Table{}, Changes: h.Service.Rollback,
			Settings: func(string) ports.Settings { return settings.Values{} },
			Branch:   func(context.Context, string) string { return "main" },
		},
	}, Launch{OpenOptions: h.Options})
	t.Cleanup(func() {
		harness.Must(t, h.shell.Close())
		harness.Must(t, h.hub.Close())
	})
	h.Show(h.shell)
	h.see("% context")
	return h
}

func (h *house) until(what string, condition func() bool) {
	h.t.Helper()
	for deadline := time.After(time.Minute); !condition(); h.Paint() {
		select {
		case callback := <-h.posted:
			callback()
		case <-deadline:
			h.t.Fatalf("gave up on %s; the screen:\n%s", what, h.Text())
		}
	}
}

func (h *house) see(texts ...string) {
	h.t.Helper()
	for _, text := range texts {
		h.until(text, func() bool { return strings.Contains(h.Text(), text) })
	}
}

// invite opens a session as another client of the hub would, and gives it a task.
func (h *house) invite(task string) (session ports.Session, id string) {
	session, err := h.hub.Open(h.t.Context(), h.Options)
	harness.Must(h.t, err)
	_, err = session.Do(h.t.Context(), ports.Send{Text: task})
	harness.Must(h.t, err)
	return session, session.State().Info.ID
}

func TestASessionOfAnotherClientIsListedAnsweredAndOpened(t *testing.T) {
	h := newHouse(t, fake.Call("bash", fake.Args{"command": "./build"}), fake.Say("Built."), fake.Say("Again."))
	session, id := h.invite("Build it")
	h.see("1 waiting")
	h.WantNot("Approval Required")
	h.Press("f12", "tab")
	h.Advance(time.Second)
	h.Press("y")
	h.see("Built.", "1 done")
	h.Press("ctrl+x")
	harness.Contains(t, strings.Join(h.Toasts, "\n"), "“Build it” needs you", "closes it when it is done")

	harness.Must(t, session.Close())
	harness.Equal(t, "live once its opener has let go", len(h.hub.Live()), 1)
	h.until("its closing", func() bool { return h.shell.roster.find(id).guest.departed })
	h.Want("Build it", "Built.")
	h.Press("enter")
	h.Type("More\n")
	h.see("Again.")
	harness.Equal(t, "chats", len(h.shell.roster.panes), 2)
}

func TestGoingToAnotherClientsSessionLeavesItsTurnRunning(t *testing.T) {
	release := make(chan struct{})
	h := newHouse(t, fake.Reply(fake.Say("Half"), fake.Stall(release), fake.Say(" and whole.")))
	session, id := h.invite("Go")
	h.see("1 working")
	h.Type("/resume " + ports.ShortID(id) + " \n")
	h.see("Half")
	h.until("the hold", func() bool { return len(h.shell.roster.panes) == 1 && !h.shell.roster.current.guest.unheld })
	harness.Must(t, session.Close())
	close(release)
	h.see("Half and whole.")
}

func TestOnlyTheNewestClosedSessionsOfOthersStayListed(t *testing.T) {
	h := newHouse(t)
	h.Model.Otherwise(fake.Say("Done."))
	h.Press("f12")
	for n := range maxDeparted + 2 {
		session, id := h.invite(fmt.Sprint("Task ", n))
		h.until("its end", func() bool {
			p := h.shell.roster.find(id)
			return p != nil && p.Outline.Status() == chat.Done
		})
		harness.Must(t, session.Close())
		h.until("its closing", func() bool { return h.shell.roster.find(id).guest.departed })
	}
	harness.Equal(t, "chats", len(h.shell.roster.panes), maxDeparted+1)
	harness.Equal(t, "oldest", h.shell.roster.panes[1].Outline.Title(), "Task 2")
}

func TestAHiddenChatPaintsOnlyWhenItsStatusChanges(t *testing.T) {
	release := make(chan struct{})
	read := fake.Call("glob", fake.Args{"pattern": "*"})
	h := newHouse(t, fake.Reply(fake.Stall(release), fake.Say(strings.Repeat("Word. ", 200)), read), fake.Say("Done."))
	h.invite("Go")
	h.see("1 working")
	h.updates, h.painted = 0, 0
	close(release)
	h.until("the end", func() bool { return !strings.Contains(h.Text(), "1 working") })
	if h.updates < 5 || h.painted != 1 {
		t.Errorf("%d of %d events asked for a frame, want only the turn's end", h.painted, h.updates)
	}
}

// faulty is a dialog with a bug.
type faulty struct{ inDraw bool }

func (f faulty) Draw(ui.Canvas) {
	if f.inDraw {
		panic("the bug")
	}
}

func (faulty) Handle(ui.Input) bool { panic("the bug") }

func TestAPanicInOneChatTouchesNoOther(t *testing.T) {
	bug := func() { panic("the bug") }
	for name, trip := range map[string]func(*house, *pane){
		"an event":        func(_ *house, p *pane) { p.post(bug) },
		"background work": func(_ *house, p *pane) { p.Conn.Queue(func(context.Context) func() { bug(); return nil }) },
		"its result":      func(_ *house, p *pane) { p.Conn.Queue(func(context.Context) func() { return bug }) },
		"a timer":         func(h *house, p *pane) { p.After(time.Second, bug); h.Advance(time.Second) },
		"a frame":         func(h *house, p *pane) { p.Push(faulty{inDraw: true}); h.Paint() },
		"a key":           func(h *house, p *pane) { p.Push(faulty{}); h.Press("a") },
	} {
		t.Run(name, func(t *testing.T) {
			release := make(chan struct{})
			h := newHouse(t, fake.Reply(fake.Say("Half"), fake.Stall(release), fake.Say(" and whole.")), fake.Say("Second."))
			h.Type("One\n")
			h.see("Half")
			h.Type("/new \nTwo\n")
			h.see("Second.")
			h.Type("my draft")
			broken := h.shell.roster.current

			trip(h, broken)
			h.see("“Two” stopped because of a bug")
			close(release)
			h.see("Half and whole.")
			harness.Contains(t, strings.Join(h.shell.Farewell(), "\n"), "the bug", "live_test.go", "my draft")
			h.Type("/resume " + broken.State.Info.ID + " \n")
			h.see("Second.")
		})
	}
}

func TestTheDashboardDrawsAtEverySizeWithAnyText(t *testing.T) {
	h := newHouse(t)
	long := strings.Repeat("很长的名字\x1b[31m", 40)
	h.Model.Otherwise(fake.Call("bash", fake.Args{"command": "./" + long}))
	for range 12 {
		h.invite(long)
	}
	h.Press("f12")
	h.see("12 waiting")
	for width := 60; width < 150; width += 7 {
		for _, height := range []int{15, 19, 20, 60} {
			h.Resize(width, height)
			h.Press("pgdn", "pgdn")
			h.Want("New session", "Enter Open", "Esc Back")
			h.Press("tab")
			h.Advance(time.Second)
			h.Want("Approval Required", "Decline", "Esc back", "▌ ● 很长")
			h.Press("esc")
		}
	}
}
