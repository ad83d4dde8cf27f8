package trajectory

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"icode/ports"
)

func table(rows [][]string) ([]byte, error) {
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}

type column struct {
	name string
	metric
}

func columns(t ports.TimedTurn) []column {
	times, tokens := timesOf(t), tokensOf(t.Usage)
	return []column{
		{"elapsed_ns", times.Elapsed},
		{"compute_cp_ns", times.Compute},
		{"response_cp_ns", times.Response},
		{"exclusive_work_ns", times.Work},
		{"parallelism", times.Parallelism},
		{"overlap_gain_ns", times.Overlap},
		{"wall_model_ns", times.Wall["model"]},
		{"wall_tools_ns", times.Wall["tools"]},
		{"wall_wait_ns", times.Wall["wait"]},
		{"wall_idle_ns", times.Wall["idle"]},
		{"tokens_input", tokens.Input},
		{"tokens_output", tokens.Output},
		{"tokens_reasoning", tokens.Reasoning},
		{"tokens_cache_read", tokens.CacheRead},
		{"tokens_cache_creation", tokens.CacheWrite},
	}
}

// turnRows has each turn's figures, and then their precisions in the same order.
func (r report) turnRows() [][]string {
	header, precisions := []string{"turn_number", "turn_id", "start_sequence"}, []string{}
	for _, c := range columns(ports.TimedTurn{}) {
		header = append(header, c.name)
		precisions = append(precisions, strings.TrimSuffix(c.name, "_ns")+"_precision")
	}
	precisions[0] = "precision"
	rows := [][]string{append(header, precisions...)}
	for _, t := range r.Turns {
		row, precisions := []string{strconv.Itoa(t.Number), turnID(t.Number), strconv.Itoa(t.FirstSeq)}, []string{}
		for _, c := range columns(t) {
			value := ""
			if c.Value != nil {
				value = fmt.Sprint(c.Value)
			}
			row, precisions = append(row, value), append(precisions, string(c.Precision))
		}
		rows = append(rows, append(row, precisions...))
	}
	return rows
}

func (r report) findingRows() [][]string {
	rows := [][]string{{
		"rule_id", "severity", "turn_number", "evidence_key", "occurrence_id", "deterministic", "precision", "details",
	}}
	// Only a detail's value is not our own text. Encoded, it holds nothing that could start
	// a cell or a formula, whichever separator a spreadsheet splits at.
	harmless := strings.NewReplacer("%2F", "/", "%3A", ":", "+", "%20")
	for _, f := range r.findings() {
		var details []string
		for _, pair := range f.Details {
			details = append(details, fmt.Sprint(pair[0], "=", harmless.Replace(url.QueryEscape(fmt.Sprint(pair[1])))))
		}
		rows = append(rows, []string{
			string(f.Rule), f.Severity, strconv.Itoa(f.Turn), f.Key, f.Occurrence, "True", string(f.Precision),
			strings.Join(details, ";"),
		})
	}
	return rows
}
