package ignore

import (
	"cmp"
	"path/filepath"
	"strings"

	"icode/ports"
)

// maxIncludeDepth stops configuration files that include each other.
const maxIncludeDepth = 4

// Git finds the ignore files that git keeps outside the working tree.
type Git struct {
	Home   string
	Getenv func(string) string
}

// excludeFiles returns the user's ignore file and then the repository's own, for
// the working tree at root.
func (g *Git) excludeFiles(root string) []string {
	xdg := filepath.Join(cmp.Or(g.Getenv("XDG_CONFIG_HOME"), filepath.Join(g.Home, ".config")), "git")
	var configs []string
	if g.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		configs = append(configs, cmp.Or(g.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := g.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		configs = append(configs, global)
	} else {
		configs = append(configs, filepath.Join(xdg, "config"), filepath.Join(g.Home, ".gitconfig"))
	}
	_, common := ports.GitFolders(root, func(path string) string { return strings.Join(readLines(path), "\n") })
	excludes := filepath.Join(xdg, "ignore")
	for _, config := range append(configs, filepath.Join(common, "config")) {
		excludes = g.excludesFile(config, excludes, 0)
	}
	return []string{g.resolve(root, excludes), filepath.Join(common, "info", "exclude")}
}

// excludesFile returns the value of core.excludesFile after reading a
// configuration file, given its value before.
func (g *Git) excludesFile(config, value string, depth int) string {
	var section string
	for _, line := range readLines(config) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			section, line, _ = strings.Cut(header, "]")
		}
		key, text, _ := strings.Cut(line, "=")
		switch strings.ToLower(section + "." + strings.TrimSpace(key)) {
		case "core.excludesfile":
			value = unquote(text)
		case "include.path":
			if depth < maxIncludeDepth {
				value = g.excludesFile(g.resolve(filepath.Dir(config), unquote(text)), value, depth+1)
			}
		}
	}
	return value
}

// unquote reads a configuration value, without its quotes and comment.
func unquote(text string) string {
	var value strings.Builder
	var quoted, escaped bool
	for _, c := range text {
		switch {
		case escaped:
			escaped = false
			value.WriteRune(c)
		case c == '\\':
			escaped = true
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '#' || c == ';'):
			return strings.TrimSpace(value.String())
		default:
			value.WriteRune(c)
		}
	}
	return strings.TrimSpace(value.String())
}

func (g *Git) resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(g.Home, rest)
	}
	return join(dir, path)
}

func join(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
