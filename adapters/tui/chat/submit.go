package chat

import (
	"context"
	"slices"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/domain/commands"
	"icode/ports"
)

// sender takes finished drafts to a command, or to the session.
type sender struct {
	env        ui.Env
	state      *State
	conn       *Connection
	transcript *transcript.View
	composer   *composer.Composer
	commands   *commandList
	workdir    *Workdir
}

// submit takes a finished draft, or reports false to leave it in the composer.
func (s *sender) submit(draft composer.Submission) bool {
	name, argument, slash := commands.Split(draft.Text)
	if slash && !draft.Shell && strings.HasPrefix(draft.Text, "/") && commands.IsName(name) {
		if a, found := s.commands.builtin(name); found {
			return s.runBuiltin(a, name, argument, draft)
		}
		if !commands.Defined(s.state.runtime, name) && s.state.IsOpen() &&
			(argument == "" || ports.Nearest(name, s.commands.actions.Names()) != "") {
			s.sendIfSaved(name, draft)
			return true
		}
	}
	s.send(draft)
	return true
}

// runBuiltin first asks the session before it opens a screen under a name that can be ceded:
// the user's file may be newer than the last message. The shared table asks for itself.
func (s *sender) runBuiltin(a action.Action, name, argument string, draft composer.Submission) bool {
	if !slices.Contains(a.Cedes, name) || a.Shared || argument != "" || a.WhyNot() != "" {
		return a.Try(s.env, argument)
	}
	s.conn.Queue(func(ctx context.Context) func() {
		_, err := s.conn.do(ctx, ports.RefreshRuntime{})
		if err == nil && commands.Defined(s.conn.Session().State().Runtime, name) {
			return func() { s.send(draft) }
		}
		return func() { a.Run(argument) }
	})
	return true
}

// sendIfSaved asks the session before it refuses a command, whose file may be newer than the last message.
func (s *sender) sendIfSaved(name string, draft composer.Submission) {
	s.conn.Queue(func(ctx context.Context) func() {
		if _, err := s.conn.do(ctx, ports.RefreshRuntime{}); err == nil {
			if _, found := commands.Find(s.conn.Session().State().Runtime.Commands, name); found {
				return func() { s.send(draft) }
			}
		}
		return func() {
			s.composer.Restore(draft)
			s.commands.actions.SayUnknown(s.env, name)
		}
	})
}

// send hands a draft to the session, and back to the composer if that refuses it.
func (s *sender) send(draft composer.Submission) {
	s.transcript.Follow()
	var command ports.Command = ports.Send{Text: draft.Text, Images: draft.Images}
	if draft.Shell {
		command = ports.RunShell{Command: draft.Text}
	}
	s.conn.Queue(func(ctx context.Context) func() {
		_, err := s.conn.do(ctx, command)
		if err == nil {
			return nil
		}
		return func() {
			s.composer.Restore(draft)
			if ports.AsError(err).Code != ports.CodeWorkingDirMissing {
				s.env.Complain(err)
				return
			}
			s.env.Toast(ui.Bad, s.env.T("The working directory no longer exists: %s", s.state.Dir()))
			s.workdir.Ask(s.workdir.moveTo)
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
