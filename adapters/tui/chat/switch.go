package chat

import (
	"cmp"
	"context"

	"icode/adapters/tui/composer"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// reconfigure changes the agent, the model or the directory, and keeps the
// conversation. With no session open, it tries again to open one.
func (s *Screen) reconfigure(change ports.Reconfigure) {
	if !s.state.isOpen() {
		wanted := s.wanted
		wanted.Agent, wanted.Model = cmp.Or(change.Agent, wanted.Agent), cmp.Or(change.Model, wanted.Model)
		wanted.Dir = cmp.Or(change.Dir, wanted.Dir)
		s.open(wanted)
		return
	}
	s.doThen(change, func(_ ports.Receipt, accepted bool) {
		if accepted {
			s.reread()
		}
	})
}

func (s *Screen) switchAgent(selector string) {
	switch {
	case selector == "":
		s.composer.Open("#")
	case s.state.isOpen():
		s.runSlash("agent", selector)
	default:
		s.reconfigure(ports.Reconfigure{Agent: selector})
	}
}

func (s *Screen) switchModel(selector string) {
	switch {
	case selector == "" && s.state.info.ModelBound: // there is nothing to pick from
		const why = "The agent %s has a model of its own. Switch to another agent first."
		s.env.Toast(ui.Caution, s.env.T(why, s.state.info.AgentLabel))
	case selector == "":
		s.composer.Open("$")
	case s.state.isOpen():
		s.runSlash("model", selector)
	default:
		s.reconfigure(ports.Reconfigure{Model: selector})
	}
}

func (s *Screen) agentPicker() composer.Picker {
	return composer.Picker{
		List: func(context.Context) (items []composer.Item, err error) {
			for _, agent := range s.deps.Agents(*s.sharedDir.Load()) {
				if agent.Candidate() {
					items = append(items, composer.Item{ID: agent.Name, Name: agent.Label(), Detail: agent.Description})
				}
			}
			return items, nil
		},
		Pick: func(item composer.Item) { s.switchAgent(item.ID) },
	}
}

func (s *Screen) modelPicker() composer.Picker {
	return composer.Picker{
		List: func(context.Context) (items []composer.Item, err error) {
			for _, model := range s.deps.Models.List() {
				items = append(items, composer.Item{ID: model.ID, Name: model.Name, Detail: string(model.Provider) + "/" + model.ModelID})
			}
			return items, nil
		},
		More: s.otherModels,
		Pick: func(item composer.Item) { s.switchModel(item.ID) },
	}
}

// otherModels fetches what else the server of the session's model offers.
func (s *Screen) otherModels() func(context.Context) []composer.Item {
	current, detail := s.state.info.Model, s.env.T("on the same server")
	return func(ctx context.Context) (items []composer.Item) {
		prefix, models, _ := s.deps.Probe.Others(ctx, current) // many servers have no list
		for _, model := range models {
			items = append(items, composer.Item{ID: prefix + model.ModelID, Name: model.ModelID, Detail: detail})
		}
		return items
	}
}
