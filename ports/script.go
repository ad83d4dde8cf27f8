package ports

// ShellParser reads command lines without running them.
type ShellParser interface {
	// Parse fails for a line that is malformed, too long or too deeply nested.
	Parse(dialect Dialect, line string) (Script, error)
}

// Dialect is a shell language that can be parsed.
type Dialect int

// The dialects.
const (
	DialectBash Dialect = iota // also stands for zsh
	DialectSh                  // may be bash or a strict POSIX shell
	// Of these two, only plain words and the operators between commands can be parsed.
	DialectCmd
	DialectPowerShell
)

// Script is all that a command line may do, however its parts are joined or nested.
type Script struct {
	Commands  []SimpleCommand // in the order written
	Variables []string        // the names of those that it expands
	// Subshells is set by parentheses and by command or process substitution.
	Subshells bool
	// Opaque names a construct that may do more than Commands show, if there is one.
	Opaque string
}

// SimpleCommand is one program with its arguments. One with no words only
// assigns or redirects.
type SimpleCommand struct {
	Assignments []Assignment
	Words       []Word
	Redirects   []Redirect
	// Gates says that all later commands run in its shell, and only if it succeeds.
	Gates bool
	// Repeats says that it stands in a loop.
	Repeats bool
	// Piped says, for cmd and PowerShell, that it reads what the command before it gives.
	Piped bool
}

// Assignment sets a variable.
type Assignment struct {
	Name  string
	Value Word
}

// Word is an argument, with its quotes removed.
type Word struct {
	Text string
	Home bool // the user's home folder goes before Text
	Glob bool // each * and ? in Text is a wildcard
	// Unknown marks a word that may become any number of any words when it runs.
	// Text then keeps the expansions as written.
	Unknown bool
}

// Redirect connects a stream. One between streams, or from inline text, neither reads nor writes.
type Redirect struct {
	Reads, Writes bool
	File          Word
}
