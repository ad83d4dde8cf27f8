package edit

import (
	"errors"
	"fmt"
	"strings"
)

// These bound the work that one patch can ask for.
const (
	maxPatchFiles = 200
	maxFileHunks  = 500
)

// The lines that give a patch its structure.
const (
	beginMark  = "*** Begin Patch"
	endMark    = "*** End Patch"
	moveMark   = "*** Move to:"
	eofMark    = "*** End of File"
	hunkMark   = "@@"
	noEndMark  = `\ No newline at end of file`
	headerHelp = `"*** Add File: PATH", "*** Update File: PATH" or "*** Delete File: PATH"`
)

// Operation is what a patch does to a file.
type Operation string

// The operations, as a patch spells them.
const (
	Add    Operation = "Add"
	Update Operation = "Update"
	Delete Operation = "Delete"
)

// FilePatch is the part of a patch that is about one file.
type FilePatch struct {
	Operation Operation
	Path      string
	Content   string // of an added file
	MoveTo    string // the new path of an updated file, if it has one
	Hunks     []Hunk
}

// Hunk is one place in a file, and the change to make there.
type Hunk struct {
	// Anchors are lines above the place, outermost first, such as a class and its method.
	Anchors []string
	// Lines each start with a space (kept), - (removed) or + (added).
	Lines []string
	// AtEnd is set if the lines are the file's last.
	AtEnd bool
	// numbered is set if the header gave line numbers, which are never relied on.
	numbered bool
}

// Before lists the lines that a hunk expects.
func (h Hunk) Before() []string { return h.without('+') }

// After lists the lines that a hunk leaves.
func (h Hunk) After() []string { return h.without('-') }

func (h Hunk) without(sign byte) (lines []string) {
	for _, line := range h.Lines {
		if line[0] != sign {
			lines = append(lines, line[1:])
		}
	}
	return lines
}

// ParsePatch reads a patch in the format of OpenAI's apply_patch tool.
func ParsePatch(text string) ([]FilePatch, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the patch is over %d MiB; send it in parts", MaxBytes>>20)
	}
	p := patchParser{lines: strings.Split(viewOf(strings.TrimPrefix(text, "\uFEFF")), "\n")}
	for p.skipWrapping(); p.more(); p.skipWrapping() {
		if err := p.envelope(); err != nil {
			return nil, err
		}
	}
	switch {
	case len(p.files) == 0:
		return nil, errors.New("the patch names no file; start each file with " + headerHelp)
	case len(p.files) > maxPatchFiles:
		return nil, fmt.Errorf("the patch names more than %d files; send it in parts", maxPatchFiles)
	}
	return p.files, nil
}

type patchParser struct {
	lines []string
	at    int
	files []FilePatch
}

func (p *patchParser) more() bool { return p.at < len(p.lines) }

// line is the next line, without the trailing blanks that mean nothing after a mark.
func (p *patchParser) line() string {
	if !p.more() {
		return ""
	}
	return strings.TrimRight(p.lines[p.at], " \t\r")
}

func (p *patchParser) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d of the patch, %.80q, %s", p.at+1, p.line(), fmt.Sprintf(format, args...))
}

// skipWrapping passes blank lines and a code fence.
func (p *patchParser) skipWrapping() {
	for p.more() && (p.line() == "" || strings.HasPrefix(p.line(), "```")) {
		p.at++
	}
}

func (p *patchParser) envelope() error {
	if strings.TrimSpace(p.line()) != beginMark {
		return p.errorf("is outside a patch, which starts with %q and ends with %q", beginMark, endMark)
	}
	for p.at++; p.line() != endMark; {
		switch {
		case !p.more():
			return fmt.Errorf("the patch does not end with %q, so it may be cut off; send it again, whole", endMark)
		case p.line() == "":
			p.at++
		default:
			if err := p.file(); err != nil {
				return err
			}
		}
	}
	p.at++
	return nil
}

func (p *patchParser) file() (err error) {
	header, marked := strings.CutPrefix(p.line(), "*** ")
	operation, path, _ := strings.Cut(header, " File:")
	file := FilePatch{Operation: Operation(operation), Path: strings.TrimSpace(path)}
	switch {
	case !marked || file.Path == "":
		return p.errorf("should be %s", headerHelp)
	case file.Operation == Add:
		p.at++
		file.Content, err = p.content()
	case file.Operation == Update:
		p.at++
		err = p.update(&file)
	case file.Operation == Delete:
		p.at++
	default:
		return p.errorf("should be %s", headerHelp)
	}
	p.files = append(p.files, file)
	return err
}

// body takes the lines up to the next mark. Each must start with one of the
// signs; an empty one has lost the first of them, unless it only parts this
// body from the next.
func (p *patchParser) body(signs, rule string) (lines []string, err error) {
	written := 0
	for ; p.more() && !strings.HasPrefix(p.line(), "*** ") && !strings.HasPrefix(p.line(), hunkMark); p.at++ {
		switch line := p.lines[p.at]; {
		case line == "":
			lines = append(lines, signs[:1])
		case line == noEndMark:
		case strings.IndexByte(signs, line[0]) < 0:
			return nil, p.errorf("has no sign: %s", rule)
		default:
			lines = append(lines, line)
			written = len(lines)
		}
	}
	return lines[:written], nil
}

func (p *patchParser) content() (string, error) {
	lines, err := p.body("+", "every line of an added file starts with +")
	var content strings.Builder
	for _, line := range lines {
		content.WriteString(line[1:] + "\n")
	}
	if p.lines[p.at-1] == noEndMark {
		return strings.TrimSuffix(content.String(), "\n"), err
	}
	if p.line() == eofMark {
		p.at++
	}
	return content.String(), err
}

func (p *patchParser) update(file *FilePatch) error {
	if path, moved := strings.CutPrefix(p.line(), moveMark); moved {
		if file.MoveTo = strings.TrimSpace(path); file.MoveTo == "" {
			return p.errorf("names no path")
		}
		p.at++
	}
	for p.more() && !strings.HasPrefix(p.line(), "*** ") {
		hunk, err := p.hunk()
		if err != nil {
			return err
		}
		if len(hunk.Lines) > 0 {
			file.Hunks = append(file.Hunks, hunk)
		}
	}
	switch {
	case len(file.Hunks) == 0 && file.MoveTo == "":
		return fmt.Errorf("%s: the update has no hunk; give the lines to remove (-) and add (+)", file.Path)
	case len(file.Hunks) > maxFileHunks:
		return fmt.Errorf("%s: the update has more than %d hunks; send it in parts", file.Path, maxFileHunks)
	}
	return nil
}

func (p *patchParser) hunk() (hunk Hunk, err error) {
	for ; strings.HasPrefix(p.line(), hunkMark); p.at++ {
		anchor := strings.TrimPrefix(p.line()[len(hunkMark):], " ")
		var number int
		if _, err := fmt.Sscanf(anchor, "-%d", &number); err == nil { // as in a unified diff
			_, anchor, _ = strings.Cut(anchor, hunkMark+" ")
			hunk.numbered = true
		}
		if anchor = strings.TrimSuffix(anchor, hunkMark); strings.TrimSpace(anchor) != "" {
			hunk.Anchors = append(hunk.Anchors, anchor)
		}
	}
	hunk.Lines, err = p.body(" -+", "every line of a hunk starts with a space, - or +")
	if hunk.AtEnd = p.line() == eofMark; hunk.AtEnd {
		p.at++
	}
	return hunk, err
}
