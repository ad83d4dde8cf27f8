// Package room is the screen of a room: its members, what has been said, and a field to say more.
package room

import (
	"context"
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/question"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// screen is the body of a dialog that fills the terminal.
type screen struct {
	env       ui.Env
	room      ports.OpenRoom
	state     ports.RoomState
	dialog    *widget.Dialog
	log       *log
	draft     *editor.Editor
	questions *question.Queue
	// done is closed when the latest command has been carried out, for the next to wait on.
	done     chan struct{}
	spinning bool
}

// Open shows a room, and closes it when the user leaves.
func Open(env ui.Env, room ports.OpenRoom, settings func() ports.Settings) {
	s := &screen{env: env, room: room, log: newLog(env), done: make(chan struct{})}
	close(s.done)
	s.draft = editor.New(env, editor.Options{MultiLine: true})
	s.questions = question.NewQueue(env, question.Deps{
		Answer:    func(answer ports.Answer) { s.do(func() error { return room.Answer(answer) }, nil) },
		Interrupt: s.control(ports.RoomStops),
		TypeAhead: func(input ui.Input) { s.draft.Handle(input) },
		Settings:  settings,
	})
	s.dialog = &widget.Dialog{Docked: true, Leavable: true, Body: s, Closed: s.closed}
	s.dialog.Open(env)
	s.follow()
}

// follow shows the room as it is, and again whenever it changes.
func (s *screen) follow() {
	if !s.dialog.IsOpen() {
		return
	}
	before := s.state
	s.state = s.room.State()
	s.log.show(s.state)
	s.showQuestions(before.Questions)
	s.frame()
	s.spin()
	changed := s.state.Changed
	s.env.Go(func(ctx context.Context) func() {
		select {
		case <-changed:
			return s.follow
		case <-ctx.Done():
			return nil
		}
	})
}

func (s *screen) showQuestions(before []ports.Question) {
	for _, old := range before {
		if !slices.ContainsFunc(s.state.Questions, func(q ports.Question) bool { return q.ID == old.ID }) {
			s.questions.Apply(ports.QuestionClosed{ID: old.ID})
		}
	}
	for _, open := range s.state.Questions {
		open.Agent = nameOf(s.state.Room, s.state.Speaking)
		s.questions.Apply(ports.QuestionOpened{Question: open})
	}
}

// spin has the screen painted for as long as somebody speaks.
func (s *screen) spin() {
	if s.spinning || s.state.Speaking == "" || !s.dialog.IsOpen() {
		return
	}
	s.spinning = true
	s.env.After(ui.SpinnerStep, func() {
		s.spinning = false
		s.spin()
	})
}

// do carries out commands in the order given, off the UI's goroutine.
func (s *screen) do(command func() error, failed func()) {
	earlier, done := s.done, make(chan struct{})
	s.done = done
	s.env.Go(func(context.Context) func() {
		defer close(done)
		<-earlier
		err := command()
		return func() {
			s.env.Complain(err)
			if err != nil && failed != nil {
				failed()
			}
		}
	})
}

func (s *screen) control(control ports.RoomControl) func() {
	return func() { s.do(func() error { return s.room.Control(control) }, nil) }
}

func (s *screen) closed() {
	s.questions.Clear()
	s.do(func() error {
		s.room.Close()
		return nil
	}, nil)
}

func (s *screen) say() {
	text := strings.TrimSpace(s.draft.Text())
	if text == "" {
		return
	}
	s.draft.Reset()
	s.log.toEnd()
	s.do(func() error { return s.room.Say(text) }, func() { s.draft.Prepend(func() { s.draft.Insert(text) }) })
}

// leave asks first if it would lose a draft.
func (s *screen) leave() {
	if s.draft.Empty() {
		s.dialog.Close()
		return
	}
	widget.Confirm(s.env, widget.Confirmation{
		Title: s.env.T("Leave the room?"), Text: s.env.T("Your message has not been sent."),
		Action: s.env.T("Leave"), Risky: true, Confirmed: s.dialog.Close,
	})
}

// hints are the keys that apply now.
func (s *screen) hints() []widget.Hint {
	hints := []widget.Hint{{Key: "enter", Label: s.env.T("send")}}
	if len(s.state.Questions) > 0 {
		hints = []widget.Hint{{Key: question.AsideKey, Label: s.env.T("answer"), Do: s.questions.BringBack}}
	}
	switch {
	case s.state.Paused != "":
		hints = append(hints,
			widget.Hint{Key: "ctrl+p", Label: s.env.T("continue"), Do: s.control(ports.RoomContinues)})
	case s.state.Speaking != "":
		hints = append(hints, widget.Hint{Key: "ctrl+p", Label: s.env.T("pause"), Do: s.control(ports.RoomPauses)})
	}
	hints = append(hints, widget.Hint{Key: "tab", Label: s.env.T("mention")})
	if s.state.Speaking != "" {
		return append(hints, widget.Hint{Key: "esc", Label: s.env.T("stop"), Do: s.control(ports.RoomStops)})
	}
	return append(hints, widget.Hint{Key: "esc", Label: s.env.T("leave"), Do: s.leave})
}

// Handle implements widget.Control.
func (s *screen) Handle(input ui.Input) bool {
	defer s.frame()
	if card := s.questions.Inline(); card != nil {
		return card.Handle(input)
	}
	switch widget.KeyName(input) {
	case "enter":
		s.say()
	case "tab":
		s.mention()
	case "pgup", "pgdn":
		s.log.text.Handle(input)
	default:
		return s.draft.Handle(input) || s.log.text.Handle(input)
	}
	return true
}

// mention completes the word before the caret to a member's id, or turns a whole one into the next.
func (s *screen) mention() {
	before, _ := s.draft.Before()
	typed := strings.TrimSuffix(before, " ")
	typed = before[strings.LastIndexAny(typed, " \n")+1:]
	var ids []string
	for _, member := range s.state.Members {
		ids = append(ids, "@"+member.ID+" ")
	}
	ids = append(ids, "@everyone ")
	whole := slices.Index(ids, typed)
	begun := slices.IndexFunc(ids, func(id string) bool { return strings.HasPrefix(id, strings.ToLower(typed)) })
	switch {
	case whole >= 0:
		s.draft.Complete(len(typed), ids[(whole+1)%len(ids)])
	case begun >= 0:
		s.draft.Complete(len(typed), ids[begun])
	case strings.HasSuffix(before, " "):
		s.draft.Insert(ids[0])
	}
}

// Focus implements widget.Control.
func (s *screen) Focus(on bool) { s.draft.Focused = on }

// Height implements widget.Block. A docked dialog takes what there is.
func (*screen) Height(int) int { return 0 }
