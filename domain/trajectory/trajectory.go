// Package trajectory works out, from a stored session, where its time and tokens
// went, which of its changes were verified, and what in it is worth a look.
package trajectory

import (
	"slices"

	"icode/ports"
)

// Evidence is what is known of a session beside its items.
type Evidence struct {
	Commands Commands
	// Changed has, for each turn, the absolute paths that its snapshots show to have changed.
	Changed map[int][]string
}

// Analysis is all that a session's items say of its course.
type Analysis struct {
	Session ports.SessionRecord
	ports.Timeline
	Validation Validation
	Changes    []Change
	// Damaged counts the items that were lost in the store.
	Damaged int
}

// Analyze reads a session and its sub-agents.
func Analyze(tree ports.SessionTree, evidence Evidence) Analysis {
	a := Analysis{Session: tree.Session}
	turns := readTurns(tree)
	var calls []call
	for _, turn := range turns {
		a.Turns = append(a.Turns, turn.TimedTurn)
		a.Findings = append(a.Findings, turn.findings()...)
		calls = append(calls, turn.calls...)
	}
	for i := range calls {
		calls[i].classify(evidence.Commands)
	}
	slices.SortStableFunc(calls, func(a, b call) int { return a.End().Compare(b.End()) })
	a.Changes = changes(calls, evidence.Changed)
	a.Validation = validate(turns, calls)
	a.Findings = slices.Concat(changeFindings(a.Changes, a.Session.Dir), repeats(calls), a.Findings, heaviest(tree))
	for _, item := range tree.Items {
		if item.Damaged() {
			a.Damaged++
		}
	}
	return a
}
