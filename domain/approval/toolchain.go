package approval

import (
	"context"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

// maxSettingsBytes is the size of the largest file of settings that is searched.
const maxSettingsBytes = 1 << 20

// shadowed reports whether the PATH may find a program's name among the project's own files.
func (l *location) shadowed(name string) bool {
	for _, folder := range l.Path {
		if filepath.IsAbs(folder) && (!l.inRepository || !ports.Within(l.project, filepath.Clean(folder))) {
			continue
		}
		if !strings.Contains(name, "/") && l.holdsProgram(folder, name) {
			return true
		}
	}
	return false
}

// holdsProgram also tries the extensions that Windows adds to a program's name.
func (l *location) holdsProgram(folder, name string) bool {
	extensions := []string{""}
	if ports.OnWindows || l.windows != "" {
		extensions = strings.Split(" .com .exe .bat .cmd .ps1 .vbs .vbe .js .jse .wsf .wsh .msc .py", " ")
	}
	return slices.ContainsFunc(extensions, func(extension string) bool {
		return slices.ContainsFunc(l.spellings(filepath.Join(folder, name+extension)), l.isFile)
	})
}

func (p Policy) isFile(path string) bool {
	info, err := p.Disk.Stat(path)
	return err == nil && !info.IsDir()
}

// redirected reports whether a file of the project can make a language's tool, even when it is
// only asked for its version, run something else.
func (l *location) redirected(name string) bool {
	if !isInterpreter(name) && !isOneOf(name, "npm pip pip3 cargo rustc go gofmt cmake") {
		return false
	}
	// Version managers take a path in place of a version.
	files := ".tool-versions .python-version .ruby-version .node-version .java-version .go-version " +
		"rust-toolchain rust-toolchain.toml"
	risk := `(?m)^[^#\n]*(path|[/\\])`
	if l.anyAbove(files, risk) {
		return true
	}
	// npm may load a script, write its log anywhere, or send a variable to a registry.
	return name == "npm" && l.anyAbove(".npmrc", `(?i)\$\{|script|logs-dir|cache|config|prefix`)
}

// anyAbove searches some files in each folder from the shell's up to the user's home.
func (l *location) anyAbove(files, pattern string) bool {
	for _, dir := range l.dirs {
		for dir = l.resolve(dir); dir != l.userHome && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			for name := range strings.FieldsSeq(files) {
				if l.mayMatch(filepath.Join(dir, name), pattern) {
					return true
				}
			}
		}
	}
	return false
}

// mayMatch reports whether a file matches a regular expression, or is there and cannot be searched.
func (p Policy) mayMatch(path, pattern string) bool {
	file, err := p.Disk.Open(context.Background(), path)
	if err != nil {
		return p.exists(path)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxSettingsBytes))
	return err != nil || len(content) == maxSettingsBytes || regexp.MustCompile(pattern).Match(content)
}
