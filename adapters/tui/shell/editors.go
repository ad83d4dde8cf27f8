package shell

import (
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/agentedit"
	"icode/adapters/tui/chat"
	"icode/adapters/tui/modeledit"
	"icode/adapters/tui/setup"
	"icode/adapters/tui/ui"
	"icode/domain/modelprofile"
	"icode/ports"
)

// EditorDeps is what the editors of agents and models need.
type EditorDeps struct {
	// AgentProfiles edits the agents that a directory sees. Taking it reads nothing.
	AgentProfiles func(dir string) ports.AgentProfiles
	BuiltinAgents func() []ports.AgentProfile
	Models        ports.ModelProfiles
	Probe         ports.ModelProbe
}

// profileEditors opens the editors of agents and models, and passes their changes on to a chat.
type profileEditors struct {
	EditorDeps
	env         ui.Env
	state       *chat.State
	config      *chat.Config
	switchModel func(selector string)
	note        func(ui.Tone, string)
	userHome    string
}

func (e profileEditors) actions() action.Table {
	return action.Table{
		{
			Name:     "setup",
			Help:     "Set up a model",
			Disabled: e.state.NeedsIdle,
			Run:      action.Plain(e.setUp),
		},
		{
			Name:    "agents",
			Aliases: []string{"config"},
			Usage:   "[tab]",
			Keys:    []string{"f2"},
			Footer:  "Agents",
			Spare:   3,
			Help:    "Add and change agents",
			More: "A change to this session's agent applies from the next request. " +
				"During a turn the screen is read-only.",
			Arguments: agentTabs,
			Run:       e.editAgents,
		},
		{
			Name:   "models",
			Keys:   []string{"f4"},
			Footer: "Models",
			Spare:  2,
			Help:   "Add, change and test model profiles",
			More: "A change to this session's model applies from the next request. " +
				"During a turn the screen is read-only.",
			Run: action.Plain(e.editModels),
		},
	}
}

func (e profileEditors) setUp() {
	setup.New(e.env, setup.Deps{
		Profiles: e.Models,
		Probe:    e.Probe,
		Done:     e.switchModel,
		Cancelled: func() {
			const advice = "icode needs a model. Set one up with /setup, or name one with /model provider/model-id."
			if !e.state.IsOpen() {
				e.note(ui.Info, e.env.T(advice))
			}
		},
	}).Open(e.env)
}

func agentTabs() (arguments []action.Argument) {
	for _, tab := range agentedit.Tabs() {
		arguments = append(arguments, action.Argument{Value: tab.Name, Help: tab.Title})
	}
	return arguments
}

func (e profileEditors) editAgents(tabName string) {
	tab, found := agentedit.TabNamed(tabName)
	if !found {
		var names []string
		for _, tab := range agentedit.Tabs() {
			names = append(names, tab.Name)
		}
		e.env.Toast(ui.Caution, e.env.T("There is no tab %.40q. The tabs are %s.", tabName, strings.Join(names, ", ")))
		return
	}
	agentedit.Open(e.env, agentedit.Deps{
		Profiles: e.AgentProfiles(e.state.Dir()),
		Models:   e.Models.List,
		Builtins: e.BuiltinAgents(),
		UserHome: e.userHome,
		Current:  e.state.Info.Agent,
		Locked:   e.state.NeedsIdle,
		Changed: func(name, successor string) {
			if name == e.state.Info.Agent {
				e.config.Reconfigure(ports.Reconfigure{Agent: successor, Rebuild: true})
			}
		},
	}, tab)
}

func (e profileEditors) editModels() {
	modeledit.Open(e.env, modeledit.Deps{
		Profiles: e.Models,
		Probe:    e.Probe,
		Current:  e.state.Info.Model,
		Locked:   e.state.NeedsIdle,
		Saved: func(id string) {
			if modelprofile.UsesProfile(e.state.Info.Model, id) || !e.state.IsOpen() {
				e.config.Reconfigure(ports.Reconfigure{})
			}
		},
		Activated: e.switchModel,
		Deleted: func(id, active string) {
			if modelprofile.UsesProfile(e.state.Info.Model, id) {
				e.config.Reconfigure(ports.Reconfigure{Model: active, Rebuild: e.state.Info.ModelBound})
			}
		},
	})
}
