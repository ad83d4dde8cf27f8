// Package plan tells a plan that a model submits from anything else that it says in plan mode.
//
// The mark is a heading and not a tool, so that a switch of mode leaves the tools,
// and with them the provider's cache, as they are, and so that every front end can show it.
package plan

import "strings"

// Heading is the line that a submitted plan starts with.
const Heading = "# " + title

const title = "Proposed plan"

// Submitted finds the plan in a reply: all below its heading. Models vary that
// line, so any level or bold type counts, and so does a name after the words.
func Submitted(reply string) (text string, found bool) {
	fenced, rest := false, reply
	for line := range strings.Lines(reply) {
		whole := rest
		rest, line = rest[len(line):], strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		words := strings.ToLower(strings.Trim(line, "#*`: "))
		name, starts := strings.CutPrefix(words, strings.ToLower(title))
		marked := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "**")
		switch {
		case fenced || !starts || strings.TrimSpace(rest) == "":
		case name == "":
			return strings.TrimSpace(rest), true
		case marked && strings.ContainsAny(name[:1], " :*"):
			return strings.TrimSpace(whole), true
		}
	}
	return "", false
}
