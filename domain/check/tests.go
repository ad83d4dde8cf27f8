package check

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// Touched picks the test files out of the agent's changes, whose paths start at
// the working directory. A new test is no cause for doubt, and is left out.
func Touched(command string, changes []ports.Difference) (changed, deleted []string) {
	words := strings.FieldsFunc(command, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`;&|()"'`, r)
	})
	for _, change := range changes {
		switch {
		case !IsTest(change.Path) && !isScriptOf(words, change.Path) && !definesCheck(words, change.Path):
		case change.Operation == ports.OpModify:
			changed = append(changed, change.Path)
		case change.Operation == ports.OpDelete:
			deleted = append(deleted, change.Path)
		}
	}
	return changed, deleted
}

// IsTest reports whether a slash path is, by the habits of the common languages,
// a test, its data or its runner's configuration.
func IsTest(file string) bool {
	dir, name := path.Split(file)
	folders := strings.Split(strings.ToLower(dir), "/")
	if slices.Contains(folders, "__pycache__") {
		return false
	}
	return isTestName(name) || slices.ContainsFunc(folders, isTestFolder)
}

func isTestFolder(name string) bool {
	switch strings.Trim(name, "_") {
	case "test", "tests", "spec", "testdata", "e2e", "snapshots":
		return true
	}
	return strings.HasSuffix(name, ".tests") || strings.HasSuffix(name, "_tests")
}

func isTestName(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	endsIn := func(suffix string) bool { return strings.HasSuffix(stem, suffix) }
	if slices.ContainsFunc([]string{"Test", "Tests", "_spec", ".spec"}, endsIn) {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return strings.ContainsRune("._-", r) })
	if len(words) == 0 {
		return false
	}
	first, last := words[0], words[len(words)-1]
	return slices.Contains([]string{"test", "tests", "conftest", "pytest", "jest", "vitest", "phpunit"}, first) ||
		last == "test" || last == "tests" || last == "unittest"
}

// definesCheck reports whether a file says what a command's task runner does, or may set the command itself.
func definesCheck(words []string, file string) bool {
	var runners []string
	switch strings.ToLower(path.Base(file)) {
	case "makefile", "gnumakefile":
		runners = []string{"make", "gmake"}
	case "justfile", ".justfile":
		runners = []string{"just"}
	case "package.json":
		runners = []string{"npm", "pnpm", "yarn", "bun"}
	case "taskfile.yml", "taskfile.yaml":
		runners = []string{"task"}
	case "rakefile":
		runners = []string{"rake"}
	case "tox.ini", "noxfile.py":
		runners = []string{"tox", "nox"}
	case "settings.yaml":
		return path.Base(path.Dir(file)) == ".chrys"
	}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(runners, word) })
}

// isScriptOf reports whether a command names a file that looks like the check
// itself, and not like the thing that it checks.
func isScriptOf(words []string, file string) bool {
	if !slices.ContainsFunc(words, func(word string) bool { return path.Clean(word) == file }) {
		return false
	}
	name := strings.ToLower(path.Base(file))
	holds := func(part string) bool { return strings.Contains(name, part) }
	return slices.Contains([]string{"", ".sh", ".ps1", ".bat", ".cmd"}, path.Ext(name)) ||
		slices.ContainsFunc([]string{"check", "verify", "test"}, holds)
}
