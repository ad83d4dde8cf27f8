package rollback

import (
	"context"
	"math"
	"time"

	rules "icode/domain/rollback"
	"icode/ports"
)

const (
	// A message waits this long for the notice that goes ahead of it. A later one goes with the next step.
	noticeWait, largeNoticeWait = time.Second, 50 * time.Millisecond
	// markGrace is how long an exit waits for the list of files that the next notice starts from.
	markGrace = 20 * time.Millisecond
)

// Prompted looks at the workspace for a new prompt, beside the first model request unless it soon
// has something to tell the model. The first prompt has nothing, and leaves it to its first call.
func (t *Tracker) Prompted(ctx context.Context, turn int) {
	t.shift(func() { t.working, t.cold = true, true })
	if turn == 1 {
		return
	}
	switch marked := t.warmUp(); {
	case !t.scope.Settings.Bool(ports.ChangeNotice):
	case t.slowMark.Load():
		await(ctx, marked, largeNoticeWait)
	default:
		await(ctx, marked, noticeWait)
	}
}

// warmUp makes the prompt's notice, and then the copies that a command would have to wait for.
func (t *Tracker) warmUp() (marked chan struct{}) {
	t.mu.Lock()
	cold, begun := t.cold, t.begun
	t.cold, t.begun = false, ports.FileHistory{}
	t.mu.Unlock()
	if !cold {
		return nil
	}
	return t.queue(func() {
		if t.scope.Settings.Bool(ports.ChangeNotice) {
			started := t.service.Clock.Now()
			differences, err := t.watcher.Mark(t.ctx)
			t.complain(err)
			t.tell(t.describe(begun, differences))
			t.slowMark.Store(t.service.Clock.Now().Sub(started) > noticeWait/4)
		}
		t.startCopying()
	}, &t.marked)
}

// News returns what the model has yet to be told.
func (t *Tracker) News() []ports.Notice {
	t.mu.Lock()
	defer t.mu.Unlock()
	news := t.news
	t.news = nil
	return news
}

// Changed lists the files that the agent's changes on record are to, as far as it may know of them.
func (t *Tracker) Changed() (paths []string) {
	t.catchUp()
	history, _, _ := t.store.Load() // Begin has told of an error
	mutations := rules.Between(history.Footprints, 0, math.MaxInt)
	withheld := t.service.Withheld(t.service.resolve(t.scope.Roots[0]))
	for _, path := range mutations.Paths() {
		if before, after := mutations.Net(path); shown(before, after) && !withheld(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t *Tracker) tell(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if text != "" {
		t.news = append(t.news, ports.Notice{Text: text})
	}
}

// describe leaves out what a rollback wrote, which has a notice of its own.
func (t *Tracker) describe(begun ports.FileHistory, differences []ports.Difference) string {
	if len(differences) == 0 {
		return ""
	}
	mutations := rules.Between(begun.Footprints, 0, math.MaxInt)
	rolledBack := rules.ByPath{}
	for _, undoable := range begun.Undo {
		for _, write := range undoable.Writes {
			rolledBack[write.Path] = []ports.Mutation{write}
		}
	}
	others := rules.Section{Heading: "Since the previous message, the user or another program has changed these files:"}
	own := rules.Section{Heading: "Since the previous message, you have changed these files:"}
	dir := t.service.resolve(t.scope.Roots[0])
	withheld := t.service.Withheld(dir)
	for _, difference := range differences {
		entry := rules.Entry{What: string(difference.Operation), Name: ports.RelPath(dir, difference.Path)}
		switch {
		case withheld(difference.Path) || t.standsAs(rolledBack[difference.Path]):
		case t.standsAs(mutations[difference.Path]):
			own.Entries = append(own.Entries, entry)
		default:
			others.Entries = append(others.Entries, entry)
		}
	}
	limit, _ := t.scope.Settings.Int(ports.ChangeNoticeMax)
	return rules.Notice(limit, others, own)
}

// standsAs reports whether a path is as the last of its mutations left it.
func (t *Tracker) standsAs(mutations []ports.Mutation) bool {
	if len(mutations) == 0 {
		return false
	}
	last := mutations[len(mutations)-1]
	now, _ := t.service.Disk.Read(last.Path, maxFileBytes(t.scope.Settings))
	return rules.Same(now, last.After)
}
