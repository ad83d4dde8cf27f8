package agent

import (
	"cmp"
	"context"
	"slices"

	"icode/app/masking"
	"icode/app/skills"
	"icode/app/tools/ask"
	"icode/app/tools/catalog"
	"icode/app/tools/documents"
	"icode/app/tools/files"
	"icode/app/tools/recall"
	"icode/app/tools/search"
	"icode/app/tools/shell"
	"icode/app/tools/sleep"
	"icode/app/tools/thread"
	"icode/app/tools/todo"
	"icode/app/tools/web"
	"icode/domain/profile"
	"icode/ports"
)

// Extension brings an agent tools and knowledge that can change while it lives.
// It is safe for concurrent use, and only BeginTurn and Close may wait.
type Extension interface {
	// BeginTurn brings it up to date, and returns what the model should be told
	// ahead of a message.
	BeginTurn(ctx context.Context, message string) []ports.Notice
	// Tools lists its tools now, in a stable order.
	Tools() []ports.Tool
	Describe(*ports.Runtime)
	Close()
}

// equip gives an agent the built-in tools, in an order that never depends on its profile.
func (f Factory) equip(a, previous *Agent) {
	spec := a.spec
	a.catalog = catalog.Tools()
	a.masker = f.Approval.Masker(spec.Config.Settings(), a.workspace.Dir)
	if previous != nil && previous.workspace == a.workspace {
		a.shell, previous.shell = previous.shell, nil
	} else {
		a.shell = shell.New(shell.Deps{
			Processes: f.Processes, Shell: f.Shell, Workspace: a.workspace, Spiller: spec.Host, Masker: a.masker,
		})
	}
	all := slices.Concat(
		files.New(files.Deps{
			Files: cmp.Or(spec.Options.Files, f.Files), Workspace: a.workspace, Vision: spec.Model.Vision,
			Converter: a.gets(documents.Spec()), Seen: spec.Seen, Locks: f.Locks,
			Patching: files.Patching{
				Offered:     spec.Model.Quirks.Patches,
				UpdatesOnly: !a.gets(ports.ToolSpec{Name: "write_file", Kind: ports.KindWrite}),
			},
		}),
		search.New(search.Deps{
			Searcher: f.Searcher, Withheld: a.approver.Withheld, Workspace: a.workspace,
			RespectGitignore: spec.Config.Settings().Bool(ports.RespectGitignore),
		}),
		a.shellTools(),
		[]ports.Tool{todo.New(), sleep.New(spec.Host.Pause), thread.New(spec.Children.Store, a.workspace.Dir), f.documentTool(a)},
		f.webTools(a, previous),
	)
	if spec.Options.Attended {
		all = append(all, ask.New(spec.Host, spec.Profile.Name, a.askTimeout()))
	}
	a.recall = recall.New(spec.Host.Conversation)
	a.compacted.Store(spec.Compacted)
	if a.gets(ports.ToolSpec{Name: "load_skill", Kind: ports.KindSkill}) {
		a.extensions = append(a.extensions, f.skills(a))
	}
	a.builtins = all
	a.extensions = append(a.extensions, f.servers(a, previous))
}

// tools lists what the model is offered now. The gate looks each call up in it.
func (a *Agent) tools() []ports.Tool {
	list := slices.Clone(a.builtins)
	for _, extension := range a.extensions {
		list = append(list, extension.Tools()...)
	}
	list = a.withDispatch(list)
	if a.compacted.Load() { // a compaction changes the cached prefix anyway
		list = append(list, a.recall)
	}
	list = slices.DeleteFunc(list, func(tool ports.Tool) bool { return !a.gets(tool.Spec()) })
	a.describe(list)
	list = masking.Guard(list, a.masker)
	if a.box != nil {
		return a.box.Guard(list)
	}
	return list
}

func (a *Agent) gets(tool ports.ToolSpec) bool {
	return profile.GetsTool(a.catalog, a.spec.Profile, a.role(), tool)
}

// documentTool reads from the disk even under an editor, whose buffers hold only text.
func (f Factory) documentTool(a *Agent) ports.Tool {
	return documents.New(documents.Deps{
		Converter:     f.Documents,
		Files:         f.Files,
		Workspace:     a.workspace,
		Spiller:       a.spec.Host,
		Images:        a.spec.Model.Vision && a.gets(ports.ToolSpec{Name: "view_image", Kind: ports.KindRead}),
		CeilingTokens: a.resultCeiling(),
	})
}

// webTools does not repeat the warnings of the agent before it.
func (f Factory) webTools(a, previous *Agent) []ports.Tool {
	a.web = web.New(web.Deps{
		Web: f.Web, Credential: f.Credential, Gets: a.gets, Settings: a.spec.Config.Settings(),
		Profile: a.spec.Profile, Model: a.spec.Model, CeilingTokens: a.resultCeiling(),
	})
	for _, warning := range a.web.Warnings {
		if previous == nil || !slices.Contains(previous.web.Warnings, warning) {
			a.warnings = append(a.warnings, warning)
		}
	}
	return a.web.List
}

// skills needs the agent's shell tools, through which scripts run.
func (f Factory) skills(a *Agent) Extension {
	profile := a.spec.Profile
	return skills.New(skills.Deps{
		Library: &skills.Library{
			Files: f.Files, YAML: f.YAML, Trusts: a.spec.Config.Trusts, Profile: profile,
			Check: f.Approval.Unasked(a.spec.Config.Settings(), a.workspace.Dir).Check,
			Roots: skills.Roots(profile.Skills, f.Machine.Home, a.workspace, a.spec.Config.Plugins()...),
		},
		Host:          a.spec.Host,
		ContextTokens: a.spec.Model.MaxContextTokens,
		Installed:     f.Installed,
		Plan:          a.planProgram(),
	})
}
