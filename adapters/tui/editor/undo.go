package editor

import "slices"

const (
	maxSteps     = 500
	maxStepBytes = 8 << 20
)

// change is a kind of input. Inputs of one kind in a row are undone together.
type change int

const (
	moved change = iota
	movedRow
	edited // always a step of its own
	typed
	erased
	killed
)

// undoSteps are the drafts that undo and redo lead to, nearest last.
type undoSteps struct {
	past, future []Draft
}

// remember adds a step, and drops the oldest beyond the limits.
func (u *undoSteps) remember(draft Draft) {
	u.past = append(u.past, draft)
	first, size := len(u.past)-1, 0
	for first > 0 && len(u.past)-first < maxSteps && size < maxStepBytes {
		size += len(u.past[first].text)
		first--
	}
	u.past = slices.Delete(u.past, 0, first)
}

func (u *undoSteps) forgetRedo() { u.future = nil }

func (u *undoSteps) undo(present Draft) Draft { return travel(present, &u.past, &u.future) }

func (u *undoSteps) redo(present Draft) Draft { return travel(present, &u.future, &u.past) }

// travel takes the newest draft of one stack, if any, and leaves the present on the other.
func travel(present Draft, from, to *[]Draft) Draft {
	top := len(*from) - 1
	if top < 0 {
		return present
	}
	draft := (*from)[top]
	*from, *to = (*from)[:top], append(*to, present)
	return draft
}
