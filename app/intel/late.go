package intel

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"icode/ports"
)

// lastCall is how long after an edit an answer may still be held for its check.
const lastCall = 20 * time.Second

// Late holds what servers found after an edit's result had gone. Only the turn may call Await.
type Late struct {
	mu        sync.Mutex
	texts     []string
	hasErrors bool
	// due has a channel for each late check that no answer has waited for. Its report or its last call closes it.
	due []<-chan struct{}
}

// expect notes a check under way, and returns what to call once it has been reported.
func (n *Late) expect() (reported func()) {
	check, reported := context.WithTimeout(context.Background(), lastCall)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.due = append(n.due, check.Done())
	return reported
}

func (n *Late) add(text string, hasErrors bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if text != "" {
		n.texts, n.hasErrors = append(n.texts, text), n.hasErrors || hasErrors
	}
}

// Await waits for the oldest check that is due, or until it is woken. It reports whether there was one.
func (n *Late) Await(ctx context.Context, wake <-chan struct{}) (due bool, err error) {
	n.mu.Lock()
	checks := slices.Clone(n.due)
	n.mu.Unlock()
	if len(checks) == 0 {
		return false, nil
	}
	select {
	case <-checks[0]:
		n.mu.Lock()
		defer n.mu.Unlock()
		n.due = n.due[1:]
	case <-wake:
	case <-ctx.Done():
	}
	return true, ctx.Err()
}

// News removes and returns the notice of late findings, if there are any, and says whether it lists errors.
func (n *Late) News() (notices []ports.Notice, hasErrors bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	texts, hasErrors := n.texts, n.hasErrors
	n.texts, n.hasErrors = nil, false
	if hasErrors {
		texts = append(texts, "Mend these, or say why they stay. If you have answered, give your whole answer again.")
	}
	if len(texts) == 0 {
		return nil, false
	}
	return []ports.Notice{{Text: strings.Join(texts, "\n")}}, hasErrors
}
