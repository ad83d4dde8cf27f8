package composer

import (
	"context"

	"icode/ports"
)

// Deps is what a composer needs from the screen around it. Only Submit is
// required; without another, its feature is absent. Functions run on the UI's
// goroutine unless they take a context.
type Deps struct {
	// Submit reports whether it took the submission. If not, the draft stays.
	// Slash commands come through it as text.
	Submit func(Submission) bool

	Commands       func() []Command
	Skills         func() []Item
	Agents, Models Picker

	// Files completes @ and loads images. It needs Dir, the working directory.
	Files ports.Mentions
	Dir   func() string
	// Resources are offered among the files, by what follows the @.
	Resources func() []Item
	// Vision reports whether the model takes images. If not, their paths stay text.
	Vision func() bool

	History ports.PromptHistory
	// EditOutside lets the user change text in their own editor, and calls done if that ends well.
	EditOutside func(text string, done func(edited string))
}

// Submission is a finished draft, with its chips expanded.
type Submission struct {
	Text   string
	Images []ports.Image
	Shell  bool // Text is a command for the shell
}

// Item is something to choose. Its texts are already translated.
type Item struct {
	Name, Detail string
	// ID is for a Picker whose names are not what it selects by.
	ID string
	// Saved marks a prompt command among the skills.
	Saved bool
}

// Command is a slash command. Its names have no slash.
type Command struct {
	Name     string
	Aliases  []string
	Help     string
	Disabled string // why it cannot run now, if so
	// Arguments, if set, are offered once the command is chosen.
	Arguments func() []Item
}

// Picker is a list that opens on one character in an empty composer.
type Picker struct {
	List func(context.Context) ([]Item, error)
	// More, if set, gives the work that fetches further items. The list does not wait for it.
	More func() func(context.Context) []Item
	Pick func(Item)
}
