package ports

import "context"

// Slash is the one table of the slash commands that every front end has.
type Slash interface {
	List() []SlashCommand
	// Find reports false for a message that is no command of the table. Such a
	// one goes to the session, which knows the skills and the prompt commands.
	Find(message string) (SlashCall, bool)
	Run(ctx context.Context, session Session, call SlashCall) (SlashResult, error)
}

// SlashCommand describes a command. Its texts are in English.
type SlashCommand struct {
	Name    string
	Aliases []string
	// Usage is the form of its argument, such as "[title]", and Hint says the same
	// in words. Both are empty if it takes none.
	Usage, Hint string
	// Help is one line, and More goes on from it.
	Help, More string
	// NeedsIdle is set if it is refused during a turn.
	NeedsIdle bool
	// Cedes lists those of its names that a user's own command or skill keeps.
	Cedes []string
	// Prompts is set if its argument goes to the model.
	Prompts bool
	// ChatOnly is set if it bears on the agent's rights, and so needs a call that is InPerson.
	ChatOnly bool
}

// SlashCall is a command as it was typed.
type SlashCall struct {
	Name, Argument string
	// OneShot says that the session closes right after it, so only what is stored lasts.
	OneShot bool
	// Prompts is the command's, as Find reports it.
	Prompts bool
	// InPerson says that a person typed it at the terminal. No text from a script, a
	// pipe or an editor is known to be that: a model may have written it.
	InPerson bool
	// Confirms is the Digest of the TrustReview that the person has agreed to.
	Confirms string
}

// SlashResult is what a command came to: a turn to run, an answer to wait for, or else a text.
type SlashResult struct {
	Turn  Command
	Aside Aside
	// Text is Markdown, for the user and never for the model.
	Text string
	// View has what Text says as values, for a front end that can do better with them.
	View SlashView
}

// SlashView has at most one field set.
type SlashView struct {
	// Switched is the session after a switch of its title, mode, model, effort or agent.
	Switched    *SessionInfo
	Goals       *GoalsView
	Check       *Check // the standing one
	Rebuilt     bool
	Preview     *PromptPreview
	Fork        *SessionRecord
	Exported    string // the file's path
	Rollback    *RollbackReport
	JobStopped  bool
	Context     *ContextUse
	Timeline    *Timeline
	Permissions *Permissions
	Trust       *TrustReview // for the person to agree to
	Worktree    *Worktree    // the session's
	Applied     *ApplyReport
	Try         Try
	AddedDir    string
	Memory      *MemoryListing
	Remembered  *MemoryResult
	// StartWith is the persona, or NoPersona, with which the chat is to start a new session.
	StartWith string
	// Resume is a session for the chat to go to, and Room a room for it to show and then close.
	Resume string
	Room   OpenRoom
}
