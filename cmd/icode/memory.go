package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/adapters/tui"
	"icode/adapters/yamldoc"
	"icode/app/config"
	"icode/app/memory"
	"icode/app/prompt"
	"icode/app/slash"
	"icode/app/workspace"
	rules "icode/domain/memory"
	"icode/ports"
)

func memoryStore(w *wiring, cfg *config.Config) memory.Store {
	deps := workspace.Deps{
		Clock: w.clock, Files: osfs.Files{}, Locks: osfs.Locks{Dir: filepath.Join(w.home, "locks")},
		YAML: yamldoc.YAML{}, Machine: prompt.Machine{Home: w.home}, Approval: w.approval(),
	}
	return deps.Memory(cfg.Settings(), cfg.Dir())
}

// personaMemory is what the sessions of a persona, or with "" of none, may use.
func personaMemory(w *wiring, cfg *config.Config, id string) (view memory.View, err error) {
	var card ports.Persona
	if id != "" {
		card, err = cfg.Personas().Load(id)
	}
	return memoryStore(w, cfg).For(cfg.Project.ID, card), err
}

func slashMemory(w *wiring) slash.Memory {
	return slash.Memory{
		View: func(dir, persona string) (memory.View, error) {
			cfg := w.config(dir)
			if !cfg.Settings().Bool(ports.MemoryEnabled) {
				return memory.View{}, ports.Errorf(ports.CodeInvalidInput,
					"Memory is off. Turn %s on in the settings, or use `icode memory`.", ports.MemoryEnabled)
			}
			return personaMemory(w, cfg, persona)
		},
		Delegated: w.depth() > 0,
	}
}

type memoryCmd struct {
	configFlags
	Persona string            `placeholder:"ID" help:"Use only what this persona may, and add to its own memory."`
	Scope   ports.MemoryScope `enum:",global,workspace,persona,persona_workspace" default:"" placeholder:"SCOPE" help:"Use only this scope: global, workspace, persona or persona_workspace."`

	List   memoryListCmd   `cmd:"" default:"withargs" help:"List the entries and the proposals."`
	Show   memoryShowCmd   `cmd:"" help:"Show an entry."`
	Add    memoryAddCmd    `cmd:"" help:"Save an entry, by default for this project."`
	Edit   memoryEditCmd   `cmd:"" help:"Change an entry, with flags or in your editor."`
	Forget memoryForgetCmd `cmd:"" help:"Delete entries."`
	Review memoryReviewCmd `cmd:"" help:"Show what agents have proposed, and keep or discard it."`
	Undo   memoryUndoCmd   `cmd:"" help:"Take the last change back."`
	Import memoryImportCmd `cmd:"" help:"Copy Kiki's memory."`
}

// on runs a command on the scopes that the flags select.
func (c *memoryCmd) on(w *wiring, command func(memory.View) error) error {
	return c.use(w, func(cfg *config.Config) error {
		view, err := personaMemory(w, cfg, c.Persona)
		if c.Persona == "" {
			view = memoryStore(w, cfg).ForUser(cfg.Project.ID)
		}
		if err == nil {
			view, err = view.Only(c.Scope)
		}
		if err != nil {
			return err
		}
		if !cfg.Settings().Bool(ports.MemoryEnabled) {
			w.warn(ports.Warnf("memory_off",
				"%s is false, so no agent here is told of the memory.", ports.MemoryEnabled))
		}
		return command(view)
	})
}

// order makes changes in turn, up to the first that fails.
func order(ctx context.Context, w *wiring, view memory.View, changes ...rules.Change) error {
	for _, change := range changes {
		result, err := view.Order(ctx, change)
		if err != nil {
			return err
		}
		headless.PrintMemoryChanged(w.printer, result, memory.Report(result))
	}
	return nil
}

func toEach(action ports.MemoryAction, ids []string) (changes []rules.Change) {
	for _, id := range ids {
		changes = append(changes, rules.Change{Action: action, Target: ports.MemoryLink{ID: id}})
	}
	return changes
}

type memoryListCmd struct {
	All bool `help:"List the archived and the superseded entries too."`
}

func (c memoryListCmd) Perform(w *wiring, parent *memoryCmd) error {
	return parent.on(w, func(view memory.View) error {
		if c.All {
			headless.PrintMemory(w.printer, view.List())
		} else {
			headless.PrintMemory(w.printer, view.List(ports.MemoryActive, ports.MemoryPending))
		}
		return nil
	})
}

type memoryShowCmd struct {
	ID string `arg:"" help:"The entry's id."`
}

func (c memoryShowCmd) Perform(w *wiring, parent *memoryCmd) error {
	return parent.on(w, func(view memory.View) error {
		entry, err := view.Find(c.ID)
		if err == nil {
			headless.PrintMemoryEntry(w.printer, entry)
		}
		return err
	})
}

// entryFlags are what both add and edit take.
type entryFlags struct {
	Title string `help:"Its title (for a new entry, by default the start of the text)."`
	Type  string `placeholder:"TYPE" help:"user, feedback, project or reference."`
	Pin   *bool  `negatable:"" help:"Give it to the model whole, ahead of the others."`
}

func (f entryFlags) change(action ports.MemoryAction, body string) rules.Change {
	return rules.Change{Action: action, Title: f.Title, Type: f.Type, Pinned: f.Pin, Body: body}
}

type memoryAddCmd struct {
	Text string `arg:"" help:"What to remember."`
	entryFlags
}

func (c memoryAddCmd) Perform(ctx context.Context, w *wiring, parent *memoryCmd) error {
	return parent.on(w, func(view memory.View) error {
		if parent.Persona == "" && strings.HasPrefix(string(parent.Scope), string(ports.ScopePersona)) {
			return ports.Errorf(rules.CodeScopeMismatch, "Say whose memory it is, with --persona.")
		}
		return order(ctx, w, view, c.change(ports.MemoryCreate, c.Text))
	})
}

type memoryEditCmd struct {
	ID   string `arg:"" help:"The entry's id."`
	Text string `arg:"" optional:"" help:"Its new text. With no text and no flag, your editor opens."`
	entryFlags
}

func (c memoryEditCmd) Perform(ctx context.Context, w *wiring, parent *memoryCmd) error {
	return parent.on(w, func(view memory.View) error {
		entry, err := view.Find(c.ID)
		if err != nil {
			return err
		}
		change := c.change(ports.MemoryUpdate, c.Text)
		change.Target = ports.MemoryLink{ID: entry.ID, Revision: entry.Revision}
		if c.Text != "" || c.entryFlags != (entryFlags{}) {
			return order(ctx, w, view, change)
		}
		draft, err := editEntry(ctx, w, entry)
		if err != nil {
			return err
		}
		change.Title, change.Body, _ = strings.Cut(strings.TrimSpace(draft), "\n")
		change.Body += "\n" // an empty one would leave the body as it is
		if err := order(ctx, w, view, change); err != nil {
			failure := ports.AsError(err)
			failure.Detail = "What you wrote:\n" + draft
			return failure
		}
		return nil
	})
}

// editEntry opens an entry's title and body in the user's editor.
func editEntry(ctx context.Context, w *wiring, entry ports.MemoryEntry) (string, error) {
	if !isTerminal(os.Stdin) && cmp.Or(w.getenv("VISUAL"), w.getenv("EDITOR")) == "" {
		return "", ports.Errorf(ports.CodeInvalidInput, "Give the new text or a flag, or edit %s.", entry.Path)
	}
	draft, err := tui.EditText(ctx, tui.Editor(w.getenv), entry.Title+"\n\n"+entry.Body+"\n")
	if err != nil {
		return "", ports.Errorf(ports.CodeOther,
			"The editor failed (%w), so nothing changed. Set EDITOR to choose another.", err)
	}
	return draft, nil
}

type memoryForgetCmd struct {
	IDs []string `arg:"" name:"id" help:"The entries' ids."`
}

func (c memoryForgetCmd) Perform(ctx context.Context, w *wiring, parent *memoryCmd) error {
	return parent.on(w, func(view memory.View) error {
		return order(ctx, w, view, toEach(ports.MemoryForget, c.IDs)...)
	})
}

type memoryReviewCmd struct {
	Keep    []string `placeholder:"ID" help:"Put these proposals in force."`
	Discard []string `placeholder:"ID" help:"Delete these proposals, or with all the rest."`
}

func (c memoryReviewCmd) Perform(ctx context.Context, w *wiring, parent *memoryCmd) error {
	return parent.on(w, func(view memory.View) error {
		if len(c.Keep)+len(c.Discard) == 0 {
			headless.PrintMemoryProposals(w.printer, view.List())
			return nil
		}
		if err := order(ctx, w, view, toEach(ports.MemoryKeep, c.Keep)...); err != nil {
			return err
		}
		if slices.Contains(c.Discard, "all") {
			c.Discard = nil
			for _, proposal := range view.List(ports.MemoryPending).Entries {
				c.Discard = append(c.Discard, proposal.ID)
			}
		}
		return order(ctx, w, view, toEach(ports.MemoryDiscard, c.Discard)...)
	})
}

type memoryUndoCmd struct {
	ID string `arg:"" optional:"" help:"An entry's id, or an operation's."`
}

func (c memoryUndoCmd) Perform(ctx context.Context, w *wiring, parent *memoryCmd) error {
	return parent.on(w, func(view memory.View) error {
		result, err := view.Undo(ctx, c.ID)
		if err == nil {
			headless.PrintMemoryChanged(w.printer, result, memory.Report(result))
		}
		return err
	})
}

type memoryImportCmd struct {
	Folder string `arg:"" optional:"" type:"path" help:"The folder that holds global and workspaces (default: Kiki's)."`
}

func (c memoryImportCmd) Perform(ctx context.Context, w *wiring, parent *memoryCmd) error {
	if parent.Persona != "" || parent.Scope != "" {
		return ports.Errorf(ports.CodeInvalidInput, "An import takes every scope. Leave out --persona and --scope.")
	}
	return parent.use(w, func(cfg *config.Config) error {
		folder := cmp.Or(c.Folder, filepath.Join(cfg.KikiHome(), ports.MemoryFolder))
		report, err := memoryStore(w, cfg).Import(ctx, folder, cfg.Project)
		if err == nil {
			headless.PrintMemoryImported(w.printer, report)
		}
		return err
	})
}
