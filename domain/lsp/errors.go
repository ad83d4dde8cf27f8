package lsp

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

// Introduced lists the errors after some revisions that were not there before, those
// in the revised files first. An old error is known by its message, wherever it moved.
func Introduced(before, after []ports.Diagnostic, revisions []ports.Revision) []ports.Diagnostic {
	oldLines, newLines := map[string][]string{}, map[string][]string{}
	movedTo := map[string]string{}
	for _, r := range revisions {
		oldLines[r.Path], newLines[r.Path] = Lines(r.Before), Lines(r.After)
		movedTo[r.MovedFrom] = r.Path
		if r.Created {
			before = slices.DeleteFunc(slices.Clone(before), func(d ports.Diagnostic) bool { return d.Path == r.Path })
		}
	}
	positions := regexp.MustCompile(`(:|line )\d+`)
	// Of several errors with one message, those on a line that reads as before are the old ones.
	for _, byLine := range []bool{true, false} {
		key := func(d ports.Diagnostic, path string, lines map[string][]string) [3]string {
			key := [3]string{path, positions.ReplaceAllString(d.Message, "")}
			if text, revised := lines[d.Path]; byLine && revised {
				key[2] = Line(text, d.Line)
			} else if byLine {
				key[2] = strconv.Itoa(d.Line)
			}
			return key
		}
		before, after = cancel(before, after,
			func(d ports.Diagnostic) [3]string {
				if path, moved := movedTo[d.Path]; moved {
					return key(d, path, oldLines)
				}
				return key(d, d.Path, oldLines)
			},
			func(d ports.Diagnostic) [3]string { return key(d, d.Path, newLines) })
	}
	slices.SortFunc(after, func(a, b ports.Diagnostic) int {
		if elsewhere := newLines[a.Path] == nil; elsewhere != (newLines[b.Path] == nil) {
			return len(newLines[b.Path]) - len(newLines[a.Path])
		}
		return ComparePlaces(a.CodePlace, b.CodePlace)
	})
	return after
}

// Remaining lists those of some errors that are still among the current ones, as they are now.
func Remaining(errors, current []ports.Diagnostic) (remaining []ports.Diagnostic) {
	current = slices.Clone(current)
	for _, d := range errors {
		at := slices.Index(current, d)
		if at < 0 {
			at = slices.IndexFunc(current, func(now ports.Diagnostic) bool {
				return now.Path == d.Path && now.Message == d.Message
			})
		}
		if at >= 0 {
			remaining = append(remaining, current[at])
			current = slices.Delete(current, at, at+1)
		}
	}
	return remaining
}

// cancel takes the pairs with equal keys out of two lists.
func cancel[T any, K comparable](left, right []T, leftKey, rightKey func(T) K) (onlyLeft, onlyRight []T) {
	unpaired := map[K][]T{}
	for _, item := range left {
		key := leftKey(item)
		unpaired[key] = append(unpaired[key], item)
	}
	for _, item := range right {
		if key := rightKey(item); len(unpaired[key]) > 0 {
			unpaired[key] = unpaired[key][1:]
		} else {
			onlyRight = append(onlyRight, item)
		}
	}
	for _, items := range unpaired {
		onlyLeft = append(onlyLeft, items...)
	}
	return onlyLeft, onlyRight
}

const (
	shortestLiteral = 4
	// A server cuts a long value short, so its start is enough to know it by.
	knownByBytes = 12
)

// Redact takes the strings and numbers of withheld source files out of what a
// server says, since it quotes the value of a constant wherever that is used.
func Redact(text string, withheld []string) string {
	if len(withheld) == 0 {
		return text
	}
	literals := regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`" + `|"""(?s:.*?)"""|\d+`)
	literals.Longest()
	var values []string
	for _, literal := range literals.FindAllString(strings.Join(withheld, "\n"), -1) {
		for line := range strings.Lines(strings.Trim(literal, "\"'`")) {
			values = append(values, strings.TrimSpace(line))
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		if len(value) >= shortestLiteral {
			text = hide(text, value)
		}
	}
	return strings.ReplaceAll(text, "\x00", "[withheld]")
}

// hide puts a NUL, which no other value can match, in the place of a value or its start.
func hide(text, value string) string {
	var hidden strings.Builder
	for {
		at := strings.Index(text, value[:min(len(value), knownByBytes)])
		if at < 0 {
			return hidden.String() + text
		}
		length := 0
		for length < len(value) && at+length < len(text) && text[at+length] == value[length] {
			length++
		}
		hidden.WriteString(text[:at] + "\x00")
		text = text[at+length:]
	}
}
