package foreign

import (
	"fmt"

	"icode/ports"
)

// The fates that an import adds to those of a migration.
const (
	FateImported ports.Fate = "imported"
	FateUpdated  ports.Fate = "updated"
	FateSkipped  ports.Fate = "skipped"
)

// Outcome reports on one source. Its ID is empty if no session was read from it.
type Outcome struct {
	ports.SessionOutcome
	Path string `json:"path"`
}

// Copy is what has become of an earlier import of a session. It is zero if there was none.
type Copy struct {
	Stored  bool
	Deleted bool
	// Continued is set if items were added or rolled back here.
	Continued bool
	Version   Version
}

// Decide says what to do with a source, and why if it is skipped. Work that was done
// here is never replaced, and what was deleted here returns only on request.
func (c Copy) Decide(id string, source Version, restoreDeleted bool) (fate ports.Fate, why string) {
	switch {
	case c.Deleted && !restoreDeleted:
		return FateSkipped, "It was imported before, and deleted here. --deleted brings it back."
	case !c.Stored:
		return FateImported, ""
	case source == c.Version, source.UnixNano < c.Version.UnixNano:
		return ports.FatePresent, ""
	case c.Continued:
		return FateSkipped, fmt.Sprintf("It has gone on both here and in its source. To have both, fork %[1]s, "+
			"delete %[1]s, and import its path with --deleted.", ports.ShortID(id))
	}
	return FateUpdated, ""
}
