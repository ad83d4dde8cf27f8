package trajectory

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"icode/ports"
)

const (
	// A failure or a wait is a finding from this share of its turn, if it is also this long.
	notablePercent = 25
	notableTime    = time.Second
	// Of the results that cost at least this many tokens to keep, so many are findings.
	notableLoad   = 1000
	heaviestShown = 3
)

// Severity is error, warning or info.
func Severity(rule ports.FindingRule) string {
	switch rule {
	case ports.UnverifiedChange:
		return "error"
	case ports.ContextLoad:
		return "info"
	default:
		return "warning"
	}
}

// Wording has, for each rule, an English format that takes a finding's Amount and Subject.
func Wording() map[ports.FindingRule]string {
	return map[ports.FindingRule]string{
		ports.UnverifiedChange: "Changed files that no passing test or check followed: %d (%s)",
		ports.RepeatedCall:     "The same call %d times, with no edit between: %s",
		ports.SlowFailure:      "A failed call took %d%% of the turn: %s",
		ports.LongWait:         "Approvals and hooks took %d%% of the turn (%s)",
		ports.LostTokens:       "Replies that failed cost %d tokens (%s of the turn's)",
		ports.NetZeroChurn:     "Files that ended as they began: %d (%s)",
		ports.ContextLoad:      "Keeping one result in context cost about %d tokens: %s",
	}
}

// Label says what a call did, such as "read README.md".
func Label(step ports.TimedStep) string {
	return strings.TrimSpace(cmp.Or(step.Title.Verb, step.Name) + " " + step.Title.Subject)
}

func (t *turn) findings() (found []ports.TurnFinding) {
	share := func(took time.Duration) (percent int, notable bool) {
		percent = int(100 * float64(took) / float64(max(1, t.Elapsed)))
		return percent, percent >= notablePercent && took >= notableTime
	}
	for _, step := range t.Steps {
		isOwnCall := step.Depth == 0 && (step.Kind == ports.StepCall || step.Kind == ports.StepAgent)
		if percent, notable := share(step.Took); notable && isOwnCall && step.Status == ports.CallFailed {
			found = append(found, ports.TurnFinding{
				Rule: ports.SlowFailure, Turn: t.Number, Amount: percent, Step: step.ID, Subject: Label(step),
			})
		}
	}
	if percent, notable := share(t.Wait); notable {
		found = append(found, ports.TurnFinding{
			Rule: ports.LongWait, Turn: t.Number, Amount: percent, Subject: Brief(t.Wait), Estimated: true,
		})
	}
	if t.lost > 0 {
		percent := min(100, 100*t.lost/max(1, t.Usage.Input+t.Usage.Output))
		found = append(found, ports.TurnFinding{
			Rule: ports.LostTokens, Turn: t.Number, Amount: t.lost, Subject: strconv.Itoa(percent) + "%",
			Estimated: t.Usage.Estimated,
		})
	}
	return found
}

// changeFindings has one finding for each rule, at the latest of the changes that it counts.
func changeFindings(changes []Change, dir string) (found []ports.TurnFinding) {
	unverified, churn := ports.TurnFinding{Rule: ports.UnverifiedChange}, ports.TurnFinding{Rule: ports.NetZeroChurn}
	for _, change := range changes {
		if change.State == Verified {
			continue
		}
		finding := &unverified
		if change.State == NetZero {
			finding = &churn
		}
		if finding.Amount == 0 || change.Turn > finding.Turn {
			finding.Turn, finding.Step, finding.Subject = change.Turn, change.Step, ports.RelPath(dir, change.Path)
		}
		finding.Amount++
		finding.Estimated = finding.Estimated || change.Estimated
	}
	found = []ports.TurnFinding{unverified, churn}
	return slices.DeleteFunc(found, func(f ports.TurnFinding) bool { return f.Amount == 0 })
}

// repeats finds the calls that one agent made again in a turn. After an edit the same call may well tell more.
func repeats(calls []call) (found []ports.TurnFinding) {
	type sameCall struct {
		session, fingerprint string
		turn, edits          int
	}
	index, edits := map[sameCall]int{}, 0
	for _, c := range calls {
		if c.edited() {
			edits++
		} else if c.Fingerprint != "" {
			key := sameCall{c.session, c.Fingerprint, c.turn, edits}
			if _, seen := index[key]; !seen {
				index[key] = len(found)
				found = append(found, ports.TurnFinding{
					Rule: ports.RepeatedCall, Turn: c.turn, Subject: Label(c.TimedStep),
				})
			}
			found[index[key]].Amount++
			found[index[key]].Step = c.ID
		}
	}
	return slices.DeleteFunc(found, func(f ports.TurnFinding) bool { return f.Amount < 2 })
}

// heaviest finds the main agent's results that cost most to keep: their size,
// times the requests that carried them before a compaction took them out.
func heaviest(tree ports.SessionTree) (found []ports.TurnFinding) {
	type carried struct {
		item  ports.Item
		since int // the requests before it
	}
	var live []carried
	requests := 0
	dropThrough := func(seq int) {
		for ; len(live) > 0 && live[0].item.Seq <= seq; live = live[1:] {
			item, result := live[0].item, live[0].item.Ended()
			if load := len(result.Text) / ports.BytesPerToken * (requests - live[0].since); load >= notableLoad {
				found = append(found, ports.TurnFinding{
					Rule: ports.ContextLoad, Turn: item.Turn, Amount: load, Step: stepID(tree.Session.ID, item.Seq),
					Subject: Label(ports.TimedStep{Name: result.Tool, Title: result.Title}), Estimated: true,
				})
			}
		}
	}
	for _, item := range tree.Items {
		switch {
		case item.Reply != nil:
			requests++
		case item.Ended() != nil:
			live = append(live, carried{item, requests})
		case item.Compaction != nil:
			dropThrough(item.Compaction.Through)
		}
	}
	dropThrough(math.MaxInt)
	slices.SortStableFunc(found, func(a, b ports.TurnFinding) int { return b.Amount - a.Amount })
	return found[:min(len(found), heaviestShown)]
}
