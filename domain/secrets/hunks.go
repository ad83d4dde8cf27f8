package secrets

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxLine is how much of a line is looked at.
	maxLine = 16 << 10
	// graph is what git log --graph puts before a line.
	graph = `|/\*_ `
)

// hunks masks the changes to some files in unified diffs. Only inside the diff of such a file
// does it wait for whole lines.
type hunks struct {
	hides func(path string) bool
	emit  func([]byte)

	line []byte // the start of the unfinished line
	file string // the hidden file whose diff this is, if any
	// previous is the path of the line before, if that was a --- line.
	previous string
	hunk     hunk
}

// hunk is what is left of the one that is being dropped.
type hunk struct {
	old, new int // lines
	indent   int
	binary   bool
}

func (h *hunks) write(p []byte) {
	if h.hides == nil {
		h.emit(p)
		return
	}
	var shown []byte
	for len(p) > 0 {
		if h.file == "" && h.previous == "" && len(h.line) == 0 {
			end := beforeHeader(p)
			shown, p = append(shown, p[:end]...), p[end:]
		}
		end := bytes.IndexByte(p, '\n') + 1
		if end == 0 {
			end = len(p)
		}
		piece := p[:end]
		if p = p[end:]; h.file == "" {
			shown = append(shown, piece...)
		}
		h.line = append(h.line, piece[:min(len(piece), maxLine-len(h.line))]...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			shown = append(shown, h.endLine()...)
		}
	}
	h.emit(shown)
}

// beforeHeader is the length of some whole lines that surely hold no header, which nearly all output is.
func beforeHeader(p []byte) int {
	const lookAhead = 4 << 10 // or each header would cost a search of all the rest
	p = p[:min(len(p), lookAhead)]
	for _, mark := range []string{"--- ", "diff --"} {
		if at := bytes.Index(p, []byte(mark)); at >= 0 {
			p = p[:at]
		}
	}
	return bytes.LastIndexByte(p, '\n') + 1
}

func (h *hunks) flush() {
	if h.file != "" && len(h.line) > 0 {
		h.emit([]byte(h.endLine()))
	}
}

// endLine returns what is yet to be shown for the line.
func (h *hunks) endLine() string {
	line := string(h.line)
	if h.line = h.line[:0]; len(line) == maxLine {
		line = strings.TrimSuffix(line, "\n") + "…\n"
	}
	plain := strings.TrimRight(uncoloured(line), "\r\n")
	text := strings.TrimLeft(plain, graph)
	switch {
	case h.file == "":
		h.header(text)
		return ""
	case h.hunk.takes(plain):
		return ""
	case strings.HasPrefix(text, "@@") || text == "GIT binary patch":
		h.hunk = newHunk(text, len(plain)-len(text))
		return plain[:h.hunk.indent] + Mask("a change to "+h.file) + "\n"
	}
	h.hunk = hunk{}
	if !h.header(text) && !describesFile(text) {
		h.file = ""
	}
	return line
}

// header notes which file a diff is about, and reports whether a line says so.
func (h *hunks) header(text string) bool {
	var paths []string
	previous := h.previous
	h.previous = ""
	switch start, rest, _ := strings.Cut(text, " "); {
	case start == "diff" && strings.HasPrefix(rest, "--"):
		paths, h.file = strings.Fields(rest)[1:], "" // a name with spaces is whole in the lines that follow
	case start == "---":
		h.previous = rest
		return true
	case start == "+++" && previous != "":
		paths, h.file = []string{rest, previous}, ""
	default:
		return false
	}
	for _, path := range paths {
		path, _, _ = strings.Cut(path, "\t")
		path = strings.Trim(path, `"`)
		spellings := []string{path}
		if strings.IndexByte(path, '/') == 1 { // a/ and b/, or git's other prefixes
			spellings = []string{path[2:], path}
		}
		if path != "" && path != "/dev/null" && slices.ContainsFunc(spellings, h.hides) {
			h.file = spellings[0]
		}
	}
	return true
}

// describesFile knows the other lines between the start of a file's diff and its end.
func describesFile(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return slices.Contains(strings.Fields("index old new deleted mode similarity dissimilarity rename copy No"), first)
}

// newHunk reads a line such as "@@ -1,3 +1,4 @@". The hunk of a merge, or of bytes, has no such count.
func newHunk(text string, indent int) hunk {
	h := hunk{old: math.MaxInt, new: math.MaxInt, indent: indent, binary: text[0] != '@'}
	if fields := strings.Fields(text); len(fields) >= 3 && fields[0] == "@@" {
		h.old, h.new = lineCount(fields[1]), lineCount(fields[2])
	}
	return h
}

func lineCount(lines string) int {
	_, count, _ := strings.Cut(lines, ",")
	if n, err := strconv.Atoi(count); err == nil {
		return n
	}
	return 1
}

// takes reports whether a line belongs to the hunk, and counts it.
func (h *hunk) takes(line string) bool {
	if h.old <= 0 && h.new <= 0 {
		return false
	}
	line = line[min(h.indent, len(line)):]
	switch {
	case h.binary:
		return !strings.Contains(line, " ") || strings.HasPrefix(line, "literal ") || strings.HasPrefix(line, "delta ")
	case line == "" || line[0] == ' ':
		h.old, h.new = h.old-1, h.new-1
	case line[0] == '-':
		h.old--
	case line[0] == '+':
		h.new--
	default:
		return line[0] == '\\'
	}
	return true
}

// uncoloured drops the sequences that set colours.
func uncoloured(line string) string {
	if !strings.Contains(line, "\x1b[") {
		return line
	}
	parts := strings.Split(line, "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789;"), "m")
	}
	return strings.Join(parts, "")
}
