// Package rollback holds the rules for taking the agent's changes back without
// losing anyone else's.
package rollback

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"

	"icode/ports"
)

// Digest names a content.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// IsBinary goes by a zero byte near the start, as git does.
func IsBinary(content []byte) bool {
	return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0
}

// Same reports whether two states are alike on disk.
func Same(a, b ports.FileState) bool {
	return a.Kind == b.Kind && a.Mode == b.Mode && a.Content == b.Content
}

// Contents gives the rules the files' contents, by digest.
type Contents interface {
	Has(digest string) bool
	// Merge joins what ours and theirs have changed in base, if those are texts and do not overlap.
	Merge(base, ours, theirs string) (digest string, ok bool)
}

// Reversal is how far one path can go back.
type Reversal struct {
	State ports.FileState
	// Standing counts the first mutations, which are not taken back, and Reason says why.
	Standing int
	Reason   string
	// Merged is set if State holds someone else's changes too.
	Merged bool
}

// Revert takes back the mutations of one path from its state now, the latest
// first. It stops at one that someone else has built on, so their work stays.
func Revert(mutations []ports.Mutation, now ports.FileState, contents Contents) Reversal {
	r := Reversal{State: now, Standing: len(mutations)}
	for r.Standing > 0 {
		first := r.Standing - 1
		if m := mutations[first]; m.MovedIn && r.State.Kind != ports.FileAbsent && !Same(r.State, m.Before) {
			r.Reason = movedIn
			break
		}
		// An unbroken run goes in one step, which needs none of the contents in between.
		for first > 0 && !mutations[first-1].MovedIn && Same(mutations[first-1].After, mutations[first].Before) {
			first--
		}
		before, after := mutations[first].Before, mutations[r.Standing-1].After
		state, reason := step(before, after, r.State, contents)
		if r.Reason = reason; reason != "" {
			break
		}
		r.State, r.Standing, r.Merged = state, first, !Same(state, before)
	}
	return r
}

const (
	changedSince = "it has been changed since"
	movedIn      = "it was moved here from a place of which there is no copy, and may be the only copy"
	overlapping  = "the same lines have been changed since"
)

func step(before, after, now ports.FileState, contents Contents) (state ports.FileState, reason string) {
	switch {
	case Same(before, after) || Same(before, now):
		return now, ""
	case Same(after, now):
		state = before
	case now.Kind == ports.FileAbsent:
		return now, "it has been deleted since"
	case before.Kind != now.Kind || after.Kind != now.Kind || now.Kind == ports.FileLink:
		return now, changedSince
	default:
		if state, reason = blend(before, after, now, contents); reason != "" {
			return now, reason
		}
	}
	return state, lacking(state, now, contents)
}

// blend takes the mode and the content back apart, each as far as nobody else has changed it.
func blend(before, after, now ports.FileState, contents Contents) (state ports.FileState, reason string) {
	if state = now; now.Mode == after.Mode {
		state.Mode = before.Mode
	}
	switch {
	case before.Content == after.Content || before.Content == now.Content:
	case now.Content == after.Content:
		state.Content, state.Unkept = before.Content, before.Unkept
	case !contents.Has(before.Content):
		return now, noCopy(before)
	default:
		merged, ok := contents.Merge(after.Content, now.Content, before.Content)
		if !ok {
			return now, overlapping
		}
		state.Content = merged
	}
	return state, ""
}

// lacking refuses a step that needs a content that is gone, or that would destroy the only copy of one.
func lacking(wanted, now ports.FileState, contents Contents) string {
	if wanted.Kind == now.Kind && wanted.Content == now.Content {
		return ""
	}
	for _, state := range []ports.FileState{wanted, now} {
		if state.Kind == ports.FileSpecial {
			return "it is a pipe, a socket or a device"
		}
		if state.Kind == ports.FileRegular && !contents.Has(state.Content) ||
			state.Kind == ports.FileLink && state.Unkept != "" {
			return noCopy(state)
		}
	}
	return ""
}

func noCopy(state ports.FileState) string {
	return "there is no copy, as it is " + cmp.Or(state.Unkept, "missing from the snapshots")
}

// Operation names the change from one state to another.
func Operation(before, after ports.FileState) ports.Operation {
	switch {
	case before.Kind == ports.FileAbsent:
		return ports.OpCreate
	case after.Kind == ports.FileAbsent:
		return ports.OpDelete
	}
	return ports.OpModify
}

// Resumable reports whether a write may go ahead: the path is as it was when the
// write was planned, or as a write that was cut short leaves it.
func Resumable(write ports.Mutation, now ports.FileState) bool {
	like := func(state ports.FileState) bool { return state.Kind == now.Kind && state.Content == now.Content }
	return like(write.Before) || like(write.After) ||
		now.Kind == ports.FileAbsent && write.Before.Kind != write.After.Kind
}
