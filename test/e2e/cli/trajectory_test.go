//go:build unix

package cli

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// formulaFile would start a formula in a spreadsheet that splits at commas, semicolons or tabs.
const formulaFile = "secret;=1+1,@x\t-2.txt"

func tracedSession(t *testing.T) (*harness.World, string) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.UnverifiedWork(formulaFile)...)
	return w, w.Run("run", "A secret task", "-a", "Code", "--json").Answer().SessionID
}

type trajectoryReport struct {
	Schema     string
	TokenUsage map[string]struct{ Value any } `json:"token_usage"`
	Changes    struct {
		Rows []struct{ Path, State, Precision string }
	} `json:"change_verification"`
	Findings []struct {
		Rule string `json:"rule_id"`
	}
}

func reportOf(w *harness.World, id string) (report trajectoryReport) {
	w.Run("trajectory", "--session", id, "--format", "json", "--out", "-", "--include-sensitive").OK().Decode(&report)
	return report
}

func TestTrajectoryFormats(t *testing.T) {
	w, id := tracedSession(t)
	for _, format := range []string{"perfetto", "json", "csv", "findings-csv"} {
		run := w.Run("trajectory", "export", "--session", id[:8], "--format", format, "--out", "out/"+format).OK()
		harness.Contains(t, run.Stdout, "Wrote "+format+" export to out/"+format+" (1 turn, ")
		harness.Lacks(t, w.Read("out/"+format), "secret", "missing.txt", "pytest", w.Dir)
	}

	var trace struct {
		TraceEvents []struct {
			Ph, Cat      string
			Tid, TS, Dur int
		}
	}
	harness.Must(t, json.Unmarshal([]byte(w.Read("out/perfetto")), &trace))
	counts, free := map[string]int{}, map[int]int{}
	for _, e := range trace.TraceEvents {
		counts[e.Cat]++
		if e.Ph == "X" {
			harness.Equal(t, "slices cross", e.TS < free[e.Tid], false)
			free[e.Tid] = e.TS + e.Dur
		}
	}
	harness.List(t, "slices and arrows",
		[]int{counts["model.exchange"], counts["tool.operation"], counts["sub_agent"], counts["flow"]}, 6, 3, 1, 2)

	report := reportOf(w, id)
	harness.Equal(t, "schema", report.Schema, "chrys.trajectory.export/1")
	harness.Equal[any](t, "input, with the sub-agent's", report.TokenUsage["input"].Value, 6000.0)
	harness.Equal(t, "change", report.Changes.Rows[0].Path+" "+report.Changes.Rows[0].State,
		w.Path(formulaFile)+" after_verify")
	harness.Equal(t, "finding", report.Findings[0].Rule, "unverified-change")

	rows, err := csv.NewReader(strings.NewReader(w.Read("out/csv"))).ReadAll()
	harness.Must(t, err)
	harness.List(t, "cells", []string{rows[0][13], rows[1][13], rows[0][18], rows[0][32], rows[1][32]},
		"tokens_input", "6000", "precision", "tokens_cache_creation_precision", "missing")

	findings := w.Run("trajectory", "-s", id, "-f", "findings-csv", "-o", "-", "--include-sensitive").OK().Stdout
	harness.Contains(t, findings, "count=1;subject=secret%3B%3D1%2B1%2C%40x%09-2.txt")
	harness.Equal(t, "a formula", regexp.MustCompile(`[,;\t\n ]"?[=+@-]`).FindString(findings), "")
}

func TestTrajectoryReplacesNothingUnasked(t *testing.T) {
	w, id := tracedSession(t)
	w.Write("mine.json", "mine")
	harness.Must(t, os.Symlink(filepath.Join(w.Config, "sessions"), w.Path("link")))
	databases, err := filepath.Glob(w.Path("link/*.db"))
	harness.Must(t, err)

	harness.Contains(t, w.Run("trajectory", "-s", id, "-o", "mine.json").Exits(1).Stderr, "--force")
	harness.Equal(t, "kept", w.Read("mine.json"), "mine")
	harness.Contains(t, w.Run("trajectory", "-s", id, "-o", databases[0], "--force").Exits(1).Stderr, "session store")
	harness.Contains(t, w.Run("trajectory", "-s", id, "-o", ".", "--force").Exits(1).Stderr, "is a folder")
	w.Run("trajectory", "-s", "ffff", "-o", "x").Exits(1)
	harness.Contains(t, w.Run("trajectory", "--events", "events.jsonl", "-o", "x").Exits(2).Stderr, "--session")
	w.Run("trajectory", "-s", id).Exits(2)
	w.Run("trajectory", "-s", id, "-o", "mine.json", "--force").OK()
	harness.Contains(t, w.Read("mine.json"), "traceEvents")
}

func TestTrajectorySeesWhatACommandChanged(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Call("shell", fake.Args{"command": "echo a >a.txt"}),
		fake.Call("shell", fake.Args{"command": "cat a.txt"}), fake.Say("Done."))
	id := w.Run("run", "Go", "-a", "Code", "--json").Answer().SessionID

	row := reportOf(w, id).Changes.Rows[0]
	harness.List(t, "row", []string{row.Path, row.State, row.Precision}, w.Path("a.txt"), "unverified", "estimated")
	w.Run("config", "set", string(ports.VerifyCommands), "make ci, cat").OK()
	harness.Equal(t, "with its own commands", reportOf(w, id).Changes.Rows[0].State, "verified")
}

func TestExportForHarbor(t *testing.T) {
	w, id := tracedSession(t)
	type step struct {
		Source string
		Calls  []struct {
			ID string `json:"tool_call_id"`
		} `json:"tool_calls"`
		Observation struct {
			Results []struct {
				Call string              `json:"source_call_id"`
				Refs []map[string]string `json:"subagent_trajectory_ref"`
			}
		}
	}
	var atif struct {
		Steps     []step
		Totals    map[string]any `json:"final_metrics"`
		SubAgents []struct {
			ID string `json:"trajectory_id"`
		} `json:"subagent_trajectories"`
	}
	harness.Must(t, json.Unmarshal([]byte(w.Run("sessions", "export", id, "-f", "atif").OK().Stdout), &atif))

	var replies []step
	for _, s := range atif.Steps {
		if s.Source == "agent" {
			replies = append(replies, s)
		}
	}
	harness.Equal(t, "replies", len(replies), 4)
	result := replies[1].Observation.Results[0]
	harness.Equal(t, "call", result.Call, replies[1].Calls[0].ID)
	harness.Equal(t, "sub-agent", result.Refs[0]["trajectory_id"], atif.SubAgents[0].ID)
	harness.Equal[any](t, "input", atif.Totals["total_prompt_tokens"], 6000.0)
}
