package ports

import (
	"context"
	"encoding/json"
)

// Tool is something a model can call. An error from Prepare or Run is not a
// crash: the model reads its text, so it should say what to do instead.
type Tool interface {
	Spec() ToolSpec
	// Prepare checks the arguments, a JSON object, and changes nothing.
	Prepare(ctx context.Context, arguments json.RawMessage) (Plan, error)
}

// ToolKind is a family of tools, as agent profiles name it.
type ToolKind string

// The kinds that code outside their own package asks for. The catalogue declares them all.
const (
	KindShell     ToolKind = "shell"
	KindRead      ToolKind = "filesystem.read"
	KindWrite     ToolKind = "filesystem.write"
	KindSearch    ToolKind = "search"
	KindTodo      ToolKind = "todo"
	KindSleep     ToolKind = "sleep"
	KindAskUser   ToolKind = "ask_user"
	KindWebSearch ToolKind = "web_search"
	KindWebFetch  ToolKind = "web_fetch"
	KindDocuments ToolKind = "doc_converter"
	KindMCP       ToolKind = "mcp"
	KindContext   ToolKind = "context"
	KindSkill     ToolKind = "skill"
	KindSubAgent  ToolKind = "sub_agent"
	KindThread    ToolKind = "thread"
)

// PatchTool is the name of the tool that applies a patch. Whatever guards
// edit_file or write_file guards it too.
const PatchTool = "apply_patch"

// ToolSpec describes a tool to the model and to the gate.
type ToolSpec struct {
	Name        string
	Kind        ToolKind
	Description string
	Schema      json.RawMessage // JSON Schema of the arguments
	// Qualified is an MCP tool's name in lists of tools: mcp__SERVER__TOOL.
	Qualified string
	// Grammar, in Lark, is set if the one argument is the text "input". Where a
	// format has freeform tools, the model writes that text with no JSON around it.
	Grammar string
	// Unlisted marks a tool that is not offered, though a call to it runs.
	Unlisted bool

	// Concurrent calls that stand side by side in a reply run at the same time.
	Concurrent bool
	// OncePerReply makes two calls in one reply both fail.
	OncePerReply bool
	// Polls marks a tool for which the same call with the same result is no sign of a loop.
	Polls bool
}

// Plan is a checked call that has not run yet.
type Plan struct {
	Title Title
	// Effects is everything that Run may touch. None declared counts as EffectExec.
	Effects []Effect
	Preview View
	// Identify, if set, is given the id of the call just before Run.
	Identify func(callID string)
	// Run may report output as it comes, from any goroutine, until it returns.
	// When its context ends it should return soon, with what it has so far.
	Run func(ctx context.Context, progress func(text string)) (Output, error)
	// Handover, if set, stands for all but the title.
	Handover *Handover
}

// Handover is a call that another tool carries out, under that tool's hooks and rules.
type Handover struct {
	Tool      string
	Arguments string // a JSON object
	// Note goes ahead of that tool's result, if it succeeds.
	Note string
}

// Title says in a few words what a call does, such as "read" and "README.md".
type Title struct {
	Verb    string `json:"verb"`
	Subject string `json:"subject,omitempty"`
}

// EffectKind is a way in which a call touches the world.
type EffectKind string

// The effect kinds, with what their Target is.
const (
	EffectRead    EffectKind = "read"    // an absolute path; a folder stands for all below it
	EffectWrite   EffectKind = "write"   // an absolute path
	EffectExec    EffectKind = "exec"    // a shell command
	EffectNetwork EffectKind = "network" // a URL
	EffectSession EffectKind = "session" // nothing outside the session; no target
	EffectLater   EffectKind = "later"   // what the session will do after this turn; no target
)

// Effect is one thing that a call touches.
type Effect struct {
	Kind   EffectKind `json:"kind"`
	Target string     `json:"target,omitempty"`
	Dir    string     `json:"dir,omitempty"` // where a command runs
	// Confined is set if the sandbox limits this effect: a command runs inside it.
	Confined bool `json:"confined,omitempty"`
	// Escapes is set if the sandbox is on and the model asks to act outside it.
	Escapes bool `json:"escapes,omitempty"`
	// Typed is set if the command is typed into a job. Target then starts with
	// what earlier calls have typed of the same line.
	Typed *Typing `json:"typed,omitempty"`
}

// Output is what a tool produced: Text and Images for the model, View for people.
type Output struct {
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	View   View    `json:"view,omitzero"`
	// Problem is set, in a few words such as "exit 1", when the call ran and failed.
	Problem string `json:"problem,omitempty"`
	// Lasting marks instructions that compaction must keep.
	Lasting bool `json:"lasting,omitempty"`
	// FromOutside marks text that neither the user nor the project wrote, from a tool that mostly has none.
	FromOutside bool `json:"from_outside,omitempty"`
	// Seen lists the files whose content the model now knows.
	Seen []FileStamp `json:"seen,omitempty"`
	// Revisions is what the call did to the text of files, for the check of edits, which takes it out.
	Revisions []Revision `json:"-"`
	// Gone, if set, is closed once nothing that the call started is running. Only the gate sees it.
	Gone <-chan struct{} `json:"-"`
}

// FileStamp identifies the content of a file at one moment.
type FileStamp struct {
	Path   string `json:"path"`
	Digest string `json:"digest"`
}

// CallStatus is how a call ended.
type CallStatus string

// The call statuses.
const (
	CallOK          CallStatus = "ok"
	CallFailed      CallStatus = "failed"
	CallDenied      CallStatus = "denied" // by a person, a rule or a hook; it did not run
	CallInterrupted CallStatus = "interrupted"
)

// CallInfo is what a front end needs to show a call.
type CallInfo struct {
	ID      string   `json:"call_id"`
	Tool    string   `json:"tool"`
	Kind    ToolKind `json:"kind,omitempty"`
	Title   Title    `json:"title"`
	Effects []Effect `json:"effects,omitempty"`
}

// ToolResult is the stored end of a call.
type ToolResult struct {
	CallInfo
	Output
	Status     CallStatus `json:"status"`
	DurationMS int64      `json:"duration_ms"`
}
