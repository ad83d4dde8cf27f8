package trajectory

import (
	"fmt"
	"time"

	"icode/domain/trajectory"
	"icode/ports"
)

type object = map[string]any

// document is the JSON export. Its schema is iCode's, as far as the store can fill it.
type document struct {
	Schema       string       `json:"schema"`
	Session      object       `json:"session"`
	Diagnostics  object       `json:"diagnostics"`
	Overview     timeMetrics  `json:"overview"`
	TokenUsage   tokenMetrics `json:"token_usage"`
	Validation   object       `json:"validation"`
	Changes      object       `json:"change_verification"`
	Turns        []turn       `json:"turns"`
	WorkflowRuns []object     `json:"workflow_runs"`
	Findings     []finding    `json:"findings"`
}

type turn struct {
	ID         string       `json:"turn_id"`
	Number     int          `json:"turn_number"`
	FirstSeq   int          `json:"start_sequence"`
	LastSeq    int          `json:"end_sequence"`
	Start      int64        `json:"axis_start_ns"`
	End        int64        `json:"axis_end_ns"`
	Metrics    timeMetrics  `json:"metrics"`
	TokenUsage tokenMetrics `json:"token_usage"`
	Operations []operation  `json:"operations"`
}

type operation struct {
	ID        string           `json:"operation_id"`
	Parent    string           `json:"parent_operation_id,omitempty"`
	Family    ports.StepKind   `json:"family"`
	Depth     int              `json:"depth"`
	Start     int64            `json:"start_ns"`
	End       int64            `json:"end_ns"`
	Precision precision        `json:"precision"`
	Identity  string           `json:"identity"`
	Status    ports.CallStatus `json:"status"`
	Usage     ports.Usage      `json:"usage,omitzero"`
}

type finding struct {
	Key           string            `json:"evidence_key"`
	Occurrence    string            `json:"occurrence_id"`
	Rule          ports.FindingRule `json:"rule_id"`
	Severity      string            `json:"severity"`
	Deterministic bool              `json:"deterministic"`
	Precision     precision         `json:"precision"`
	Turn          int               `json:"turn_number"`
	Details       [][2]any          `json:"detail_args"`
}

func (r report) document() document {
	sum := total(r.Turns)
	doc := document{
		Schema:       "chrys.trajectory.export/1",
		Session:      object{"id": r.Session.ID, "availability": "available", "path": r.private(r.Session.Dir)},
		Diagnostics:  object{"damaged_item_count": r.Damaged},
		Overview:     timesOf(sum),
		TokenUsage:   tokensOf(sum.Usage),
		Validation:   r.validation(),
		Changes:      r.changes(),
		Turns:        []turn{},
		WorkflowRuns: []object{},
		Findings:     r.findings(),
	}
	for _, t := range r.Turns {
		operations := make([]operation, len(t.Steps))
		for i, step := range t.Steps {
			operations[i] = r.operation(step)
		}
		doc.Turns = append(doc.Turns, turn{
			ID: turnID(t.Number), Number: t.Number, FirstSeq: t.FirstSeq, LastSeq: t.LastSeq,
			Start: r.since(t.Start), End: r.since(t.End),
			Metrics: timesOf(t), TokenUsage: tokensOf(t.Usage), Operations: operations,
		})
	}
	return doc
}

func turnID(number int) string { return fmt.Sprintf("turn_%d", number) }

// since counts nanoseconds from the session's first item. A date would be too large for JavaScript's numbers.
func (r report) since(at time.Time) int64 { return int64(max(0, at.Sub(r.Turns[0].Start))) }

func (r report) operation(step ports.TimedStep) operation {
	return operation{
		ID: step.ID, Parent: step.Parent, Family: step.Kind, Depth: step.Depth,
		Start: r.since(step.Start), End: r.since(step.End()), Identity: r.identity(step),
		Precision: precisionOf(step.Kind != ports.StepCall && step.Kind != ports.StepAgent),
		Status:    step.Status, Usage: step.Usage,
	}
}

func (r report) filesIn(state trajectory.ChangeState) (count int) {
	for _, change := range r.Changes {
		if change.State == state {
			count++
		}
	}
	return count
}

func (r report) validation() object {
	v := r.Validation
	unverified := r.filesIn(trajectory.Unverified) + r.filesIn(trajectory.AfterVerify)
	firstEdit := unknown("nothing was edited")
	if v.ToFirstEdit != nil {
		firstEdit = counted(*v.ToFirstEdit)
	}
	return object{
		"funnel": object{
			"search": counted(v.Searches), "read": counted(v.Reads),
			"edit": counted(v.Edits), "verify": counted(v.Verifies),
		},
		"time_to_first_edit_ns":            firstEdit,
		"first_edit_to_first_verify_ns":    median(v.Cycles[:min(1, len(v.Cycles))]),
		"edit_verify_cycle_count":          counted(len(v.Cycles)),
		"edit_verify_cycle_median_ns":      median(v.Cycles),
		"unverified_change_count":          counted(unverified),
		"net_zero_churn_count":             counted(r.filesIn(trajectory.NetZero)),
		"repeated_failure_signature_count": counted(v.RepeatedFailures),
		"failure_recovery_median_ns":       median(v.Recoveries),
		"tool_failure_count":               counted(v.Failures),
		"tool_count":                       counted(v.Calls),
		"retry_amplification_tokens":       counted(v.LostTokens),
	}
}

func (r report) changes() object {
	rows, operations := []object{}, map[ports.Operation]int{}
	byCommand := false
	for _, change := range r.Changes {
		if change.State != trajectory.NetZero {
			operations[change.Operation]++
		}
		byCommand = byCommand || change.Estimated
		rows = append(rows, object{
			"path": r.private(change.Path), "state": change.State, "last_change_turn": change.Turn,
			"precision": precisionOf(change.Estimated), "evidence": []string{change.Step},
		})
	}
	count := func(operation ports.Operation) metric {
		return metric{Value: operations[operation], Precision: precisionOf(byCommand)}
	}
	return object{
		"files_touched": counted(len(rows)), "net_zero": counted(r.filesIn(trajectory.NetZero)), "rows": rows,
		"created": count(ports.OpCreate), "modified": count(ports.OpModify), "deleted": count(ports.OpDelete),
	}
}

func (r report) findings() []finding {
	list := make([]finding, len(r.Findings))
	for i, f := range r.Findings {
		occurrence := turnID(f.Turn)
		details := [][2]any{{amountName(f.Rule), f.Amount}}
		if f.Step != "" {
			occurrence += ":" + f.Step
			details = append(details, [2]any{"subject", r.private(f.Subject)})
		}
		list[i] = finding{
			Key: string(f.Rule) + ":v1:" + trajectory.Digest(r.Session.ID+occurrence), Occurrence: occurrence,
			Rule: f.Rule, Severity: trajectory.Severity(f.Rule), Deterministic: true,
			Precision: precisionOf(f.Estimated), Turn: f.Turn, Details: details,
		}
	}
	return list
}

func amountName(rule ports.FindingRule) string {
	switch rule {
	case ports.SlowFailure, ports.LongWait:
		return "percent"
	case ports.LostTokens:
		return "tokens"
	case ports.ContextLoad:
		return "load"
	default:
		return "count"
	}
}
