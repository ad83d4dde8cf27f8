package goal

import (
	"crypto/sha256"
	"encoding/json"
	"regexp"
	"slices"

	"icode/ports"
)

// Progress tells turns that get somewhere from those that go in circles. The zero value has seen nothing.
type Progress struct {
	seen   map[[sha256.Size]byte]bool
	stalls int
}

// Observe takes a turn's items, and returns how many turns running have made no progress.
// A turn makes some if a call succeeds that has not had the same outcome before, or the user joins in.
func (p *Progress) Observe(items []ports.Item) (stalls int) {
	if p.seen == nil {
		p.seen = map[[sha256.Size]byte]bool{}
	}
	// Durations and times of day differ between two runs that did the same.
	times := regexp.MustCompile(`\d+(\.\d+)? ?(s|ms|µs|secs?|seconds)\b|\d\d:\d\d:\d\d(\.\d+)?`)
	p.stalls++
	for _, item := range items {
		switch result := item.Result; {
		case item.User != nil && item.User.From == "" && item.User.Injected:
			p.stalls = 0
		case result != nil && isWork(*result):
			// These are plain values, which always marshal.
			outcome, _ := json.Marshal([]any{result.Title, result.View, times.ReplaceAllString(result.Text, "")})
			if digest := sha256.Sum256(outcome); !p.seen[digest] {
				p.seen[digest], p.stalls = true, 0
			}
		}
	}
	return p.stalls
}

func isWork(result ports.ToolResult) bool {
	idle := []ports.ToolKind{ports.KindGoal, ports.KindTodo, ports.KindSleep}
	return result.Status == ports.CallOK && !slices.Contains(idle, result.Kind)
}
