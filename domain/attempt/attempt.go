// Package attempt holds the rules for trying a task several times: how many attempts
// a request comes to, which is the best, and how they are put into words.
package attempt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"icode/ports"
)

// Max is how many attempts one request may come to. Each takes a copy of the checkout.
const Max = 32

// Plan checks a request, and lists its attempts. The models take turns, so that a limit
// on jobs or on cost falls on all alike.
func Plan(request ports.TryRequest) ([]ports.Attempt, error) {
	models, each := request.Models, cmp.Or(request.Each, 1)
	if len(models) == 0 {
		models = []string{""}
	}
	if len(models) == 1 && request.Each == 0 {
		each = 2
	}
	switch {
	case strings.TrimSpace(request.Task) == "":
		return nil, invalid("The task is empty. Say what the attempts should do.")
	case slices.Contains(request.Models, ""):
		return nil, invalid("A model's name is empty. `icode models` lists them.")
	case each < 1 || request.Jobs < 0 || !(request.MaxCost >= 0):
		return nil, invalid("-n, --jobs and --max-cost must be more than 0.")
	case each > Max || each*len(models) > Max:
		return nil, invalid("That is more than %d attempts. Give fewer models, or a smaller -n.", Max)
	}
	attempts := make([]ports.Attempt, each*len(models))
	for i := range attempts {
		attempts[i] = ports.Attempt{Number: i + 1, Model: models[i%len(models)], State: ports.AttemptPreparing}
	}
	return attempts, nil
}

func invalid(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}

// End records how an attempt's turn has ended.
func End(a *ports.Attempt, end ports.TurnEnded) {
	a.Step, a.Answer, a.Error, a.Seconds = "", end.Answer, end.Error, float64(end.DurationMS)/1000
	if end.Check != nil {
		a.CheckPassed, a.TestsTouched = end.Check.Passed, slices.Concat(end.Check.TestsChanged, end.Check.TestsDeleted)
	}
	switch {
	case end.Outcome == ports.TurnInterrupted:
		a.State = ports.AttemptStopped
	case end.Error != nil && end.Error.Code != ports.CodeCheckFailed:
		a.State = ports.AttemptFailed
	case end.Check == nil:
		a.State = ports.AttemptFinished
	case end.Check.Passed:
		a.State = ports.AttemptPassed
	default:
		a.State = ports.AttemptCheckFailed
	}
}

// Rank puts the best first: by the check, then untouched tests, then the smaller diff.
// No diff at all counts as the largest, or doing nothing would always win.
func Rank(attempts []ports.Attempt) []ports.Attempt {
	results := []ports.AttemptState{
		ports.AttemptPassed, ports.AttemptFinished, ports.AttemptCheckFailed, ports.AttemptFailed, ports.AttemptStopped,
	}
	key := func(a ports.Attempt) []int {
		return []int{
			slices.Index(results, a.State), min(len(a.TestsTouched), 1), -min(a.Files, 1),
			a.Added + a.Removed, a.Files, a.Number,
		}
	}
	return slices.SortedFunc(slices.Values(attempts), func(a, b ports.Attempt) int {
		return slices.Compare(key(a), key(b))
	})
}

// Passed reports whether an attempt has passed its check or, with none, has finished.
func Passed(a ports.Attempt) bool {
	return a.State == ports.AttemptPassed || a.State == ports.AttemptFinished
}

// Ended reports whether an attempt will change no more.
func Ended(a ports.Attempt) bool {
	return a.State != ports.AttemptPreparing && a.State != ports.AttemptQueued && a.State != ports.AttemptWorking
}

// Result says in a few words how an attempt stands.
func Result(a ports.Attempt) string {
	words := strings.ReplaceAll(string(a.State), "_", " ")
	if len(a.TestsTouched) > 0 {
		words += ", tests changed"
	}
	return words
}

// Time is how long an attempt took.
func Time(a ports.Attempt) string {
	if a.Seconds < 60 {
		return fmt.Sprintf("%.1fs", a.Seconds)
	}
	return (time.Duration(a.Seconds) * time.Second).String()
}

// Cost is what an attempt has spent, or a dash if no price is known.
func Cost(a ports.Attempt) string {
	if a.Usage.Cost == 0 {
		return "-"
	}
	return fmt.Sprintf("$%.4f", a.Usage.Cost)
}

// Table is a heading, and a row for each attempt.
func Table(attempts []ports.Attempt) [][]string {
	rows := [][]string{{"#", "Model", "Result", "Lines", "Time", "Cost", "Session"}}
	for _, a := range attempts {
		rows = append(rows, []string{
			strconv.Itoa(a.Number), a.Model, Result(a), fmt.Sprintf("+%d -%d", a.Added, a.Removed),
			Time(a), Cost(a), cmp.Or(ports.ShortID(a.SessionID), "-"),
		})
	}
	return rows
}
