package chat

import (
	"context"
	"time"

	"icode/adapters/tui/diffview"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// recountAfter is the least time between two counts of one session's lines.
const recountAfter = time.Second

// lineCount is the size of what /diff would show.
type lineCount struct {
	changes ports.ChangeReader
	total   ports.DiffView
	stale   bool
	counted time.Time
}

// Measure counts the session's changed lines in the background, and then calls done.
// It reports false, and does neither, if the count is fresh. The work is the caller's,
// and not the chat's, so that done comes also if the chat closes meanwhile.
func (o *Outline) Measure(env ui.Env, done func()) bool {
	count, state := &o.lines, o.chat.State
	if !count.stale || state.Running && o.Status() != Waiting && o.env.Now().Sub(count.counted) < recountAfter {
		return false
	}
	count.stale = false
	id := state.Info.ID
	env.Go(func(ctx context.Context) func() {
		files, err := count.changes.Diff(ctx, id, 0)
		var diffs []ports.DiffView
		for _, file := range files {
			diffs = append(diffs, file.DiffView)
		}
		return func() {
			if err == nil { // /diff says why not
				count.total = diffview.Total(diffs)
			}
			count.counted = o.env.Now()
			done()
		}
	})
	return true
}
