package main

import (
	"fmt"
	"io"
)

// score sums up attempts.
type score struct {
	effort
	solved, attempts int
}

// report prints a Markdown table, a row as soon as it is known.
type report struct {
	out    io.Writer
	totals map[string]*score // by group
}

func newReport(out io.Writer) *report {
	fmt.Fprintln(out, "| Task | Solved | Steps | Failed calls | Tokens in | Tokens out | Cost | Ending |")
	fmt.Fprintln(out, "|---|--:|--:|--:|--:|--:|--:|---|")
	return &report{out: out, totals: map[string]*score{"open": {}, "held": {}}}
}

func (r *report) add(t task, w work, solved bool) {
	one := score{effort: w.effort, attempts: 1}
	if solved {
		one.solved = 1
	}
	r.row(t.name, one, w.ending)
	total := r.totals[t.group()]
	total.add(one.effort)
	total.solved += one.solved
	total.attempts++
}

func (r *report) finish() {
	for _, group := range []string{"open", "held"} {
		if total := r.totals[group]; total.attempts > 0 {
			r.row("**All "+group+"**", *total, "")
		}
	}
}

func (r *report) row(name string, s score, ending string) {
	fmt.Fprintf(r.out, "| %s | %d/%d | %d | %d/%d | %d | %d | $%.4f | %s |\n",
		name, s.solved, s.attempts, s.steps, s.failedCalls, s.calls, s.input, s.output, s.cost, ending)
}
