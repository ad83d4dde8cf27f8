package ports

// Repositories looks at what git would obey in a folder, and runs none of it.
type Repositories interface {
	// Risks lists the ways in which a git command that only reads could start a program there.
	// Tracked, unless it is nil, is told the path of each file that git tracks.
	Risks(dir string, tracked func(path string)) []GitRisk
	// History tells each the path of every file that any commit has held, some more than once.
	History(dir string, each func(path string)) error
	// IsFile reports whether an object's hash may be that of a file's content.
	IsFile(dir, object string) bool
}

// GitRisk is something in a repository that is not known to be harmless.
type GitRisk struct {
	Reason string
	// Name identifies it, together with its value, for a remembered rule. It is empty if no rule may allow it.
	Name string
}
