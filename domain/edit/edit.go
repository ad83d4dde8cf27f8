// Package edit replaces text in a file the way a model means it. A model sees
// lines that end in LF, and U+FFFD for each byte that is not UTF-8; matching
// happens on that view, and the file keeps its own bytes wherever it can.
package edit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// MaxBytes is the size of the largest text that is edited, or that an edit may produce.
const MaxBytes = 16 << 20

// maxListed is how many of several matches an error names.
const maxListed = 10

// Request is one replacement.
type Request struct {
	Old, New string
	All      bool
	// Looks, if set, gives one spelling for the characters beyond ASCII that look the same, and "" for an unseen one.
	Looks func(rune) string
}

// Result is the text after a replacement.
type Result struct {
	Text  string
	Count int
	// Loose is set when Old matched only with whitespace ignored.
	Loose bool
	// Lookalike is set when Old matched only with what cannot be seen ignored.
	Lookalike bool
	// Left counts the places that look like Old, and that All did not replace since others are Old exactly.
	Left int
}

// Apply carries out a request. Its errors tell a model what to send instead.
func Apply(text string, request Request) (Result, error) {
	view, from, to := viewOf(text), viewOf(request.Old), viewOf(request.New)
	switch {
	case from == "":
		return Result{}, errors.New("old_string is empty; give the text to replace, or use write_file")
	case from == to:
		return Result{}, errors.New("old_string and new_string are the same, so there is nothing to change")
	case !strings.Contains(view, from):
		return applyInexactly(text, view, from, to, request)
	case pastedNumbers(view, to) && !withinLine(view, from, to):
		return Result{}, numbersError("new_string")
	}
	if lines := linesWith(view, from); len(lines) > 1 && !request.All {
		return Result{}, fmt.Errorf("old_string matches more than once, at lines %s; add surrounding lines to pick one, or set replace_all", listed(lines))
	}
	count := strings.Count(view, from)
	if int64(len(text))+int64(count)*int64(len(to)-len(from)) > MaxBytes {
		return Result{}, fmt.Errorf("the result would be over %d MiB", MaxBytes>>20)
	}
	result := Result{Count: count}
	if request.All {
		alike, _ := lens{request.Looks}.find(view, from)
		result.Left = max(len(alike)-count, 0)
	}
	splicer := newSplicer(text)
	for range count {
		gap := strings.Index(view, from)
		if err := splicer.replace(gap, len(from), to); err != nil {
			return Result{}, err
		}
		view = view[gap+len(from):]
	}
	result.Text = splicer.finish()
	return result, nil
}

// applyInexactly replaces what looks like from, or else what differs from it in whitespace.
func applyInexactly(text, view, from, to string, request Request) (Result, error) {
	l := lens{request.Looks}
	switch spans, lines := l.find(view, from); {
	case len(spans) == 0:
		return applyLoosely(text, view, from, to)
	case len(lines) > 1 && !request.All:
		return Result{}, fmt.Errorf("old_string was not found as written, and looks like the text at lines %s; "+
			"add surrounding lines to pick one, or set replace_all", listed(lines))
	case pastedNumbers(view, to):
		return Result{}, numbersError("new_string")
	default:
		return l.replace(text, view, spans, from, to)
	}
}

// Overwrite returns content with the line endings of the text that it replaces.
func Overwrite(text, content string) (string, error) {
	if !strings.Contains(text, "\n") {
		return restoreBytes(text, content)
	}
	return restoreBytes(text, withEndings(text, viewOf(content), usualEnding(text)))
}

// withinLine reports whether to goes inside a line, where 1|2 may be an expression.
func withinLine(view, from, to string) bool {
	at := strings.Index(view, from)
	return !strings.Contains(to, "\n") && at > 0 && view[at-1] != '\n'
}

// linesWith returns the lines on which part starts, overlaps included. It stops
// at one more than an error would name.
func linesWith(text, part string) []int {
	var lines []int
	for line := 1; text != "" && len(lines) <= maxListed; {
		at := strings.Index(text, part)
		if at < 0 {
			break
		}
		lines = append(lines, line+strings.Count(text[:at], "\n"))
		line += strings.Count(text[:at+1], "\n")
		text = text[at+1:]
	}
	return lines
}

func listed(lines []int) string {
	names := make([]string, len(lines))
	for i, line := range lines {
		names[i] = strconv.Itoa(line)
	}
	if len(names) > maxListed {
		return strings.Join(names[:maxListed], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
