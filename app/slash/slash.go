// Package slash is the one table of the slash commands that the chat, icode run
// and editors share. A command gives a text, or a turn for its front end to run.
package slash

import (
	"context"
	"slices"

	"icode/app/attempts"
	"icode/app/bot"
	"icode/app/room"
	"icode/domain/commands"
	"icode/ports"
)

// Profiles lists what a session can be switched to.
type Profiles interface {
	Agents() []ports.AgentListing
	Models() []ports.ModelListing
	Personas() ports.Personas
}

// Table implements ports.Slash.
type Table struct {
	Archive  ports.SessionArchive
	Exporter ports.SessionExporter
	Changes  ports.ChangeReader
	// Profiles reads those of a directory afresh.
	Profiles func(dir string) Profiles
	Trust    func(dir string) Trust
	Bots     *bot.Bots
	Rooms    *room.Rooms
	Attempts attempts.Runner
	Memory   Memory
	Timeline Trajectories
	// Git runs a git command that only reads, and reports whether it succeeded.
	Git func(dir string, args ...string) (output string, ok bool)
}

// handler carries a command out.
type handler func(context.Context, call) (ports.SlashResult, error)

// command is an entry of the table.
type command struct {
	ports.SlashCommand
	run handler
	// elsewhere says what to use outside the chat, for a command that is only the chat's.
	elsewhere string
}

// call is a command at work.
type call struct {
	Table
	ports.SlashCall
	session ports.Session
	// before is the session as the command found it.
	before ports.SessionState
}

// List implements ports.Slash.
func (Table) List() (list []ports.SlashCommand) {
	for _, command := range table() {
		list = append(list, command.SlashCommand)
	}
	return list
}

// Find implements ports.Slash. Words after a command that takes none make it a
// message, as in "/usage of this API is wrong".
func (Table) Find(message string) (ports.SlashCall, bool) {
	name, argument, slash := commands.Split(message)
	if !slash {
		return ports.SlashCall{}, false
	}
	command, found := named(name)
	call := ports.SlashCall{Name: name, Argument: argument, Prompts: command.Prompts}
	return call, found && (argument == "" || command.Usage != "")
}

func named(name string) (command, bool) {
	for _, command := range table() {
		if command.Name == name || slices.Contains(command.Aliases, name) {
			return command, true
		}
	}
	return command{}, false
}

// Run implements ports.Slash.
func (t Table) Run(ctx context.Context, session ports.Session, typed ports.SlashCall) (ports.SlashResult, error) {
	command, found := named(typed.Name)
	if slices.Contains(command.Cedes, typed.Name) {
		_, _ = session.Do(ctx, ports.RefreshRuntime{}) // for a file newer than the last message; fails only if closed
	}
	state := session.State()
	switch {
	case !found:
		return fail(ports.CodeInvalidInput, "There is no command /%.40s.", typed.Name)
	case state.Info.ID == "":
		return fail(ports.CodeSessionClosed, "The session is closed. Open it again to go on.")
	case commands.Keeps(state.Runtime, command.Cedes, typed.Name):
		return prompt("/"+typed.Name+" "+typed.Argument, ""), nil
	case command.ChatOnly && !typed.InPerson:
		return fail(ports.CodeInvalidInput,
			"/%s works only when you type it in the chat. %s", typed.Name, command.elsewhere)
	case command.NeedsIdle && state.Running:
		return ports.SlashResult{}, errRunning()
	}
	return command.run(ctx, call{Table: t, SlashCall: typed, session: session, before: state})
}

// stored guards a command that would come to nothing in a new session that closes at once.
func stored(run handler) handler {
	return func(ctx context.Context, c call) (ports.SlashResult, error) {
		if c.OneShot && !c.before.Info.Resumed {
			return fail(ports.CodeInvalidInput, "/%s needs an earlier session. Name one with -s, or take the latest with -c.", c.Name)
		}
		return run(ctx, c)
	}
}

func errRunning() error {
	return ports.Errorf(ports.CodeTurnRunning, "A turn is running. Wait for it to end, or interrupt it.")
}

func fail(code ports.Code, format string, args ...any) (ports.SlashResult, error) {
	return ports.SlashResult{}, ports.Errorf(code, format, args...)
}
