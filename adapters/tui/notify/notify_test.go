package notify

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/uitest"
	"icode/ports"
)

// room is a terminal, a desktop and settings that are on unless they are listed.
type room struct {
	ports.Settings
	*Notifier
	screen  *uitest.Screen
	off     []ports.BoolKey
	focused bool
	broken  error
	got     []string
}

func (r *room) Bool(key ports.BoolKey) bool { return !slices.Contains(r.off, key) }
func (r *room) Focused() bool               { return r.focused }
func (r *room) Emit(sequence string)        { r.got = append(r.got, sequence) }
func (r *room) Popup(_, body string) error  { return r.deliver(body) }
func (r *room) Sound() error                { return r.deliver("sound") }

func (r *room) deliver(what string) error {
	if r.broken == nil {
		r.got = append(r.got, what)
	}
	return r.broken
}

func newRoom(t *testing.T, off ...ports.BoolKey) *room {
	r := &room{screen: uitest.New(t, 80, 24), off: off}
	r.screen.ShowLines(nil)
	r.Notifier = &Notifier{Env: r.screen.Env, Terminal: r, Desktop: r, Getenv: variables("")}
	return r
}

func (r *room) after(subject string, events ...ports.Event) string {
	for _, event := range events {
		r.Apply(event, r, subject)
	}
	r.screen.Settle()
	return strings.Join(r.got, ", ")
}

func variables(list string) func(string) string {
	return func(name string) string {
		_, rest, _ := strings.Cut(" "+list, " "+name+"=")
		value, _, _ := strings.Cut(rest, " ")
		return value
	}
}

func approval(review ports.Review) ports.Event {
	return ports.QuestionOpened{Question: ports.Question{ID: "a", Approval: &ports.Approval{Review: review}}}
}

func TestEachSwitchSilencesItsOwnPart(t *testing.T) {
	events := []ports.Event{
		approval(""), ports.QuestionOpened{Question: ports.Question{ID: "f", Form: &ports.Form{}}},
		ports.TurnEnded{Outcome: ports.TurnOK}, ports.TurnEnded{Outcome: ports.TurnFailed},
	}
	const all = "Approval required, sound, Agent needs input, sound, Agent finished, sound, Agent error, sound"
	for off, want := range map[ports.BoolKey]string{
		"":                     all,
		ports.Notifications:    "",
		ports.NotifyByDesktop:  "sound, sound, sound, sound",
		ports.NotifyBySound:    strings.ReplaceAll(all, ", sound", ""),
		ports.NotifyOfApproval: strings.Replace(all, "Approval required, sound, ", "", 1),
		ports.NotifyOfQuestion: strings.Replace(all, "Agent needs input, sound, ", "", 1),
		ports.NotifyOfFinish:   strings.Replace(all, "Agent finished, sound, ", "", 1),
		ports.NotifyOfError:    strings.Replace(all, ", Agent error, sound", "", 1),
	} {
		if got := newRoom(t, off).after("shop", events...); got != want {
			t.Errorf("without %s: got %q, want %q", off, got, want)
		}
	}
}

func TestNothingIsSentUntilThePersonIsNeededAndThenOnce(t *testing.T) {
	r := newRoom(t, ports.NotifyBySound)
	if got := r.after("shop", approval(ports.ReviewPending), approval(ports.ReviewPassed), ports.TurnEnded{Outcome: ports.TurnInterrupted},
		ports.TurnEnded{Outcome: ports.TurnOK, Late: []ports.UserMessage{{Text: "more"}}}); got != "" {
		t.Errorf("sent %q", got)
	}
	if got := r.after("shop", approval(ports.ReviewFlagged), approval(ports.ReviewFlagged)); got != "Approval required" {
		t.Errorf("sent %q", got)
	}
}

func TestTheTestHeedsOnlyTheMeansOfDelivery(t *testing.T) {
	r := newRoom(t, ports.Notifications, ports.NotifyBySound)
	r.focused = true
	var said string
	r.Test(r, func(_ ui.Tone, text string) { said = text })
	if got := r.after(""); got != "This is a test notification." {
		t.Errorf("sent %q", got)
	}
	r.off = append(r.off, ports.NotifyByDesktop)
	if r.Test(r, func(_ ui.Tone, text string) { said = text }); !strings.HasPrefix(said, "Turn on") {
		t.Errorf("said %q", said)
	}
}

func TestTheTerminalStandsInForTheDesktopAndGetsOnlyWords(t *testing.T) {
	const title = "icode · 修复 id b"
	for environment, want := range map[string]string{
		"TERM=xterm-256color": "\x1b]9;" + title + ": Agent finished\x1b\\\a",
		"TERM=xterm-kitty":    "\x1b]99;;" + title + ": Agent finished\x1b\\\a",
		"TERM=foot":           "\x1b]777;notify;" + title + ";Agent finished\x1b\\\a",
		"TMUX=1":              "\x1bPtmux;\x1b\x1b]9;" + title + ": Agent finished\x1b\x1b\\\x1b\\\a",
	} {
		r := newRoom(t)
		r.broken, r.Getenv = errors.New("no service"), variables(environment)
		if got := r.after("修复\a;\n$(id) <b>\x1b\\", ports.TurnEnded{Outcome: ports.TurnOK}); got != want {
			t.Errorf("%s: got %q, want %q", environment, got, want)
		}
	}
}

func TestTheDesktopOfARemoteMachineIsNotUsed(t *testing.T) {
	if FindDesktop(variables("DISPLAY=:0")) == nil || FindDesktop(variables("DISPLAY=:0 SSH_TTY=/dev/pts/1")) != nil {
		t.Error("the wrong desktop was chosen")
	}
}
