package glob

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"icode/domain/lookalike"
	"icode/ports"
)

// maxAlternatives bounds what the braces of one glob may expand to.
const maxAlternatives = 256

// Filter is the glob of a search: a pattern that may also hold {a,b}. The zero
// Filter admits everything.
type Filter struct {
	include, exclude []Pattern
}

// ParseFilter reads a glob.
func ParseFilter(text string) (Filter, error) {
	var f Filter
	if text == "" {
		return f, nil
	}
	alternatives, err := expand(look(text))
	if err != nil {
		return f, err
	}
	for _, text := range alternatives {
		text, negated := strings.CutPrefix(text, "!")
		if slices.Contains(strings.Split(text, "/"), "..") {
			return f, errors.New(`".." cannot leave the folder being searched; search that other folder instead`)
		}
		if strings.HasPrefix(text, "./") {
			text = text[1:]
		}
		if dir, ok := strings.CutSuffix(text, "/"); ok && !negated {
			// Selecting a folder selects the files in it.
			if text += "**"; dir != "" && !strings.Contains(dir, "/") {
				text = "**/" + text
			}
		}
		pattern, err := Parse(text)
		switch {
		case err != nil:
			return f, err
		case negated:
			f.exclude = append(f.exclude, pattern)
		default:
			f.include = append(f.include, pattern)
		}
	}
	return f, nil
}

// Admits reports whether a file is selected, or a folder may hold one that is.
func (f Filter) Admits(path []string, isDir bool) bool {
	if f.include == nil && f.exclude == nil {
		return true
	}
	path = looks(path)
	if slices.ContainsFunc(f.exclude, func(p Pattern) bool { return p.Match(path, isDir) }) {
		return false
	}
	return f.include == nil || slices.ContainsFunc(f.include, func(p Pattern) bool {
		if isDir {
			return p.leadsInto(path)
		}
		return p.Match(path, false)
	})
}

// Names reports whether the glob spells out the last name of a path, rather
// than just matching it with a wildcard.
func (f Filter) Names(path []string, isDir bool) bool {
	return slices.ContainsFunc(f.include, func(p Pattern) bool { return p.names(looks(path), isDir) })
}

// look is the same for texts that look the same, so that a glob finds a name however it is spelled.
func look(text string) string {
	if ports.OnWindows { // its shells' wildcards ignore case too
		text = strings.ToLower(text)
	}
	return norm.NFC.String(strings.Map(lookalike.Plain, text))
}

func looks(path []string) []string {
	if !ports.OnWindows && !slices.ContainsFunc(path, func(name string) bool { return !lookalike.IsASCII(name) }) {
		return path
	}
	return strings.Split(look(strings.Join(path, "/")), "/")
}

// expand multiplies out the braces of a glob.
func expand(text string) ([]string, error) {
	texts := []string{text}
	for i := 0; i < len(texts); {
		choices, err := expandFirst(texts[i])
		if err != nil {
			return nil, err
		}
		if choices == nil {
			i++
		} else if texts = slices.Replace(texts, i, i+1, choices...); len(texts) > maxAlternatives {
			return nil, fmt.Errorf("its braces make more than %d alternatives", maxAlternatives)
		}
	}
	return texts, nil
}

// expandFirst multiplies out the first pair of braces, if there is one.
func expandFirst(text string) (choices []string, err error) {
	var depth, open, start int
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{':
			if depth++; depth == 1 {
				open, start = i, i+1
			}
		case c == ',' && depth == 1:
			choices, start = append(choices, text[start:i]), i+1
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			choices = append(choices, text[start:i])
			for n, choice := range choices {
				choices[n] = text[:open] + choice + text[i+1:]
			}
			return choices, nil
		}
	}
	if depth > 0 {
		return nil, errors.New(`a "{" is never closed; write \{ for the character itself`)
	}
	return nil, nil
}
