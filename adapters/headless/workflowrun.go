package headless

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

// lastWordsBytes is how much of a failed node's prints goes with its error.
const lastWordsBytes = 2000

// WorkflowRunner carries out one run of a workflow and reports on it.
type WorkflowRunner struct {
	Printer
	Workflows ports.Workflows
	Quiet     bool
	// OutIsTerminal keeps control characters in the outputs from being written as they are.
	OutIsTerminal bool
	Colour        bool // in progress lines
}

type runJSON struct {
	SessionID string `json:"session_id"`
	RunID     string `json:"run_id"`
	ports.RunEnding
	Duration    float64            `json:"duration"`
	Cost        float64            `json:"cost_usd"`
	Diagnostics object             `json:"diagnostics"`
	Outputs     []ports.NodeOutput `json:"outputs"`
}

// Run writes the outputs that there are, whatever the outcome, and fails unless the run completed.
func (r WorkflowRunner) Run(ctx context.Context, request ports.WorkflowRequest) error {
	watch := &runProgress{
		Printer: r.Printer, progress: progress{out: r.Err, colour: r.Colour},
		began: map[string]time.Time{}, printed: map[string]string{}, warned: map[ports.Warning]bool{},
	}
	if r.Quiet || r.JSON {
		watch.out = io.Discard
	}
	run, err := r.Workflows.Start(ctx, request, watch.observe)
	if err != nil {
		return err
	}
	result := run.Wait()
	if err := r.write(result); err != nil {
		return ports.Errorf(ports.CodeOther, "The outputs could not be written: %w.", err)
	}
	if result.Outcome == ports.RunCompleted {
		return nil
	}
	return &taskError{sessionID: result.Run.Session, err: runError(result, watch.failure, watch.lastWords)}
}

func (r WorkflowRunner) write(result ports.WorkflowResult) error {
	var text strings.Builder
	if printed := result.Printed; r.JSON {
		writeJSON(&text, runJSON{
			SessionID: result.Run.Session, RunID: result.Run.ID, RunEnding: result.RunEnding, Cost: result.Cost,
			Duration: float64(result.Duration.Milliseconds()) / 1000,
			Outputs:  append([]ports.NodeOutput{}, result.Outputs...),
			Diagnostics: object{
				"load":   object{"text": printed.Load, "truncated": printed.LoadTruncated},
				"native": object{"text": printed.Native, "dropped_bytes": printed.NativeDropped},
			},
		})
	} else {
		if stray := strings.TrimSpace(printed.Load + printed.Native); stray != "" {
			writeLine(r.Err, stray)
		}
		for i, output := range result.Outputs {
			if i > 0 {
				text.WriteByte('\n')
			}
			if r.OutIsTerminal {
				output.Text = termtext.Safe(output.Text)
			}
			text.WriteString(strings.TrimSuffix(output.Text, "\n") + "\n")
		}
	}
	_, err := io.WriteString(r.Out, text.String())
	return err
}

func runError(result ports.WorkflowResult, failure ports.NodeFailure, printed string) *ports.Error {
	code, what := ports.Code(result.Outcome), result.Error
	switch {
	case result.Node != "":
		place := ""
		if failure.Line > 0 {
			place = fmt.Sprintf(" at %s:%d", failure.File, failure.Line)
		}
		what = fmt.Sprintf("The node %q failed%s: %s.", result.Node, place, strings.TrimSuffix(result.Error, "."))
	case result.Reason == ports.ReasonDeadline:
		code = ports.CodeTimeout
	case result.Reason == ports.ReasonMaxCost:
		code = ports.CodeMaxCost
	case result.Outcome == ports.RunCancelled:
		code, what = ports.CodeInterrupted, "Interrupted."
	}
	command := fmt.Sprintf("icode workflow run %s --resume %s", result.Run.Workflow, ports.ShortID(result.Run.ID))
	if code == ports.CodeMaxCost {
		command += " --max-cost USD"
	}
	err := ports.Errorf(code, "%s Go on with `%s`.", what, command)
	if printed = strings.TrimSpace(printed); printed != "" {
		printed = "\nIt last printed:\n" + printed
	}
	err.Detail = strings.TrimSpace(strings.TrimSpace(failure.Trace) + printed)
	return err
}

// runProgress writes what a run is doing, one line at a time.
type runProgress struct {
	Printer
	progress
	began   map[string]time.Time // of the activations that run
	printed map[string]string    // the end of what their attempts have printed
	warned  map[ports.Warning]bool
	// failure is the first that no retry follows, which is the one that ends the run.
	failure   ports.NodeFailure
	failed    bool
	lastWords string // what that attempt printed
}

func (p *runProgress) observe(event ports.WorkflowEvent) {
	switch {
	case event.Started != nil:
		start := event.Started
		p.line(dim, "•", fmt.Sprintf("%s · run %s · session %s",
			start.Title, ports.ShortID(start.ID), ports.ShortID(start.Session)))
	case event.Changed != nil:
		p.changed(*event.Changed)
	case event.Emitted != "":
		for line := range strings.SplitSeq(strings.TrimRight(event.Emitted, "\n"), "\n") {
			p.line(dim, " ", label(event.Activation)+" "+line)
		}
	case event.Printed != "":
		p.printed[event.Activation] = clip.Tail(p.printed[event.Activation]+event.Printed, lastWordsBytes)
	case event.Opened != nil:
		p.warnOnce(event.Opened.Warnings...)
	}
	switch inner := event.Event.(type) {
	case ports.Warning:
		p.warnOnce(inner)
	case ports.CallStarted:
		p.line(cyan, "→", label(event.Activation)+" "+callText(inner.Title))
	case ports.Retrying:
		p.line(yellow, "↻", label(event.Activation)+" "+retryText(inner))
	default:
	}
}

func (p *runProgress) warnOnce(warnings ...ports.Warning) {
	for _, warning := range warnings {
		if !p.warned[warning] {
			p.warned[warning] = true
			p.Warn(warning)
		}
	}
}

// label names an activation, with its round after the first.
func label(activation string) string {
	at := strings.LastIndex(activation, "@iter#")
	if node, round := activation[:at], activation[at+len("@iter#"):]; round != "1" {
		return "[" + node + " " + round + "]"
	}
	return "[" + activation[:at] + "]"
}

func (p *runProgress) changed(a ports.Activation) {
	name := label(a.ID)
	if a.State == ports.NodeRunning || a.State == ports.NodeCompleted {
		delete(p.printed, a.ID)
	}
	switch {
	case a.State == ports.NodeRunning:
		p.began[a.ID] = time.Now()
		p.line(cyan, "▸", name+" running")
	case a.State == ports.NodeCompleted && a.Restored:
		p.line(dim, "✓", name+" completed earlier")
	case a.State == ports.NodeCompleted:
		p.line(green, "✓", name+" completed · "+seconds(time.Since(p.began[a.ID]).Milliseconds()))
	case a.State == ports.NodeRetrying:
		cause := clip.Line(a.Failure.Message, 300)
		p.line(yellow, "↻", fmt.Sprintf("%s attempt %d failed: %s", name, a.Attempt, cause))
	case a.State == ports.NodeFailed:
		p.line(red, "✗", name+" failed: "+clip.Line(a.Failure.Message, 300))
		if !p.failed {
			p.failure, p.lastWords, p.failed = *a.Failure, p.printed[a.ID], true
		}
	case a.State == ports.NodeSkipped, a.State == ports.NodeCancelled:
		p.line(dim, "–", name+" "+string(a.State))
	}
}
