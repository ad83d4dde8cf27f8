package trajectory

import (
	"slices"
	"time"

	"icode/ports"
)

// precision says how far a figure can be trusted.
type precision string

const (
	exact     precision = "exact"
	estimated precision = "estimated"
	missing   precision = "missing"
)

func precisionOf(isEstimated bool) precision {
	if isEstimated {
		return estimated
	}
	return exact
}

// metric is a figure. Its value is an integer, a ratio, or nil if it is missing.
type metric struct {
	Value     any       `json:"value"`
	Precision precision `json:"precision"`
	Reason    *string   `json:"reason"`
}

func counted[N int | time.Duration](value N) metric {
	return metric{Value: int64(value), Precision: exact}
}
func unknown(reason string) metric { return metric{Precision: missing, Reason: &reason} }

// inferred is for a figure that rests on when steps began, which the store does not hold.
func inferred(value any) metric {
	return metric{Value: value, Precision: estimated, Reason: new("inferred from when items were stored")}
}

func share(part, whole time.Duration) metric {
	if whole == 0 {
		return unknown("no time elapsed")
	}
	return inferred(float64(part) / float64(whole))
}

func median(times []time.Duration) metric {
	if len(times) == 0 {
		return unknown("it never happened")
	}
	sorted := slices.Sorted(slices.Values(times))
	return counted((sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2)
}

type timeMetrics struct {
	Elapsed     metric            `json:"elapsed_ns"`
	Compute     metric            `json:"compute_cp_ns"`
	Response    metric            `json:"response_cp_ns"`
	Work        metric            `json:"exclusive_work_ns"`
	Parallelism metric            `json:"parallelism"`
	Overlap     metric            `json:"overlap_gain_ns"`
	Wall        map[string]metric `json:"wall_time_ns"`
	Utilization map[string]metric `json:"utilization"`
	Tokens      metric            `json:"usage_tokens"`
}

func timesOf(t ports.TimedTurn) timeMetrics {
	spent := func(d time.Duration) metric { return inferred(int64(d)) }
	busy := t.Model + t.Tools
	return timeMetrics{
		Elapsed:     counted(t.Elapsed),
		Compute:     spent(busy),
		Response:    spent(busy + t.Wait),
		Work:        spent(t.Work),
		Parallelism: share(t.Work, t.Elapsed),
		Overlap:     spent(max(0, t.Work-busy)),
		Wall: map[string]metric{
			"model": spent(t.Model), "tools": spent(t.Tools), "wait": spent(t.Wait), "idle": spent(t.Idle),
		},
		Utilization: map[string]metric{"model": share(t.Model, t.Elapsed), "tools": share(t.Tools, t.Elapsed)},
		Tokens:      tokens(t.Usage, t.Usage.Input+t.Usage.Output),
	}
}

type tokenMetrics struct {
	Input      metric `json:"input"`
	Output     metric `json:"output"`
	Reasoning  metric `json:"reasoning"`
	CacheRead  metric `json:"cache_read"`
	CacheWrite metric `json:"cache_creation"`
	Cost       metric `json:"cost_usd"`
}

func tokens(u ports.Usage, value any) metric {
	if u.Estimated {
		return metric{Value: value, Precision: estimated, Reason: new("a server reported no usage that could be believed")}
	}
	return metric{Value: value, Precision: exact}
}

func tokensOf(u ports.Usage) tokenMetrics {
	// The store cannot tell a count of zero from one that the server left out.
	optional := func(count int) metric {
		if count == 0 {
			return unknown("none was reported")
		}
		return tokens(u, count)
	}
	cost := unknown("no price is known")
	if u.Cost > 0 {
		cost = tokens(u, u.Cost)
	}
	return tokenMetrics{
		Input: tokens(u, u.Input), Output: tokens(u, u.Output), Reasoning: optional(u.Reasoning),
		CacheRead: optional(u.CacheRead), CacheWrite: optional(u.CacheWrite), Cost: cost,
	}
}

// total adds up the times and the usage of turns.
func total(turns []ports.TimedTurn) (sum ports.TimedTurn) {
	for _, t := range turns {
		sum.Elapsed, sum.Work, sum.Usage = sum.Elapsed+t.Elapsed, sum.Work+t.Work, sum.Usage.Plus(t.Usage)
		sum.Model, sum.Tools = sum.Model+t.Model, sum.Tools+t.Tools
		sum.Wait, sum.Idle = sum.Wait+t.Wait, sum.Idle+t.Idle
	}
	return sum
}
