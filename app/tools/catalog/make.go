package catalog

import (
	"context"
	"time"

	"icode/app/intel"
	threads "icode/app/thread"
	"icode/app/tools"
	"icode/app/tools/ask"
	"icode/app/tools/codeintel"
	"icode/app/tools/cron"
	"icode/app/tools/documents"
	"icode/app/tools/files"
	"icode/app/tools/memory"
	"icode/app/tools/message"
	"icode/app/tools/search"
	"icode/app/tools/sleep"
	"icode/app/tools/thread"
	"icode/app/tools/todo"
	"icode/app/tools/web"
	"icode/ports"
)

// Deps is what one agent's tools are made from.
type Deps struct {
	Clock     ports.Clock
	Workspace tools.Workspace
	Settings  ports.Settings
	Profile   ports.AgentProfile
	Model     ports.ModelProfile
	// Gets reports whether the agent is given a tool.
	Gets func(ports.ToolSpec) bool
	Warn func(...ports.Warning)
	// EachTurn has a function called as each turn begins.
	EachTurn func(reset func())
	Ceiling  tools.Ceiling

	// Files has an editor's unsaved buffers, if there is an editor; Disk never does.
	Files, Disk ports.Files
	Locks       ports.FileLocks
	// Seen is the file contents that the model has been shown, oldest first.
	Seen []ports.FileStamp
	// Withheld gives the test for the files below a root that must not be revealed.
	Withheld func(root string) func(path string) bool
	// TrackedHidden lists the hidden files below a folder that git tracks.
	TrackedHidden func(ctx context.Context, dir string) []string
	Searcher      ports.Searcher
	Intel         *intel.Client
	Documents     ports.Documents
	Spiller       ports.Spiller
	Store         ports.SessionStore
	Web           ports.Web
	// Credential reads a variable of the environment or the user's .env.
	Credential func(name string) string

	// Threads is nil with threads off.
	Threads  *threads.Threads
	Messages message.Deps

	// Person is nil if nobody is there to answer.
	Person     ports.Person
	AskTimeout time.Duration
	Pause      sleep.Pause
	Scheduler  ports.Scheduler
	// Shell comes ready-made, since its jobs outlive the agent.
	Shell []ports.Tool

	Memory memory.Deps
}

// Make makes the built-in tools, in an order that never depends on the profile.
func Make(deps Deps) (made []ports.Tool) {
	for _, family := range families() {
		if family.Make != nil {
			made = append(made, family.Make(deps)...)
		}
	}
	return made
}

// fileTools makes those that read and those that write, which share what the model has seen.
func fileTools(d Deps) []ports.Tool {
	return files.New(files.Deps{
		Files: d.Files, Workspace: d.Workspace, Vision: d.Model.Vision,
		Converter: d.Gets(documents.Spec()), Seen: d.Seen, Locks: d.Locks,
		Withheld: d.Withheld, Ceiling: d.Ceiling,
		Patching: files.Patching{
			Offered:     d.Model.Quirks.Patches,
			UpdatesOnly: !d.Gets(ports.ToolSpec{Name: "write_file", Kind: ports.KindWrite}),
		},
	})
}

func searchTools(d Deps) []ports.Tool {
	return append(search.New(search.Deps{
		Searcher: d.Searcher, Files: d.Disk, Withheld: d.Withheld, Tracked: d.TrackedHidden, Workspace: d.Workspace,
		RespectGitignore: d.Settings.Bool(ports.RespectGitignore),
	}), codeTools(d)...)
}

// codeTools are offered only where a language server could answer.
func codeTools(d Deps) []ports.Tool {
	servers := d.Intel.Servers()
	if len(servers) == 0 {
		return nil
	}
	return []ports.Tool{codeintel.New(codeintel.Deps{
		Client: d.Intel, Servers: servers, Workspace: d.Workspace,
		MayEdit: d.Gets(ports.ToolSpec{Name: ports.PatchTool, Kind: ports.KindWrite}),
	})}
}

func shellTools(d Deps) []ports.Tool { return d.Shell }
func todoTools(Deps) []ports.Tool    { return []ports.Tool{todo.New()} }
func sleepTools(d Deps) []ports.Tool { return []ports.Tool{sleep.New(d.Pause, d.Clock)} }

// threadTools are, with threads off, only thread_read, and that only for a profile of the user's.
func threadTools(d Deps) []ports.Tool {
	deps := thread.Deps{Store: d.Store, Dir: d.Workspace.Dir, Sender: d.Messages.Sender}
	if d.Settings.Bool(ports.ThreadsEnabled) {
		deps.Threads = d.Threads
	}
	if deps.Threads == nil && d.Profile.Source == ports.SourceBuiltin {
		return nil
	}
	return thread.New(deps)
}

func messageTools(d Deps) []ports.Tool {
	if d.Messages.Persona.Delivery != ports.DeliverMessage || d.Messages.Bots == nil {
		return nil
	}
	return []ports.Tool{message.New(d.Messages)}
}

func memoryReadTools(d Deps) []ports.Tool  { return memory.Reading(d.Memory) }
func memoryWriteTools(d Deps) []ports.Tool { return memory.Writing(d.Memory) }

func cronTools(d Deps) []ports.Tool {
	return []ports.Tool{cron.New(d.Scheduler, d.Clock, d.Person != nil)}
}

// documentTools read from the disk even under an editor, whose buffers hold only text.
func documentTools(d Deps) []ports.Tool {
	return []ports.Tool{documents.New(documents.Deps{
		Converter: d.Documents, Files: d.Disk, Workspace: d.Workspace, Spiller: d.Spiller,
		Images:  d.Model.Vision && d.Gets(ports.ToolSpec{Name: "view_image", Kind: ports.KindRead}),
		Ceiling: d.Ceiling,
	})}
}

// webTools makes both, which share one limit on requests.
func webTools(d Deps) []ports.Tool {
	made := web.New(web.Deps{
		Clock: d.Clock, Web: d.Web, Credential: d.Credential, Gets: d.Gets, Settings: d.Settings,
		Profile: d.Profile, Model: d.Model, Ceiling: d.Ceiling,
	})
	d.Warn(made.Warnings...)
	d.EachTurn(made.BeginTurn)
	return made.List
}

func askTools(d Deps) []ports.Tool {
	if d.Person == nil {
		return nil
	}
	return []ports.Tool{ask.New(d.Person, d.Clock, d.Profile.Name, d.AskTimeout)}
}
