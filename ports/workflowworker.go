package ports

import (
	"context"
	"fmt"
)

// Pythons finds and starts the interpreters that run workflows.
type Pythons interface {
	// Find runs nothing. The path is that of a virtual environment or an executable; "" is the one on the PATH.
	Find(path string) (Interpreter, error)
	// Start runs none of the workflow's code. It fails with a *WorkflowFault, or the context's error.
	Start(ctx context.Context, python Interpreter, dir string) (Worker, error)
}

// Interpreter is a Python executable.
type Interpreter struct {
	Path string
	// Fingerprint changes with the executable, and with the module that icode gives it.
	Fingerprint string
}

// Worker is the Python process of one run. It is safe for concurrent use.
type Worker interface {
	// Version is that of Python, such as 3.12.1.
	Version() string
	// Load runs the workflow's top level. It fails with a *WorkflowFault, or the context's error.
	Load(ctx context.Context, source WorkflowSource) (LoadedGraph, error)
	// Call fails with a *NodeFailure, or the context's error.
	Call(ctx context.Context, call WorkerCall) (StepResult, error)
	// Close ends the process and all that it started.
	Close() WorkerOutput
}

// LoadedGraph is a manifest, with the place at which each node was declared.
type LoadedGraph struct {
	Manifest Manifest            `json:"manifest"`
	Sites    map[string]CodeSite `json:"sites"`
}

// CodeSite is a line of the user's code.
type CodeSite struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"source_line"`
}

// WorkerCall is a step for Python to do.
type WorkerCall struct {
	StepKey
	Input   NodeValue
	Sources []NodeOutput // for a join
	// Emit and Print must not wait. Neither is called after Call returns.
	Emit, Print func(text string)
	// Ask is nil if nobody attends the run.
	Ask func(ctx context.Context, form Form) ([]Choice, error)
}

// WorkerOutput is what a worker wrote outside the nodes: as it loaded, and straight to its descriptors.
type WorkerOutput struct {
	Load          string
	LoadTruncated bool
	Native        string
	NativeDropped int
}

// WorkflowFault is something wrong with a workflow. Unknown parts are zero.
type WorkflowFault struct {
	Warning bool   `json:"-"`
	Stage   string `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
	CodeSite
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Node      string `json:"node"`
	Hint      string `json:"hint"`
	Trace     string `json:"traceback"`
}

// Faultf makes a fault that has no place yet.
func Faultf(code, format string, args ...any) *WorkflowFault {
	return &WorkflowFault{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (f *WorkflowFault) Error() string { return f.Message }

// WorkflowReport is the result of checking a workflow.
type WorkflowReport struct {
	Path string
	// Source is filled in as far as the check came.
	Source   WorkflowSource
	Manifest *Manifest
	Stages   []StageResult
	Faults   []WorkflowFault
	Printed  WorkerOutput
	Failed   bool
}

// StageResult is how one stage of a check went: pass, fail or skipped.
type StageResult struct {
	Name   string `json:"name"`
	Status string `json:"status"`
}

// WorkflowRuns is the folder of the runs, in the storage root.
const WorkflowRuns = "workflow-runs"

// RunStore keeps the journals of workflow runs. Its errors are coded.
type RunStore interface {
	// Claim opens a journal for writing, and creates it if need be. It fails with CodeSessionBusy
	// if another holds it. A claim lasts until the journal is closed or its process dies.
	Claim(runID string) (RunJournal, error)
	Read(runID string) ([]JournalEntry, error)
	// List gives every run, newest first.
	List() ([]WorkflowRecord, error)
	// Delete removes a run. It fails with CodeSessionBusy if that is claimed.
	Delete(runID string) error
}

// RunJournal is the claim on one run. What Append wrote survives the death of the process.
type RunJournal interface {
	Append(JournalEntry) error
	Close() error
}

// JournalEntry is an event, or a step that is done.
type JournalEntry struct {
	WorkflowEvent
	Key    StepKey    `json:"key,omitzero"`
	Result StepResult `json:"result,omitzero"`
}
