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
	wanted := s.wanted
	wanted.Agent, wanted.Model, wanted.Dir = cmp.Or(change.Agent, wanted.Agent), cmp.Or(change.Model, wanted.Model), cmp.Or(change.Dir, wanted.Dir)
	wanted.Effort = cmp.Or(change.Effort, wanted.Effort)
	if change.Model != "" && s.state.isOpen() {
		wanted.Effort = "" // a new session would refuse an effort that this model lacks
	}
	if !s.state.isOpen() {
		s.open(wanted)
		return
	}
	s.doThen(change, func(_ ports.Receipt, accepted bool) {
		if accepted {
			s.wanted = wanted
			s.reread()
		}
	})
}

func (s *Screen) switchAgent(selector string) {
	if selector == "" {
		s.composer.Open("#")
	} else {
		s.reconfigure(ports.Reconfigure{Agent: selector})
	}
}

func (s *Screen) switchModel(selector string) {
	switch {
	case s.state.info.ModelBound:
		s.env.Toast(ui.Caution, s.env.T("The agent %s has a model of its own. Switch to another agent first.", s.state.info.AgentLabel))
	case selector == "":
		s.composer.Open("$")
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
		Pick: func(item composer.Item) { s.switchModel(item.ID) },
	}
}
