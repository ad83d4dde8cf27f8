package plan_test

import (
	"testing"

	"icode/domain/plan"
)

func TestOnlyAReplyWithTheHeadingSubmitsAPlan(t *testing.T) {
	for reply, want := range map[string]string{
		"I looked.\n\n# Proposed plan\n\n1. Fix it\n": "1. Fix it",
		"### PROPOSED PLAN:\r\nFix it":                "Fix it",
		"**Proposed Plan**\nFix it":                   "Fix it",
		"## Proposed plan: the cart\nFix it":          "## Proposed plan: the cart\nFix it",
		"Which database do you use?":                  "",
		"Proposed plan comes later.\nFirst, a query.": "",
		"# Proposed planets\nMars":                    "",
		"The file has:\n```\n# Proposed plan\nx\n```": "",
		"# Proposed plan\n\n":                         "",
	} {
		if got, found := plan.Submitted(reply); got != want || found != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", reply, got, found, want)
		}
	}
}
