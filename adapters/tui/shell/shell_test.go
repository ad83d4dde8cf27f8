package shell

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/uitest"
	"icode/app/hub"
	"icode/app/slash"
	"icode/domain/settings"
	"icode/ports"
)

// stage stands for the core and the terminal. Tests hand the screen its events themselves.
type stage struct {
	*uitest.Screen
	shell    *Shell
	chat     *chat.Chat
	snapshot ports.Snapshot
	commands []ports.Command
	refusal  error // of every command
	exited   bool
}

func (s *stage) Open(context.Context, ports.OpenOptions) (ports.Session, error) { return s, nil }
func (s *stage) Close() error                                                   { return nil }
func (s *stage) Post(callback func())                                           { callback() }
func (s *stage) Update(callback func() bool)                                    { callback() }
func (s *stage) Exit(error)                                                     { s.exited = true }
func (s *stage) Leave()                                                         { s.Exit(nil) }
func (s *stage) Suspend()                                                       {}
func (s *stage) Edit(string, func(string))                                      {}
func (s *stage) SetTitle(string)                                                {}

func (s *stage) Do(_ context.Context, command ports.Command) (ports.Receipt, error) {
	s.commands = append(s.commands, command)
	return ports.Receipt{}, s.refusal
}

func (s *stage) Watch(context.Context) (ports.Snapshot, iter.Seq[ports.Event]) {
	return s.snapshot, slices.Values([]ports.Event{})
}

func (s *stage) State() ports.SessionState {
	return ports.SessionState{Info: s.snapshot.Info, Runtime: s.snapshot.Runtime}
}

func (s *stage) sent() string { return fmt.Sprintf("%+v", s.commands) }

// alone is a hub with no other clients. Watching a real one would never return to the test's one goroutine.
type alone struct{ ports.Hub }

func (alone) WatchLive(context.Context) iter.Seq[ports.LiveChange] {
	return slices.Values([]ports.LiveChange{})
}

// anyFolder is a disk on which every path is a folder.
type anyFolder struct{ ports.Files }

func (anyFolder) Stat(string) (fs.FileInfo, error) { return fs.Stat(fstest.MapFS{}, ".") }

func prepare(t testing.TB, width, height, turns int) *stage {
	s := &stage{Screen: uitest.New(t, width, height)}
	s.snapshot = ports.Snapshot{
		Info: ports.SessionInfo{
			ID: "0123456789abcdef", Title: "Fix the rounding", Dir: "/home/me/shop", Mode: ports.ModeManual,
			Agent: "Code", AgentLabel: "Code Agent", Model: "big", ModelLabel: "Big model",
		},
		Usage: ports.UsageTotals{
			Session:       ports.Usage{Input: 48_200, CacheRead: 40_000, Output: 1_900, Cost: 0.12},
			ContextTokens: 24_000, ContextWindow: 200_000,
		},
		Runtime: ports.Runtime{Skills: []ports.SkillInfo{{Name: "review", Description: "Review a change"}}},
		Todos: []ports.Todo{
			{Content: "Find the cause", Status: ports.TodoCompleted},
			{Content: "Fix it", ActiveForm: "Fixing it", Status: ports.TodoInProgress},
		},
	}
	for turn := 1; turn <= turns; turn++ {
		answer := fmt.Sprintf("Answer %d has **bold** text and `code`.\n\n- one point\n- another", turn)
		reply := &ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: answer}}}
		s.snapshot.Items = append(s.snapshot.Items,
			ports.Item{Seq: 2*turn - 1, Turn: turn, User: &ports.UserMessage{Text: fmt.Sprint("Question ", turn)}},
			ports.Item{Seq: 2 * turn, Turn: turn, Reply: reply})
	}
	sessions := hub.New(s, nil, nil)
	s.shell = New(s.Env, s, Deps{
		Sessions: SessionDeps{Hub: alone{sessions}, Switcher: sessions},
		Notifier: &notify.Notifier{},
		Keys:     func() (ports.Node, error) { return ports.Node{}, nil },
		Chat: chat.Deps{
			Slash: slash.Table{}, Files: anyFolder{}, UserHome: "/home/me",
			Settings: func(string) ports.Settings { return settings.Values{} },
			Branch:   func(context.Context, string) string { return "main" },
		},
	}, Launch{OpenOptions: ports.OpenOptions{Reconfigure: ports.Reconfigure{Dir: "/home/me/shop"}}})
	s.chat = s.shell.roster.current.Chat
	return s
}

func show(t testing.TB, width, height, turns int) *stage {
	s := prepare(t, width, height, turns)
	s.Show(s.shell)
	return s
}

func (s *stage) startTurn(queued ...string) {
	s.chat.Apply(ports.TurnStarted{Turn: 9, At: s.Env.Now()})
	var messages []ports.UserMessage
	for _, text := range queued {
		messages = append(messages, ports.UserMessage{Text: text})
	}
	s.chat.Apply(ports.Queued{Messages: messages})
}

func TestScreens(t *testing.T) {
	for _, size := range [][2]int{{60, 15}, {80, 24}, {200, 50}} {
		s := show(t, size[0], size[1], 3)
		s.startTurn("and update the docs")
		s.Advance(75 * time.Second)
		s.Golden(fmt.Sprintf("working-%dx%d", size[0], size[1]))
	}
	show(t, 80, 24, 0).Golden("welcome")
	s := show(t, 80, 24, 3)
	s.Press("ctrl+g")
	s.Golden("narrow-sidebar")
	s.Press("ctrl+g")
	s.Type("/man \n")
	s.Golden("man")
}

func TestTheFirstFrameTakesTypingBeforeTheSessionOpens(t *testing.T) {
	s := prepare(t, 80, 24, 0)
	s.HoldJobs = true
	s.Show(s.shell)
	s.Type("hello\nnext")
	s.Want("~/shop", "› next")
	s.WantNot("Big model")

	s.Settle()
	s.Want("Big model", "› next")
	if got := s.sent(); !strings.Contains(got, "hello") {
		t.Errorf("sent %s", got)
	}
}

func TestNothingIsDueOnceATurnEnds(t *testing.T) {
	s := show(t, 80, 24, 1)
	s.startTurn()
	s.Advance(3 * time.Second)
	s.Want("Fixing it  3s")
	s.chat.Apply(ports.TurnEnded{Turn: 9, Outcome: ports.TurnOK})
	if s.Advance(time.Second); !s.Idle() {
		t.Error("an idle screen has a timer")
	}
}

func TestTextTooLateForItsTurn(t *testing.T) {
	late := []ports.UserMessage{{Text: "one more thing"}}
	s := show(t, 80, 24, 1)
	s.chat.Apply(ports.TurnEnded{Outcome: ports.TurnInterrupted, Unsent: late})
	s.Want("› one more thing")

	s = show(t, 80, 24, 1)
	s.chat.Apply(ports.TurnEnded{Outcome: ports.TurnOK, Late: late})
	s.Settle()
	s.WantNot("› one more thing")
	if len(s.commands) > 0 {
		t.Errorf("the session has started the next turn itself, yet the chat sent %s", s.sent())
	}
}

func TestEscDoesNotInterruptForTextThatWasJustRead(t *testing.T) {
	s := show(t, 80, 24, 1)
	s.startTurn("queued")
	s.Press("esc")
	if !slices.Equal(s.commands, []ports.Command{ports.Withdraw{}}) {
		t.Errorf("sent %#v", s.commands)
	}
}

func TestWhichSlashTextReachesTheAgent(t *testing.T) {
	for text, reaches := range map[string]bool{
		"/review this": true, "/etc/hosts is wrong": true, "/tmp is full": true, "/main.go": true,
		"/FOLD": false, "/nonsense": false, "/cleer it": false,
	} {
		s := show(t, 80, 24, 1)
		s.Paste(text + " ")
		if s.Press("enter"); strings.Contains(s.sent(), text) != reaches {
			t.Errorf("%q: sent %s", text, s.sent())
		}
	}
}

func TestEveryActionIsExplainedAndHasItsOwnNamesAndKeys(t *testing.T) {
	s := show(t, 100, 40, 1)
	man, _ := s.chat.Actions().Named("man")
	seen := map[string]bool{"/": true}
	for _, a := range s.chat.Actions() {
		words := slices.Clone(a.Keys)
		for _, name := range append(slices.Clone(a.Aliases), a.Name) {
			if name != "" {
				words = append(words, "/"+name)
				man.Run(name)
				s.Want("/"+a.Name, string(a.Help))
				s.Press("esc")
			}
		}
		for _, word := range words {
			if seen[word] {
				t.Errorf("%s is taken twice", word)
			}
			seen[word] = true
		}
	}
}

func TestLabelsAndTurnsAreButtons(t *testing.T) {
	s := show(t, 140, 30, 12)
	s.Click("manual")
	s.Want("● auto")
	s.WantNot("Answer 2 ")
	s.Click(" 2 Question 2")
	s.Want("Answer 2 ")
	s.Click("1 skill")
	s.Want("Review a change")
	s.Press("esc")
	if s.Click("Quit"); !s.exited {
		t.Error("the footer did not quit")
	}
}

func TestQuickModePressesEachCountHoweverLateTheSessionConfirms(t *testing.T) {
	s := show(t, 80, 24, 1)
	confirm := func(mode ports.ApprovalMode) {
		info := s.snapshot.Info
		info.Mode = mode
		s.chat.Apply(info)
	}
	s.Press("shift+tab", "shift+tab")
	for _, mode := range []ports.ApprovalMode{ports.ModeManual, ports.ModeAuto} { // a new title, then the first press
		confirm(mode)
		s.Want("● plan")
	}
	s.Press("shift+tab")
	for _, command := range s.commands[1:] {
		confirm(command.(ports.SetMode).Mode)
		s.Want("● manual")
	}
	if got, want := s.sent(), "[{Mode:auto} {Mode:manual} {Mode:plan} {Mode:manual}]"; got != want {
		t.Errorf("sent %s, want %s", got, want)
	}

	confirm(ports.ModeBypass)
	s.Want("● bypass")
}

func TestARefusedModeIsNotShown(t *testing.T) {
	s := show(t, 80, 24, 1)
	s.refusal = ports.Errorf(ports.CodeSessionClosed, "The session is closed.")
	s.Press("shift+tab")
	if s.Want("● manual"); !slices.Equal(s.Toasts, []string{"The session is closed."}) {
		t.Errorf("toasts: %q", s.Toasts)
	}
}

func TestEverySizeDrawsWithAnyText(t *testing.T) {
	s := show(t, 60, 15, 30)
	s.Theme = &theme.Theme{}
	long := strings.Repeat("很长的名字", 40)
	s.chat.Apply(ports.SessionInfo{
		ID: "1", Title: long, Dir: "/" + long, AgentLabel: long, ModelLabel: long, Mode: ports.ModeBypass,
	})
	s.startTurn(long, long, long, long, long, long)
	s.Paste("1\n2\n3\n4\n5\n6\n7\n8\nlast")
	for width := 60; width < 130; width += 3 {
		for _, height := range []int{15, 19, 20, 33} {
			s.Resize(width, height)
			s.Press("ctrl+g")
			s.Want("icode", "bypass", "last", "Esc takes")
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, messages := range []int{50, 5000} {
		b.Run(fmt.Sprint(messages, " messages"), func(b *testing.B) {
			s := show(b, 200, 50, messages/2)
			for b.Loop() {
				s.Paint()
			}
		})
	}
}
