package workflow

import (
	"strings"
	"unicode"
)

// The places that a workflow comes from, the strongest first.
const (
	Project = "project"
	Global  = "global"
	Builtin = "builtin"
)

// The forms of a workflow.
const (
	File    = "file"
	Package = "package"
)

// Ignored reports whether a name in a folder of workflows is no workflow's.
func Ignored(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// Reserved reports whether a name in the user's own folder is one that iCode keeps for itself.
func Reserved(name string) bool { return strings.EqualFold(name, "sdk") }

// Imports lists the names of the modules that a source may import from its own folder: the words of
// its import statements, and those that start with an underscore, as helpers do. It errs towards too many.
func Imports(source string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(source)) {
		line, _, _ = strings.Cut(line, "# ")
		importing := false
		for _, word := range strings.FieldsFunc(line, outsideName) {
			if importing || strings.HasPrefix(word, "_") {
				names[word] = true
			}
			importing = importing || word == "import" || word == "import_module" || word == "__import__" ||
				word == "from" && strings.Contains(line, "import")
		}
	}
	return names
}

func outsideName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
