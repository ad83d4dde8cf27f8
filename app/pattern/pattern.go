// Package pattern compiles the regular expressions of hooks, which people write
// for Python and JavaScript as often as for Go.
package pattern

import (
	"regexp"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// patience bounds one match of a pattern that has to backtrack.
const patience = time.Second

// Compile uses RE2, which takes linear time, unless the pattern needs more, such
// as lookaround. A match that runs out of time counts as found, so that no input
// gets past a guard by being slow.
func Compile(pattern string) (matches func(string) bool, err error) {
	pattern = fromPython(pattern)
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear.MatchString, nil
	}
	full, err := regexp2.Compile(pattern, regexp2.RE2)
	if err != nil {
		return nil, err
	}
	full.MatchTimeout = patience
	return func(text string) bool {
		found, err := full.MatchString(text)
		return found || err != nil
	}, nil
}

// fromPython respells what both engines would refuse, or take for something else.
func fromPython(pattern string) string {
	forms := regexp.MustCompile(`\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}|\\.|\{,\d+\}|^\(\?[au]\)`)
	return forms.ReplaceAllStringFunc(pattern, func(form string) string {
		switch {
		case form == `\Z`:
			return `\z`
		case form[0] == '{':
			return "{0" + form[1:]
		case form[0] == '(':
			return ""
		case len(form) >= len(`\u0000`):
			return `\x{` + form[2:] + "}"
		}
		return form
	})
}
