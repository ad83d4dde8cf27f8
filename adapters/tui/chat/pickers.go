package chat

import (
	"context"

	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Pickers switch the session to another agent or model.
type Pickers struct {
	env      ui.Env
	state    *State
	composer *composer.Composer
	shared   *sharedCommands
	commands *commandList
	config   *Config
	place    *place
	profiles Profiles
}

func (p *Pickers) actions() action.Table {
	return action.Table{
		{
			Name:        "model",
			Sessionless: true,
			Run:         p.SwitchModel,
		},
		{
			Name:        "agent",
			Sessionless: true,
			Run:         p.agentCommand,
		},
	}
}

// agentCommand is /agent, which alone is another name for /agents.
func (p *Pickers) agentCommand(selector string) {
	if selector == "" {
		p.commands.run("agents", "")
	} else {
		p.switchAgent(selector)
	}
}

// pickAgent is a click on the agent's name.
func (p *Pickers) pickAgent() {
	action.Action{Disabled: p.state.NeedsIdle, Run: p.switchAgent}.Try(p.env, "")
}

func (p *Pickers) switchAgent(selector string) {
	switch {
	case selector == "":
		p.composer.Open("#")
	case p.state.IsOpen():
		p.shared.run("agent", selector)
	default:
		p.config.Reconfigure(ports.Reconfigure{Agent: selector})
	}
}

// SwitchModel takes the model that is named, or without a name offers the list.
func (p *Pickers) SwitchModel(selector string) {
	switch {
	case selector == "" && p.state.Info.ModelBound: // there is nothing to pick from
		const why = "The agent %s has a model of its own. Switch to another agent first."
		p.env.Toast(ui.Caution, p.env.T(why, p.state.Info.AgentLabel))
	case selector == "":
		p.composer.Open("$")
	case p.state.IsOpen():
		p.shared.run("model", selector)
	default:
		p.config.Reconfigure(ports.Reconfigure{Model: selector})
	}
}

func (p *Pickers) agentPicker() composer.Picker {
	return composer.Picker{
		List: func(context.Context) (items []composer.Item, err error) {
			for _, agent := range p.profiles.Agents(*p.place.sharedDir.Load()) {
				if agent.Candidate() {
					items = append(items, composer.Item{ID: agent.Name, Name: agent.Label(), Detail: agent.Description})
				}
			}
			return items, nil
		},
		Pick: func(item composer.Item) { p.switchAgent(item.ID) },
	}
}

func (p *Pickers) modelPicker() composer.Picker {
	return composer.Picker{
		List: func(context.Context) (items []composer.Item, err error) {
			for _, model := range p.profiles.Models.List() {
				detail := string(model.Provider) + "/" + model.ModelID
				items = append(items, composer.Item{ID: model.ID, Name: model.Name, Detail: detail})
			}
			return items, nil
		},
		More: p.otherModels,
		Pick: func(item composer.Item) { p.SwitchModel(item.ID) },
	}
}

// otherModels fetches what else the server of the session's model offers.
func (p *Pickers) otherModels() func(context.Context) []composer.Item {
	current, detail := p.state.Info.Model, p.env.T("on the same server")
	return func(ctx context.Context) (items []composer.Item) {
		prefix, models, _ := p.profiles.Probe.Others(ctx, current) // many servers have no list
		for _, model := range models {
			items = append(items, composer.Item{ID: prefix + model.ModelID, Name: model.ModelID, Detail: detail})
		}
		return items
	}
}
