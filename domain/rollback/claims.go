package rollback

import (
	"slices"

	"icode/ports"
)

// Why a change may well be someone else's.
const (
	BesideAnother = "another session was at work too when it changed"
	BetweenTurns  = "it changed between turns, while a background job ran"
	AfterTheKill  = "it changed after icode was killed"
	besideALoss   = "it may be all that is left of a lost file"
	inHome        = "it appeared in the home folder, where other programs write too"
)

// Claimant is a session with its claim, whose Exempt paths are in order.
type Claimant struct {
	SessionID string
	ports.Claim
}

// Share says that a change goes on a claimant's record, and how.
type Share struct {
	Claimant int // its place in the list
	Declared bool
	Doubt    string
}

// Declarers gives a change to the calls that named its path.
func Declarers(claimants []Claimant, path string) []Share {
	return share(claimants, true, func(c Claimant) bool { return slices.Contains(c.Paths, path) })
}

// Suspects gives a change to the commands that were running, unless a call or a rollback accounts for it.
func Suspects(claimants []Claimant, path string) []Share {
	for _, c := range claimants {
		if _, exempt := slices.BinarySearch(c.Exempt, path); exempt || slices.Contains(c.Paths, path) {
			return nil
		}
	}
	return share(claimants, false, func(c Claimant) bool { return c.Activity != ports.NothingRuns })
}

// share has one for each session that qualifies. Where there are several, none can be sure.
func share(claimants []Claimant, declared bool, qualifies func(Claimant) bool) (shares []Share) {
	for i, c := range claimants {
		sameSession := func(s Share) bool { return claimants[s.Claimant].SessionID == c.SessionID }
		if qualifies(c) && !slices.ContainsFunc(shares, sameSession) {
			shares = append(shares, Share{Claimant: i, Declared: declared})
		}
	}
	for i, s := range shares {
		if len(shares) > 1 {
			shares[i].Doubt = BesideAnother
		} else if !declared && claimants[s.Claimant].Activity == ports.JobRuns {
			shares[i].Doubt = BetweenTurns
		}
	}
	return shares
}
