// Package worktree holds the rules for bringing a worktree's changes to the checkout
// that it came from, for taking them back, and for what removing it would lose.
package worktree

import (
	"maps"
	"path"
	"slices"
	"strings"

	"icode/ports"
)

// MaxTextBytes is the size up to which a file is merged or compared by its lines, and
// MaxFileBytes that up to which one is brought over at all.
const MaxTextBytes, MaxFileBytes = 8 << 20, 512 << 20

// Change is a file that is to go from one state to another. A folder counts as no file.
type Change struct {
	Name     string
	From, To ports.FileState
}

// Target is the checkout that changes are made in, which may have had changes of its own.
type Target interface {
	// Look takes a path below a link or a file for absent.
	Look(name string) ports.FileState
	Entries(folder string) []string
	// Merge joins the change of a text with what the target has made of it, if the two do not overlap.
	Merge(change Change, now ports.FileState) (digest string, ok bool)
}

// Source gives the state that a folder is to have, if it is to be there.
type Source func(folder string) ports.FileState

// Plan is what it takes to make some changes.
type Plan struct {
	// Writes has names for paths, and each folder ahead of what it holds.
	Writes    []ports.Mutation
	Files     []ports.AppliedFile
	Conflicts []ports.Conflict
	// Settled lists the changes that the target has once the writes are made.
	Settled []Change
}

type planner struct {
	target    Target
	source    Source
	writes    map[string]ports.Mutation
	conflicts map[string]string
}

// NewPlan decides on every change, and touches nothing. With overwrite, a change
// that cannot be merged replaces the target's file.
func NewPlan(changes []Change, target Target, source Source, overwrite bool) Plan {
	p := planner{target, source, map[string]ports.Mutation{}, map[string]string{}}
	for _, change := range changes {
		p.decide(change, overwrite)
	}
	for _, change := range changes {
		p.makeRoom(change.Name)
	}
	for _, change := range slices.Backward(changes) {
		p.dropEmptied(change.Name)
	}

	var plan Plan
	for _, name := range slices.Sorted(maps.Keys(p.writes)) {
		plan.Writes = append(plan.Writes, p.writes[name])
	}
	for _, change := range changes {
		if reason := p.conflicts[change.Name]; reason != "" {
			plan.Conflicts = append(plan.Conflicts, ports.Conflict{Name: change.Name, Reason: reason})
			continue
		}
		plan.Settled = append(plan.Settled, change)
		write := p.writes[change.Name]
		if before, after := asFile(write.Before), asFile(write.After); before != after {
			plan.Files = append(plan.Files, ports.AppliedFile{
				Name: change.Name, Operation: operation(before, after), Merged: after != change.To,
			})
		}
	}
	return plan
}

func (p planner) decide(change Change, overwrite bool) {
	now := p.target.Look(change.Name)
	after, reason := p.reconcile(change, asFile(now))
	switch {
	case change.To.Unkept != "":
		p.conflicts[change.Name] = "it is " + change.To.Unkept
	case now.Unkept != "":
		p.conflicts[change.Name] = "in the checkout it is " + now.Unkept
	case now.Kind == ports.FileSpecial:
		p.conflicts[change.Name] = "in the checkout it is a pipe, a socket or a device"
	case reason != "" && !overwrite:
		p.conflicts[change.Name] = reason
	case after != asFile(now):
		p.writes[change.Name] = ports.Mutation{Path: change.Name, Before: now, After: after}
	}
}

// reconcile gives the state that has both sides' changes, or else the wanted one and why there is none.
func (p planner) reconcile(change Change, now ports.FileState) (after ports.FileState, conflict string) {
	from, to := change.From, change.To
	switch {
	case now == from || now == to:
		return to, ""
	case now.Kind == ports.FileAbsent:
		return to, "it was deleted or moved in the checkout"
	case to.Kind == ports.FileAbsent:
		return to, "it is to be deleted or moved, and was changed in the checkout"
	case from.Kind == ports.FileAbsent && now.Kind == to.Kind && now.Content == to.Content:
		now.Mode |= to.Mode & 0o111
		return now, ""
	case from.Kind == ports.FileAbsent:
		return to, "the checkout has another file of that name"
	case from.Kind != ports.FileRegular || now.Kind != from.Kind || to.Kind != from.Kind:
		return to, "it is or was a link, and both sides have changed it"
	}
	after = to
	after.Mode = from.Mode ^ ((from.Mode ^ now.Mode) | (from.Mode ^ to.Mode)) // each bit that either has flipped
	switch {
	case now.Content == from.Content || now.Content == to.Content:
	case to.Content == from.Content:
		after.Content = now.Content
	default:
		var merged bool
		if after.Content, merged = p.target.Merge(change, now); !merged {
			return to, "both sides have changed the same lines, or it is no text"
		}
	}
	return after, ""
}

// makeRoom plans the folders that a file needs, or finds what stands in its way.
func (p planner) makeRoom(name string) {
	write := p.writes[name]
	if asFile(write.After).Kind == ports.FileAbsent {
		return
	}
	refuse := func(reason string) {
		p.conflicts[name] = reason
		delete(p.writes, name)
	}
	if write.Before.Kind == ports.FileFolder && !p.clear(name) {
		refuse("in the checkout it is a folder that holds other things")
		return
	}
	var missing []string
	for _, folder := range folders(name) {
		switch p.after(folder).Kind {
		case ports.FileFolder:
		case ports.FileAbsent:
			missing = append(missing, folder)
		default:
			refuse("in the checkout " + folder + " is no folder")
			return
		}
	}
	for _, folder := range missing {
		made := p.source(folder)
		if made.Kind != ports.FileFolder {
			made = ports.FileState{Kind: ports.FileFolder, Mode: 0o755}
		}
		p.writes[folder] = ports.Mutation{Path: folder, Before: p.target.Look(folder), After: made}
	}
}

// clear reports whether the planned deletions leave nothing in a folder, and plans those of the folders in it.
func (p planner) clear(folder string) bool {
	for name := range p.writes {
		if strings.HasPrefix(name, folder+"/") {
			p.dropEmptied(name)
		}
	}
	return p.emptied(folder)
}

// dropEmptied removes the folders that a deletion leaves empty, unless the source still has them.
func (p planner) dropEmptied(name string) {
	if write, planned := p.writes[name]; !planned || write.After.Kind != ports.FileAbsent {
		return
	}
	for _, folder := range folders(name) {
		_, planned := p.writes[folder]
		if planned || p.source(folder).Kind == ports.FileFolder || !p.emptied(folder) {
			return
		}
		p.writes[folder] = ports.Mutation{Path: folder, Before: p.target.Look(folder)}
	}
}

func (p planner) emptied(folder string) bool {
	stays := func(entry string) bool {
		write, planned := p.writes[folder+"/"+entry]
		return !planned || write.After.Kind != ports.FileAbsent
	}
	if slices.ContainsFunc(p.target.Entries(folder), stays) {
		return false
	}
	for name, write := range p.writes {
		if write.After.Kind != ports.FileAbsent && strings.HasPrefix(name, folder+"/") {
			return false
		}
	}
	return true
}

// after is the state of a path once the writes so far are made.
func (p planner) after(name string) ports.FileState {
	if write, planned := p.writes[name]; planned {
		return write.After
	}
	return p.target.Look(name)
}

// folders lists those above a name, innermost first.
func folders(name string) (above []string) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		above = append(above, folder)
	}
	return above
}

func asFile(state ports.FileState) ports.FileState {
	if state.Kind == ports.FileFolder {
		return ports.FileState{}
	}
	return state
}

func operation(before, after ports.FileState) ports.Operation {
	switch {
	case before.Kind == ports.FileAbsent:
		return ports.OpCreate
	case after.Kind == ports.FileAbsent:
		return ports.OpDelete
	}
	return ports.OpModify
}
