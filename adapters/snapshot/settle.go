package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"icode/domain/rollback"
	"icode/ports"
)

// maxStoreBytes is the most that one session's snapshots take. What commands have written may
// fill only half, as it is on the disk still and what they have destroyed is not.
const maxStoreBytes = 1 << 30

// settlement gives the changes of one stretch of time to the claims that stood throughout.
type settlement struct {
	*tree
	claims     []claim
	claimants  []rollback.Claimant
	footprints []ports.Footprint // one for each claim
	// since is a time before the stretch began.
	since time.Time
	// busy tells, for a folder, whether it or one above is the root of another tree in which someone worked.
	busy map[string]bool
}

// settle puts every change since the last settle, of whichever process, on record. The
// sessions' file histories are written before the journal, so that a kill repeats a change and loses none.
func (t *tree) settle(ctx context.Context) error {
	s := settlement{tree: t, claims: t.standing(), since: t.settled, busy: map[string]bool{}}
	t.settled, s.footprints = time.Now(), make([]ports.Footprint, len(s.claims))
	for _, c := range s.claims {
		if s.claimants = append(s.claimants, c.Claimant); c.Since.After(s.since) {
			s.since = c.Since
		}
		if !c.died.IsZero() {
			t.maxBytes = c.MaxBytes
		}
	}
	changes, err := t.look(ctx)
	if err != nil {
		return err
	}
	pinned := t.lookAtPins()
	var operands []change // which no call declares
	for _, c := range pinned {
		if shares := rollback.Declarers(s.claimants, c.path); len(shares) > 0 {
			s.record(c, shares, false)
		} else {
			operands = append(operands, c)
		}
	}
	arrived := s.arrivals(slices.Concat(changes, operands))
	for _, c := range operands {
		s.recordOperand(c, arrived[c.path])
	}
	for _, c := range changes {
		s.record(c, s.suspects(c), arrived[c.path])
	}
	if err := s.deliver(); err != nil {
		return err
	}
	for _, c := range pinned {
		t.journal.add(pinRecord, &c.node.entry, c.path)
	}
	for _, c := range changes {
		t.save(c.path, c.node)
		t.copier.want(filepath.Dir(c.path), c.node)
	}
	t.bury(s.claims)
	// What an edit or a rollback has just written may be next for a command that is still running.
	if slices.ContainsFunc(s.claims, func(c claim) bool { return c.Activity != ports.NothingRuns && c.died.IsZero() }) {
		return t.copy(ctx, copySlice)
	}
	return nil
}

func (t *tree) lookAtPins() (changes []change) {
	for _, path := range slices.Sorted(maps.Keys(t.index.pins)) {
		n, at, now := t.index.pins[path], time.Now(), t.disk.pinStamp(path)
		if !now.hidden && (now != n.stamp || n.fresh) {
			changes = append(changes, change{path: path, node: n, was: n.entry})
			n.entry = entry{stamp: now, fresh: now.hasContent() && now.fresh(at)}
		}
	}
	return changes
}

// suspects are those whose commands may have made a change.
func (s *settlement) suspects(c change) []rollback.Share {
	if c.old {
		return nil
	}
	shares := rollback.Suspects(s.claimants, c.path)
	for i, share := range shares {
		switch died := s.claims[share.Claimant].died; {
		case !died.IsZero() && c.node.stamp.changed > died.Add(afterlife).UnixNano():
			shares[i].Doubt = rollback.AfterTheKill
		case s.busyNearby(filepath.Dir(c.path)):
			shares[i].Doubt = rollback.BesideAnother
		}
	}
	return shares
}

// busyNearby finds a session whose workspace lies inside this one, or around it. Its claims are in another journal.
func (s *settlement) busyNearby(dir string) bool {
	busy, known := s.busy[dir]
	if known {
		return busy
	}
	if other := s.disk.treeFolder(dir); dir != s.root {
		touched := time.Unix(0, stampOf(filepath.Join(other, journalName)).modified)
		running := touched.After(s.since.Add(-2*heartbeat)) && slices.ContainsFunc(holders(other), alive)
		busy = running || touched.After(s.since)
	}
	top := dir == filepath.Dir(dir) || dir == s.ceiling
	s.busy[dir] = busy || !top && s.busyNearby(filepath.Dir(dir))
	return s.busy[dir]
}

// record reads a path that may have changed, and adds the change, if there is one, to the footprints of its owners.
func (s *settlement) record(c change, shares []rollback.Share, movedIn bool) {
	switch {
	case len(shares) == 0:
		return
	case c.was.skipped:
		s.noteDestroyed(c.path, shares)
		return
	case c.node.skipped && !c.was.stamp.exists:
		s.noteMade(c.path, shares)
		return
	}
	steady := c.node.stamp == c.was.stamp
	after, content := s.learn(c.path, c.node)
	if steady && (!c.was.hasCopy() || c.was.id == c.node.id) {
		return // it was only too new to trust
	}
	before, earlier := s.recall(c.was)
	if !c.was.hasCopy() && before.Content == c.node.stamp.state(0).Content {
		before.Content = after.Content // never read, and at most its mode has changed
	}
	if rollback.Same(before, after) || before.Kind == ports.FileSpecial {
		return
	}
	if after.Kind == ports.FileSpecial && before.Kind == ports.FileAbsent {
		return
	}
	for _, share := range shares {
		owner, footprint := s.claims[share.Claimant], &s.footprints[share.Claimant]
		footprint.Mutations = append(footprint.Mutations, ports.Mutation{
			Path: c.path, MovedIn: movedIn, Declared: share.Declared, Doubt: share.Doubt,
			Before: s.keep(owner, before, earlier, maxStoreBytes),
			After:  s.keep(owner, after, content, maxStoreBytes/2),
		})
	}
}

// noteDestroyed and noteMade are for a folder that snapshots leave out.
func (s *settlement) noteDestroyed(folder string, shares []rollback.Share) {
	for _, share := range shares {
		s.footprints[share.Claimant].Ignored = append(s.footprints[share.Claimant].Ignored, folder)
	}
}

func (s *settlement) noteMade(folder string, shares []rollback.Share) {
	for _, share := range shares {
		s.footprints[share.Claimant].Made = append(s.footprints[share.Claimant].Made, folder)
	}
}

// learn reads a path, and copies its content for the day that it changes.
func (t *tree) learn(path string, n *node) (ports.FileState, []byte) {
	state, content := read(path, n.stamp, t.maxBytes)
	if state.Unkept == unreadable {
		n.held = refused
	} else if content != nil {
		n.id, n.stamp.size = identify(content), int64(len(content))
		_ = t.blobs.put(&n.entry, content) // it then waits for its copy, and the next command hears why
	}
	return state, content
}

// recall is the state and the content that an entry stood for.
func (t *tree) recall(e entry) (ports.FileState, []byte) {
	state := e.stamp.state(t.maxBytes)
	var content []byte
	switch e.held {
	case unread, crowded:
		return state, nil
	case refused:
		state.Unkept = unreadable
		return state, nil
	case copied:
		content = t.blobs.get(e)
	case borrowed:
		content = t.packs.get(e)
	}
	if state.Unkept = damaged; content != nil {
		state = withContent(state, content)
	}
	return state, content
}

// keep puts a content in a session's store, or else says in its state why not.
func (s *settlement) keep(owner claim, state ports.FileState, content []byte, room int64) ports.FileState {
	if content == nil || state.Kind != ports.FileRegular {
		return state
	}
	if owner.SkipBinary && rollback.IsBinary(content) {
		state.Unkept = binaryFile
		return state
	}
	own := s.disk.store(owner.SessionID)
	stored, known := s.stored[owner.SessionID]
	if !known && !own.exists() {
		return state // the session has been deleted
	} else if !known {
		stored = own.size()
	}
	if state.Unkept = noRoom; stored+int64(len(content)) <= room {
		if added, err := own.put(state.Content, content); err == nil {
			stored, state.Unkept = stored+added, ""
		}
	}
	s.stored[owner.SessionID] = stored
	return state
}

// deliver writes the footprints to the file histories.
func (s *settlement) deliver() error {
	for i, c := range s.claims {
		footprint := s.footprints[i]
		if footprint.Turn = c.Turn; s.failure != nil && c.Activity != ports.NothingRuns {
			footprint.Gap = fmt.Sprintf("What commands changed was not recorded: %v.", s.failure)
		}
		if footprint.Empty() {
			continue
		}
		own := s.disk.store(c.SessionID)
		if !c.died.IsZero() {
			own.dropTorn() // its changes never reached the journal, so they are among these
		}
		if err := own.Append(footprint); err != nil && own.exists() {
			return err
		}
	}
	return nil
}

// arrivals is the set of the files that are older than the stretch, and of which there was no copy
// under any name. They look created, but to remove one could lose it. A hard link in a
// file's place counts too, as to write to it would spoil its twin.
func (s *settlement) arrivals(changes []change) map[string]bool {
	const clockSkew = time.Second
	if len(s.claims) == 0 {
		return nil
	}
	known, stayed := map[uint64]bool{}, map[uint64]bool{}
	for _, c := range changes {
		if was := c.was.stamp; c.was.hasCopy() || was.exceeds(s.maxBytes) {
			id := was.identity()
			known[id], stayed[id] = true, stayed[id] || c.node.stamp.identity() == id
		}
	}
	moves := slices.ContainsFunc(s.claims, func(c claim) bool { return c.Moves })
	arrived := map[string]bool{}
	for _, c := range changes {
		switch now := c.node.stamp; {
		case now.kind() != ports.FileRegular, c.was.stamp.exists && now.inode == c.was.stamp.inode:
		case known[now.identity()]:
			arrived[c.path] = stayed[now.identity()] && c.was.stamp.exists
		default:
			created := cmp.Or(born(c.path), now.modified)
			if moves && !s.hasCopyLike(c.path, now) {
				created = min(created, now.modified) // a move from another disk keeps only this
			}
			arrived[c.path] = created < s.since.Add(-clockSkew).UnixNano()
		}
	}
	return arrived
}

// hasCopyLike reports whether an old file is a copy of one in the tree.
func (s *settlement) hasCopyLike(path string, now stamp) bool {
	if now.modified >= s.since.UnixNano() {
		return false
	}
	_, content := read(path, now, s.maxBytes)
	_, found := s.blobs.offsets[identify(content)]
	return found && content != nil
}
