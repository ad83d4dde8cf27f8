package edit

import (
	"path"
	"regexp"
	"strings"
)

// PatchInCommand returns the patch of a shell command that does nothing but
// apply one, as `apply_patch <<'EOF'` does. Its paths are made to start from dir,
// and from the folder of a leading `cd FOLDER &&`.
func PatchInCommand(command, dir string) (patch string, ok bool) {
	if !strings.Contains(command, beginMark) {
		return "", false
	}
	const (
		folder = `(?:cd[ \t]+([\w./@+-]+|'[^'\n]+'|"[^"$\x60\\\n]+")[ \t]*&&\s*)?`
		here   = `<<[ \t]*['"]?([\w-]+)['"]?[ \t]*\n(.*)\n([\w-]+)`
	)
	call := regexp.MustCompile(`(?s)^` + folder + `apply_?patch[ \t]*(?:` + here + `|'([^']*)')$`)
	match := call.FindStringSubmatch(strings.TrimSpace(strings.ReplaceAll(command, "\r\n", "\n")))
	if match == nil {
		return "", false
	}
	cd, opening, body, closing, quoted := match[1], match[2], match[3], match[4], match[5]
	if opening != closing || (opening != "" && strings.Contains(body, "\n"+opening+"\n")) {
		return "", false // more commands follow
	}
	return rebased(body+quoted, below(dir, strings.Trim(cd, `'"`))), true
}

func rebased(patch, dir string) string {
	lines := strings.Split(patch, "\n")
	for i, line := range lines {
		if mark, name, _ := strings.Cut(line, ":"); strings.HasPrefix(mark, "*** ") && strings.TrimSpace(name) != "" {
			lines[i] = mark + ": " + below(dir, strings.TrimSpace(name))
		}
	}
	return strings.Join(lines, "\n")
}

// below joins a name to a folder, unless it starts from a root, a drive or the home folder.
func below(dir, name string) string {
	rooted := path.IsAbs(name) || strings.HasPrefix(name, `\`) || strings.HasPrefix(name, "~/") ||
		strings.Index(name, ":") == 1
	if dir == "" || rooted {
		return name
	}
	return path.Join(dir, name)
}
