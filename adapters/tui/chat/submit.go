package chat

import (
	"context"
	"slices"
	"strings"
	"time"

	"icode/adapters/tui/composer"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/commands"
	"icode/ports"
)

// secondPress is how long a first Ctrl+C waits for the one that leaves.
const secondPress = 2 * time.Second

// submit takes a finished draft, or reports false to leave it in the composer.
func (s *Screen) submit(draft composer.Submission) bool {
	name, argument, slash := commands.Split(draft.Text)
	if slash && !draft.Shell && strings.HasPrefix(draft.Text, "/") && commands.IsName(name) {
		if a, found := s.actions.Named(name); found {
			return a.Try(s.env, argument)
		}
		isSkill := slices.ContainsFunc(s.state.runtime.Skills, func(skill ports.SkillInfo) bool {
			return strings.EqualFold(skill.Name, name)
		})
		_, isSaved := commands.Find(s.state.runtime.Commands, name)
		if !isSkill && !isSaved && s.state.isOpen() &&
			(argument == "" || ports.Nearest(name, s.actions.Names()) != "") {
			s.sendIfSaved(name, draft)
			return true
		}
	}
	s.send(draft)
	return true
}

// sendIfSaved asks the session before it refuses a command, whose file may be newer than the last message.
func (s *Screen) sendIfSaved(name string, draft composer.Submission) {
	s.link.queue(func(ctx context.Context) func() {
		if _, err := s.link.do(ctx, ports.RefreshRuntime{}); err == nil {
			if _, found := commands.Find(s.link.session.State().Runtime.Commands, name); found {
				return func() { s.send(draft) }
			}
		}
		return func() {
			s.composer.Restore(draft)
			s.noSuchCommand(name)
		}
	})
}

// send hands a draft to the session, and back to the composer if that refuses it.
func (s *Screen) send(draft composer.Submission) {
	s.transcript.Follow()
	var command ports.Command = ports.Send{Text: draft.Text, Images: draft.Images}
	if draft.Shell {
		command = ports.RunShell{Command: draft.Text}
	}
	s.link.queue(func(ctx context.Context) func() {
		_, err := s.link.do(ctx, command)
		if err == nil {
			return nil
		}
		return func() {
			s.composer.Restore(draft)
			if ports.AsError(err).Code != ports.CodeWorkingDirMissing {
				s.complain(err)
				return
			}
			s.env.Toast(ui.Bad, s.env.T("The working directory no longer exists: %s", s.dir()))
			s.askForDir(s.moveTo)
		}
	})
}

func merge(messages []ports.UserMessage) (draft composer.Submission) {
	var texts []string
	for _, message := range messages {
		texts, draft.Images = append(texts, message.Text), append(draft.Images, message.Images...)
	}
	draft.Text = strings.Join(texts, "\n\n")
	return draft
}

// escape takes queued text back, or else interrupts, or else offers to leave.
func (s *Screen) escape() {
	if !s.state.running && s.link.idle() {
		if s.composer.Text() == "" {
			widget.Confirm(s.env, widget.Confirmation{
				Title: s.env.T("Leave icode?"), Text: s.env.T("The conversation is saved."), Action: s.env.T("Leave"), Risky: true, Confirmed: s.quit,
			})
		}
		return
	}
	// Text that the agent read just as Esc was pressed is no reason to interrupt it.
	sawQueue := len(s.state.queue) > 0
	s.link.queue(func(ctx context.Context) func() {
		receipt, err := s.link.do(ctx, ports.Withdraw{})
		if len(receipt.Withdrawn) > 0 {
			return func() { s.composer.Restore(merge(receipt.Withdrawn)) }
		}
		if err == nil && !sawQueue {
			_, err = s.link.do(ctx, ports.Cancel{})
		}
		return func() { s.complain(err) }
	})
}

func (s *Screen) interrupt() { s.do(ports.Cancel{}) }

func (s *Screen) quit() { s.terminal.Leave() }

// breakOff is Ctrl+C: it drops the draft, or else interrupts, or else leaves at a second press.
func (s *Screen) breakOff() {
	switch {
	case s.composer.Text() != "" || s.composer.Active():
		s.composer.SetText("")
	case s.state.running:
		s.interrupt()
	case s.leaving:
		s.quit()
	default:
		s.leaving = true
		s.env.After(secondPress, func() { s.leaving = false })
		s.env.Toast(ui.Info, s.env.T("Press Ctrl+C again to leave."))
	}
}
