package ports

import (
	"path"
	"strings"
)

// WindowsPath gives one spelling for the many that Windows and its shells have for a path,
// written in dir. Temp is the folder that Git Bash calls /tmp. It needs no Windows to run.
func WindowsPath(dir, temp, written string) string {
	spelled := withoutDevice(strings.ReplaceAll(fromGitBash(temp, written), "/", `\`))
	volume, rest := splitVolume(spelled)
	dirVolume, dirRest := splitVolume(dir)
	switch rooted := strings.HasPrefix(rest, `\`); {
	case volume == "" && rooted:
		volume = dirVolume
	case volume == "" || rooted:
	case strings.EqualFold(volume, dirVolume) && len(volume) == 2: // C:name
		rest = strings.TrimSuffix(dirRest, `\`) + `\` + rest
	default:
		rest = `\` + rest
	}
	names := strings.Split(rest, `\`)
	for i, name := range names {
		names[i] = withoutIgnoredEnding(name)
	}
	return volume + strings.Join(names, `\`)
}

// fromGitBash reads /c/dir, the same as Cygwin and WSL print it, and /tmp.
func fromGitBash(temp, written string) string {
	if written == "/tmp" || strings.HasPrefix(written, "/tmp/") {
		return temp + written[len("/tmp"):]
	}
	for _, mount := range []string{"/", "/cygdrive/", "/mnt/", "/proc/cygdrive/"} {
		below, found := strings.CutPrefix(written, mount)
		if letter, rest, _ := strings.Cut(below, "/"); found && isDrive(letter+":") {
			return letter + ":/" + rest
		}
	}
	return written
}

// withoutDevice drops what may stand before a drive or a server: \\?\ and its like, or this machine's name.
func withoutDevice(spelled string) string {
	for _, prefix := range []string{`\\?\`, `\\.\`, `\??\`} {
		rest, found := strings.CutPrefix(spelled, prefix)
		switch first, below, _ := strings.Cut(rest, `\`); {
		case found && isDrive(first):
			return rest
		case found && strings.EqualFold(first, "UNC"):
			spelled = `\\` + below
		}
	}
	volume, rest := splitVolume(spelled)
	server, share, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(volume, `\\`)), `\`)
	letter, administrative := strings.CutSuffix(share, "$")
	if administrative && isDrive(letter+":") && (server == "localhost" || server == "127.0.0.1") {
		return letter + `:\` + strings.TrimPrefix(rest, `\`)
	}
	return spelled
}

// splitVolume takes C: or \\server\share off a path.
func splitVolume(spelled string) (volume, rest string) {
	if len(spelled) >= 2 && isDrive(spelled[:2]) {
		return strings.ToUpper(spelled[:2]), spelled[2:]
	}
	if names := strings.SplitN(spelled, `\`, 5); len(names) >= 4 && strings.HasPrefix(spelled, `\\`) {
		volume = strings.Join(names[:4], `\`)
	}
	return volume, spelled[len(volume):]
}

func isDrive(text string) bool {
	return len(text) == 2 && text[1] == ':' && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z'
}

// withoutIgnoredEnding drops final dots and spaces, and the names of a file's or folder's own content.
func withoutIgnoredEnding(name string) string {
	for _, stream := range []string{"::$DATA", "::$INDEX_ALLOCATION", ":$I30:$INDEX_ALLOCATION"} {
		if end := len(name) - len(stream); end > 0 && strings.EqualFold(name[end:], stream) {
			name = name[:end]
		}
	}
	if plain := strings.TrimRight(name, ". "); plain != "" {
		return plain
	}
	return name
}

// ProgramName is the same for every spelling that may start one program, on any system.
func ProgramName(word string) string {
	name := withoutIgnoredEnding(FoldCase(path.Base(strings.ReplaceAll(word, `\`, "/"))))
	switch extension := path.Ext(name); extension {
	case ".exe", ".cmd", ".bat", ".com", ".ps1":
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// FoldCase is the same for all names that a disk which ignores case takes for one.
// That of macOS also takes ſ for s, ß for ss and ﬁ for fi.
func FoldCase(name string) string {
	name = strings.ToLower(name)
	if !strings.ContainsFunc(name, func(c rune) bool { return c > 0x7f }) {
		return name
	}
	name = strings.ToLower(strings.ToUpper(name))
	pairs := []string{"ß", "ss", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st"}
	for i := 0; i < len(pairs); i += 2 {
		name = strings.ReplaceAll(name, pairs[i], pairs[i+1])
	}
	return name
}
