package turn

import (
	"cmp"
	"context"
	"slices"
	"time"

	"icode/app/compaction"
	"icode/app/crash"
	"icode/ports"
)

const (
	inquiryTimeout = 20 * time.Second
	// localInquiries allows for a local server, which states no window until it has loaded the model.
	localInquiries = 3
	// localPatience and hostedPatience are how long a request waits for the answer. A later one is not lost.
	localPatience  = 2 * time.Second
	hostedPatience = 50 * time.Millisecond
	// crampedWindow holds the instructions and the tools, and hardly a file besides.
	crampedWindow = 16_000

	raiseWindow = "Raise the context window on the server: start Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more " +
		"(its /v1 API ignores num_ctx), or llama.cpp with -c."
)

// inquiry is the asking of a model's server for its limits.
type inquiry struct {
	made     int
	pending  chan ports.ModelFacts // nil unless an answer is awaited
	answered bool
}

// limits learns a model's limits from what its server states and counts, and keeps them in the gauge.
type limits struct {
	profile   ports.ModelProfile
	inspector ports.ModelInspector
	gauge     *Gauge
	journal   Journal
	// warnedCut keeps the warning about a cut prompt to once a turn.
	warnedCut bool
}

func (l *limits) budget() compaction.Budget {
	return compaction.Budget{
		Window:    l.gauge.Window(l.profile),
		MaxOutput: cmp.Or(l.gauge.output, l.profile.MaxOutputTokens),
		Early:     l.profile.Tuning.AutoCompact,
	}
}

// unknown reports whether only the server can know them, and has not yet said.
func (l *limits) unknown() bool {
	return l.inspector != nil && !l.gauge.inquiry.answered && (l.profile.Provider.IsLocal() || l.profile.Assumed.Window)
}

// askServerIfUnderWay leaves a conversation's first request alone: it has nothing to compact, and must not wait.
func (l *limits) askServerIfUnderWay() {
	isReply := func(item ports.Item) bool { return item.Reply != nil }
	if l.unknown() && slices.ContainsFunc(l.journal.Items(), isReply) {
		l.askServer()
	}
}

// askServer adopts the limits that the server states, now or on a later call.
func (l *limits) askServer() {
	if !l.unknown() {
		return
	}
	q, tries, patience := &l.gauge.inquiry, 1, hostedPatience
	if l.profile.Provider.IsLocal() {
		tries, patience = localInquiries, localPatience
	}
	if q.pending == nil && q.made < tries {
		q.made, q.pending = q.made+1, make(chan ports.ModelFacts, 1)
		go inspect(l.inspector, l.profile, q.pending)
	} else if len(q.pending) == 0 {
		return
	}
	select {
	case facts := <-q.pending:
		q.pending, q.answered = nil, facts.MaxContextTokens > 0
		if q.answered {
			l.adopt(facts)
		}
	case <-time.After(patience):
	}
}

// inspect may outlive its turn. Whatever keeps it from an answer leaves the limits as they were.
func inspect(inspector ports.ModelInspector, profile ports.ModelProfile, answer chan<- ports.ModelFacts) {
	ctx, cancel := context.WithTimeout(context.Background(), inquiryTimeout)
	defer cancel()
	var facts ports.ModelFacts
	_ = crash.Catch("Asking for the model's limits", func() { facts, _ = inspector.Inspect(ctx, profile) })
	answer <- facts
}

// adopt raises only a limit that was assumed, and never above the agent's own.
func (l *limits) adopt(stated ports.ModelFacts) {
	p, window := l.profile, stated.MaxContextTokens
	switch {
	case p.Assumed.Window:
		l.gauge.limit.Store(int64(min(window, cmp.Or(p.Tuning.ContextBudget, window))))
	case window < l.budget().Window:
		l.lowerWindow(window)
	}
	if output := stated.MaxOutputTokens; output > 0 && p.Assumed.Output {
		l.gauge.output = min(output, cmp.Or(p.Tuning.MaxOutput, output), l.budget().Window/2)
	}
	if window < crampedWindow && p.Assumed.Window {
		l.journal.Emit(ports.Warnf("window_small",
			"The server runs %s with a context window of only %d tokens, "+
				"so the conversation will be compacted often. %s",
			p.Name, window, raiseWindow))
	}
}

func (l *limits) lowerWindow(limit int) {
	l.gauge.limit.Store(int64(limit))
	l.journal.Emit(ports.Warnf("window_smaller",
		"The server's context window is %d tokens, not the %d expected of %s. "+
			"Set max_context_tokens: %d in a profile for it.",
		limit, l.profile.MaxContextTokens, l.profile.Name, limit))
}

// checkWindow looks for the window of a local server, which cuts a long prompt in silence.
func (l *limits) checkWindow(request ports.Request, counted ports.Usage) {
	sent, cut := l.gauge.scale.WasCut(request, counted)
	if l.profile.Provider.IsLocal() {
		l.askServer()
		if l.gauge.inquiry.answered {
			cut = cut || sent > l.budget().Window && counted.Input < sent*9/10
		} else if window, found := l.gauge.ceiling.observe(sent, counted.Input); found && window < l.budget().Window {
			l.gauge.limit.Store(int64(window))
			cut = true
		}
	}
	if cut && !l.warnedCut {
		l.warnedCut = true
		l.journal.Emit(ports.Warnf("prompt_truncated",
			"The server counted %d prompt tokens of about %d sent, "+
				"so it has cut the prompt and the model is missing part of it. %s",
			counted.Input, sent, raiseWindow))
	}
}

// ceiling finds the window of a server that does not state it: the count that stops growing although the prompt grows.
type ceiling struct {
	// highest is the largest count so far, and sent our estimate of that request.
	highest, sent int
}

func (c *ceiling) observe(sent, counted int) (window int, found bool) {
	const (
		growth   = 500  // tokens, which no rounding hides
		smallest = 1500 // below the least that servers load a model with
	)
	if counted > c.highest {
		c.highest, c.sent = counted, sent
		return 0, false
	}
	return c.highest, c.highest >= smallest && sent >= c.sent+growth && sent > c.highest
}
