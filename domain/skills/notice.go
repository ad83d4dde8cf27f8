package skills

import (
	"slices"
	"strings"

	"icode/ports"
)

// Topic is the topic of the notice that lists the skills.
const Topic = "skills"

// NoneLeft replaces the list once the last skill has gone.
const NoneLeft = "No skills are available any more."

// Listing tells the model each skill's name and description. If the descriptions
// come to more than budget bytes, the longest are cut, and shortened says so.
func (c Catalog) Listing(budget int) (text string, shortened bool) {
	offered := c.Offered()
	lengths, total := make([]int, len(offered)), 0
	for i, skill := range offered {
		lengths[i] = len(skill.Description)
		total += lengths[i]
	}
	limit := fairShare(lengths, budget)
	var out strings.Builder
	out.Grow(min(total, budget) + 40*len(offered))
	out.WriteString("When a task matches one of these skills, call load_skill first and follow what it returns. This list replaces any earlier one.\n<available_skills>\n")
	// A description is one line, and cannot close the tags around it.
	escape := strings.NewReplacer("<", "&lt;", "\n", " ", "\r", " ")
	for _, skill := range offered {
		description := skill.Description
		if len(description) > limit {
			description = strings.ToValidUTF8(description[:limit], "") + "…"
		}
		for _, part := range []string{"- ", skill.Name, ": ", escape.Replace(description), "\n"} {
			out.WriteString(part)
		}
	}
	out.WriteString("</available_skills>")
	return out.String(), total > budget
}

// fairShare is the longest that any one length may be for all to fit a budget.
func fairShare(lengths []int, budget int) int {
	slices.Sort(lengths)
	left := budget
	for i, length := range lengths {
		if share := left / (len(lengths) - i); length > share {
			return share
		}
		left -= length
	}
	return budget
}

// Invocation tells the model that the next message calls for the skill.
func (s Skill) Invocation() ports.Notice {
	return ports.Notice{Text: "The next message invokes the skill " + s.FullName() +
		". Call load_skill for it now, unless its instructions are above, and apply them to the rest of the message."}
}
