package headless

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"icode/domain/workflow"
	"icode/ports"
)

// maxFaults is how many faults a report lists.
const maxFaults = 100

// PrintWorkflows lists workflows.
func PrintWorkflows(p Printer, listings []ports.WorkflowListing) {
	if p.JSON {
		writeJSON(p.Out, map[string]any{"workflows": listings})
		return
	}
	rows := [][]string{{"ID", "Source", "Title", "Path"}}
	for _, listing := range listings {
		rows = append(rows, []string{listing.ID, listing.Source, cmp.Or(listing.Title, "-"), listing.Path})
	}
	p.table(rows)
}

// PrintWorkflowRuns lists runs.
func PrintWorkflowRuns(p Printer, records []ports.WorkflowRecord) {
	if p.JSON {
		writeJSON(p.Out, map[string]any{"runs": append([]ports.WorkflowRecord{}, records...)})
		return
	}
	if len(records) == 0 {
		writeLine(p.Out, "No workflow has run in this directory.")
		return
	}
	rows := [][]string{{"Run", "Session", "Workflow", "Started", "Outcome"}}
	for _, r := range records {
		started := r.Started.Local().Format(time.DateTime)
		rows = append(rows,
			[]string{ports.ShortID(r.ID), ports.ShortID(r.Session), r.Workflow, started, string(r.Status)})
	}
	p.table(rows)
}

// PrintWorkflowSource writes a workflow's entry: as it is, unless a terminal would act on it.
func PrintWorkflowSource(p Printer, source ports.WorkflowSource, toTerminal bool) {
	if toTerminal {
		writeLine(p.Out, strings.TrimRight(strings.ReplaceAll(source.Text, "\r\n", "\n"), "\n"))
	} else {
		_, _ = fmt.Fprint(p.Out, source.Text)
	}
}

// PrintWorkflowReport shows the result of checking a workflow, as a compiler would.
func PrintWorkflowReport(p Printer, report ports.WorkflowReport) {
	if p.JSON {
		writeJSON(p.Out, reportJSON(report))
		return
	}
	if printed := strings.TrimSpace(report.Printed.Load + report.Printed.Native); printed != "" {
		writeLine(p.Err, printed)
	}
	for _, fault := range report.Faults[:min(len(report.Faults), maxFaults)] {
		p.fault(fault)
	}
	name := report.Path
	if source := report.Source; source.ID != "" {
		name = fmt.Sprintf("%s (%s)", source.ID, source.Layout)
	}
	if report.Failed {
		writeLine(p.Out, "FAIL "+name)
		return
	}
	m := report.Manifest
	writeLine(p.Out, fmt.Sprintf("PASS %s · nodes: %d · edges: %d · outputs: %s",
		name, len(m.Nodes), len(m.Edges), strings.Join(m.Outputs, ", ")))
}

func (p Printer) fault(fault ports.WorkflowFault) {
	place := fault.File
	if fault.Line > 0 {
		place += fmt.Sprint(":", fault.Line)
	}
	if fault.Column > 0 {
		place += fmt.Sprint(":", fault.Column)
	}
	writeLine(p.Out, fmt.Sprintf("%s: %s: %s [%s]", place, severity(fault), fault.Message, fault.Code))
	if fault.Text != "" {
		writeLine(p.Out, fmt.Sprintf("%5d | %s", fault.Line, fault.Text))
	}
	if text := []rune(fault.Text); fault.Column > 0 && fault.Column <= len(text)+1 {
		writeLine(p.Out, "      | "+strings.Repeat(" ", cellWidth(string(text[:fault.Column-1])))+"^")
	}
	if fault.Hint != "" {
		writeLine(p.Out, "  hint: "+fault.Hint)
	}
}

func severity(fault ports.WorkflowFault) string {
	if fault.Warning {
		return "warning"
	}
	return "error"
}

// object is JSON whose keys are all present, as null where nothing is known.
type object = map[string]any

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func reportJSON(report ports.WorkflowReport) object {
	source, printed := report.Source, report.Printed
	var folder, graph any
	if source.Layout == workflow.Package {
		folder = filepath.Dir(source.Path)
	}
	if m := report.Manifest; m != nil {
		graph = object{"title": m.Title, "node_count": len(m.Nodes), "edge_count": len(m.Edges), "outputs": m.Outputs}
	}
	status, faults := "pass", []object{}
	if report.Failed {
		status = "fail"
	}
	for _, f := range report.Faults[:min(len(report.Faults), maxFaults)] {
		faults = append(faults, object{
			"severity": severity(f), "code": f.Code, "stage": f.Stage, "message": f.Message, "file": orNull(f.File),
			"line": orNull(f.Line), "column": orNull(f.Column), "end_line": orNull(f.EndLine),
			"end_column": orNull(f.EndColumn), "node": orNull(f.Node), "source_line": orNull(f.Text),
			"notes": []object{}, "hint": orNull(f.Hint), "traceback": orNull(f.Trace),
		})
	}
	return object{
		"version": 1, "status": status, "stages": report.Stages, "workflow": graph,
		"target": object{
			"path": report.Path, "layout": orNull(source.Layout), "workflow_id": orNull(source.ID),
			"entry": orNull(source.Path), "package_dir": folder, "source_digest": orNull(source.Digest),
			"files": orNull(len(source.Files)),
		},
		"diagnostics": faults, "diagnostics_truncated": len(report.Faults) > maxFaults, "sites_truncated": false,
		"output": object{
			"text": printed.Load + printed.Native, "truncated": printed.LoadTruncated || printed.NativeDropped > 0,
		},
	}
}
