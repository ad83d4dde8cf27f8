package memory

import (
	"cmp"
	"slices"
	"strings"

	"icode/ports"
)

// propose writes down what a change would come to, and leaves its target in force.
func (w Writer) propose(shelf Shelf, action ports.MemoryAction, target, proposal Entry) (Edit, error) {
	proposal.ID, proposal.Created = w.NewID, w.Now
	proposal.Status, proposal.PendingAction = ports.MemoryPending, action
	proposal.Supersedes, proposal.SupersedesRevision = target.ID, target.Revision
	twin, found := shelf.where(func(e Entry) bool {
		return e.Status == ports.MemoryPending && e.PendingAction == action && sameContent(e, proposal) &&
			e.Supersedes == target.ID && e.SupersedesRevision == target.Revision
	})
	if found {
		return Edit{Outcome: ports.MemoryProposed, Entry: twin}, nil
	}
	return Edit{Outcome: ports.MemoryProposed, Entry: proposal, Put: []Entry{proposal}}, shelf.Admits(proposal)
}

// keep makes the change that a proposal stands for. A new entry takes the proposal's id.
func (w Writer) keep(shelf Shelf, proposal Entry) (Edit, error) {
	change := Change{
		Action: Proposed(proposal),
		Target: ports.MemoryLink{ID: proposal.Supersedes, Revision: proposal.SupersedesRevision},
		Type:   proposal.Type, Title: proposal.Title, Body: proposal.Body, Reason: proposal.Reason,
		Pinned: &proposal.Pinned, Basis: &proposal.Basis, Validity: &proposal.Validity, CoveredBy: proposal.CoveredBy,
	}
	target, err := shelf.target(change)
	if err != nil {
		return Edit{}, ports.Errorf(CodeRevisionConflict,
			"%s was proposed for %.100s, which has changed since. Discard it, and edit that entry yourself.",
			proposal.ID, proposal.Supersedes)
	}
	w.NewID, w.Source = proposal.ID, proposal.Source
	edit, err := w.apply(shelf, change, target)
	edit.Outcome, edit.Remove = ports.MemoryApplied, []Entry{proposal}
	return edit, err
}

// Proposed is what keeping a proposal would do.
func Proposed(proposal Entry) ports.MemoryAction {
	if proposal.Supersedes == "" {
		return ports.MemoryCreate
	}
	return cmp.Or(proposal.PendingAction, ports.MemorySupersede)
}

// FromOutside reports whether an item brought the model words that are neither the user's nor
// the project's. Whoever wrote them could otherwise plant an instruction in every later session.
func FromOutside(item ports.Item) bool {
	result := item.Ended()
	switch {
	case item.User != nil:
		return item.User.From != ""
	case item.Reply != nil: // a search that the provider ran
		return slices.ContainsFunc(item.Reply.Parts, func(p ports.Part) bool { return p.Kind == ports.PartOpaque })
	case item.SubAgent() != nil:
		return item.SubAgent().ReadOutside
	case item.Notice != nil:
		return item.Notice.FromOutside
	case result == nil || result.Status == ports.CallDenied:
		return false
	}
	if terminal := result.View.Terminal; terminal != nil && Fetches(terminal.Command) { // a job may be an earlier turn's
		return true
	}
	outside := []ports.ToolKind{ports.KindWebFetch, ports.KindWebSearch, ports.KindMCP, ports.KindThread}
	return result.FromOutside || slices.Contains(outside, result.Kind) ||
		slices.ContainsFunc(result.Effects, reachesOut)
}

func reachesOut(effect ports.Effect) bool {
	return effect.Kind == ports.EffectNetwork || effect.Kind == ports.EffectExec && Fetches(effect.Target)
}

// Fetches knows the usual ways in which a command reads the web.
func Fetches(command string) bool {
	programs := strings.Fields("curl wget xh lynx w3m gh glab iwr irm invoke-webrequest invoke-restmethod")
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t\n;|&()`'\"/\\.", r) }
	words := strings.FieldsFunc(strings.ToLower(command), isBreak)
	return strings.Contains(command, "://") ||
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(programs, word) })
}

// ReadOutside reports whether the last turn of a conversation has had anything from outside.
func ReadOutside(items []ports.Item) bool {
	return slices.ContainsFunc(items, func(item ports.Item) bool {
		return item.Turn == items[len(items)-1].Turn && FromOutside(item)
	})
}

// Standing says in a word or a few how an entry stands, and for a proposal what it would do.
func Standing(e Entry) string {
	switch {
	case e.Status == ports.MemoryPending:
		return strings.TrimSpace("proposed: " + string(Proposed(e)) + " " + e.Supersedes)
	case e.Status == ports.MemoryActive && e.Pinned:
		return "pinned"
	}
	return string(e.Status)
}
