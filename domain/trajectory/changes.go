package trajectory

import (
	"maps"
	"slices"
	"time"

	"icode/ports"
)

// ChangeState says whether anything vouches for a file's last change.
type ChangeState string

// The change states.
const (
	Verified    ChangeState = "verified"     // a verifying command began after it, and passed
	AfterVerify ChangeState = "after_verify" // the last one that passed began before it
	Unverified  ChangeState = "unverified"   // none passed
	NetZero     ChangeState = "net_zero"     // the file ended as it began
)

// Change is a file that the agent changed.
type Change struct {
	Path  string
	State ChangeState
	// Turn and Step are those of its last change.
	Turn      int
	Step      string
	Operation ports.Operation
	Estimated bool
}

// absent stands in place of the digest of a file that is not there.
const absent = "absent"

// file follows a path through the calls.
type file struct {
	Change
	changedAt time.Time
	// first and last are the digests before its first change and now, or empty if they are unknown.
	first, last string
}

type files map[string]*file

func (all files) get(path string) *file {
	if all[path] == nil {
		all[path] = &file{Change: Change{Path: path}}
	}
	return all[path]
}

func (f *file) change(c call, digest string) {
	if f.Step == "" {
		f.first = f.last
	}
	f.Turn, f.Step, f.changedAt, f.last, f.Estimated = c.turn, c.ID, c.End(), digest, false
}

// changes takes the calls in the order in which they ended.
func changes(calls []call, snapshots map[int][]string) (list []Change) {
	all, edited := files{}, map[int]map[string]bool{}
	firstCommand := map[int]call{}
	var passed *call
	for _, c := range calls {
		if edited[c.turn] == nil {
			edited[c.turn] = map[string]bool{}
		}
		all.follow(c, edited[c.turn])
		_, known := firstCommand[c.turn]
		if !known && c.class == classOther && c.result.View.Terminal != nil {
			firstCommand[c.turn] = c
		}
		if c.verified() && (passed == nil || !c.Start.Before(passed.Start)) {
			passed = &c
		}
	}
	// A snapshot tells the turn and not the command. The first one never blames a change that was verified.
	for turn, command := range firstCommand {
		for _, path := range snapshots[turn] {
			if f := all.get(path); !edited[turn][path] {
				f.changeByCommand(command)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if f := all[path]; f.Step != "" {
			list = append(list, f.judged(passed))
		}
	}
	return list
}

func (all files) follow(c call, edited map[string]bool) {
	if c.edited() {
		for _, diff := range c.result.View.Diffs() {
			f, digest := all.get(diff.Path), ""
			if diff.Created || diff.MovedFrom != "" {
				f.last = absent
			}
			if diff.Deleted {
				digest = absent
			}
			f.change(c, digest)
			edited[diff.Path] = true
			if diff.MovedFrom != "" {
				all.get(diff.MovedFrom).change(c, absent)
				edited[diff.MovedFrom] = true
			}
		}
	}
	for _, stamp := range c.result.Seen {
		all.get(stamp.Path).last = stamp.Digest
	}
}

func (f *file) changeByCommand(command call) {
	if f.Step == "" || command.End().After(f.changedAt) {
		f.change(command, "")
		f.Estimated = true
	}
	f.first = ""
}

func (f *file) judged(passed *call) Change {
	change := f.Change
	switch {
	case f.first != "" && f.first == f.last:
		change.State = NetZero
	case passed == nil:
		change.State = Unverified
	case passed.Start.Before(f.changedAt):
		change.State = AfterVerify
	default:
		change.State, change.Estimated = Verified, change.Estimated || passed.unsure
	}
	switch {
	case f.last == absent:
		change.Operation = ports.OpDelete
	case f.first == absent:
		change.Operation = ports.OpCreate
	default:
		change.Operation = ports.OpModify
	}
	return change
}
