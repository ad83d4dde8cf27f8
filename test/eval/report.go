package main

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// outcome is one attempt.
type outcome struct {
	effort
	group  string
	solved bool
}

// report prints Markdown: a row for each attempt as soon as it is known, then the totals and their spread.
type report struct {
	out      io.Writer
	outcomes []outcome
}

func newReport(out io.Writer) *report {
	fmt.Fprintln(out, "| Task | Solved | Steps | Failed calls | Tokens in | Tokens out | Cost | Ending |")
	fmt.Fprintln(out, "|---|--:|--:|--:|--:|--:|--:|---|")
	return &report{out: out}
}

func (r *report) add(t task, w work, solved bool) {
	one := outcome{effort: w.effort, group: t.group(), solved: solved}
	r.outcomes = append(r.outcomes, one)
	r.row(t.name, []outcome{one}, w.ending)
}

func (r *report) finish() {
	for _, group := range []string{"open", "held"} {
		members := slices.DeleteFunc(slices.Clone(r.outcomes), func(o outcome) bool { return o.group != group })
		if len(members) > 0 {
			r.row("**All "+group+"**", members, "")
		}
	}
	if len(r.outcomes) < 2 {
		return
	}
	_, solved := sum(r.outcomes)
	low, high := wilson(solved, len(r.outcomes))
	fmt.Fprintf(r.out, "\nSolved %d of %d, with a 95%% interval of %.0f%% to %.0f%%. For one attempt:\n\n",
		solved, len(r.outcomes), 100*low, 100*high)
	fmt.Fprintln(r.out, "| | Least | Median | Most |\n|---|--:|--:|--:|")
	r.spread("Steps", func(e effort) int { return e.steps })
	r.spread("Failed calls", func(e effort) int { return e.failedCalls })
	r.spread("Tokens in", func(e effort) int { return e.input })
	r.spread("Tokens out", func(e effort) int { return e.output })
}

func (r *report) row(name string, outcomes []outcome, ending string) {
	e, solved := sum(outcomes)
	fmt.Fprintf(r.out, "| %s | %d/%d | %d | %d/%d | %d | %d | $%.4f | %s |\n",
		name, solved, len(outcomes), e.steps, e.failedCalls, e.calls, e.input, e.output, e.cost, ending)
}

func (r *report) spread(name string, of func(effort) int) {
	var values []int
	for _, o := range r.outcomes {
		values = append(values, of(o.effort))
	}
	slices.Sort(values)
	last := len(values) - 1
	median := float64(values[last/2]+values[len(values)/2]) / 2
	fmt.Fprintf(r.out, "| %s | %d | %.1f | %d |\n", name, values[0], median, values[last])
}

func sum(outcomes []outcome) (total effort, solved int) {
	for _, o := range outcomes {
		total.add(o.effort)
		if o.solved {
			solved++
		}
	}
	return total, solved
}

// wilson is the 95% score interval of a rate, which stays sound for few attempts and for rates near 0 or 1.
func wilson(solved, attempts int) (low, high float64) {
	const z = 1.96
	k, n := float64(solved), float64(attempts)
	centre, reach := k+z*z/2, z*math.Sqrt(k*(n-k)/n+z*z/4)
	return max(0, (centre-reach)/(n+z*z)), (centre + reach) / (n + z*z)
}
