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

// Imports lists the names of the modules that a source may import from its own folder: those of its
// import statements and calls, and every word that starts with an underscore, as a helper's name does.
func Imports(source string) map[string]bool {
	names := map[string]bool{}
	previous := ""
	for word := range strings.FieldsFuncSeq(source, outsideName) {
		if strings.HasPrefix(word, "_") || previous == "import_module" || previous == "__import__" {
			names[word] = true
		}
		previous = word
	}
	source = strings.NewReplacer("\uFEFF", "", "\\\r\n", " ", "\\\n", " ").Replace(source)
	endsStatement := func(r rune) bool { return strings.ContainsRune("\r\n;:", r) }
	for statement := range strings.FieldsFuncSeq(source, endsStatement) {
		statement, _, _ = strings.Cut(statement, "#")
		for _, module := range imported(strings.Fields(strings.ReplaceAll(statement, ",", " , "))) {
			top, _, _ := strings.Cut(module, ".")
			names[top] = true
		}
	}
	return names
}

func imported(words []string) (modules []string) {
	switch {
	case len(words) > 2 && words[0] == "from" && strings.HasPrefix(words[2], "import"):
		return words[1:2]
	case len(words) > 1 && words[0] == "import":
		for i, word := range words[1:] {
			if i == 0 || words[i] == "," {
				modules = append(modules, word)
			}
		}
	}
	return modules
}

func outsideName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
