package session

import (
	"context"

	"icode/app/agent"
	"icode/domain/profile"
	"icode/ports"
)

// guestFor builds the agent that takes a command's one turn, or is nil if the command
// names no agent or model. The session's own setup stays as it is.
func (t *turns) guestFor(ctx context.Context, command ports.PromptCommand) (*agent.Agent, error) {
	s := t.session
	visit, change := s.setup, ports.Reconfigure{Model: t.modelFor(command)}
	if command.Agent == "" && change.Model == "" {
		return nil, nil
	}
	if command.Agent != "" {
		named, err := s.config.Agent(command.Agent)
		if err == nil && named.External {
			err = ports.Errorf(ports.CodeAgentNotFound, "%s is an external agent. Name another.", named.Name)
		}
		if err != nil {
			return nil, ports.Node{File: command.Path}.Errorf("its agent cannot be used: %v", err)
		}
		visit.binding.Agent, visit.binding.System = named, ""
	}
	b, err := s.service.bind(ctx, visit, change)
	if err != nil {
		return nil, err
	}
	return s.build(b)
}

// modelFor picks among the user's models, so that a published command never
// sends the conversation to a provider that they have not set up.
func (t *turns) modelFor(command ports.PromptCommand) string {
	if command.Model == "" {
		return ""
	}
	var models []ports.ModelProfile
	for _, listing := range t.session.config.Models() {
		models = append(models, listing.ModelProfile)
	}
	id := profile.MatchModel(command.Model, append(models, t.session.model))
	if id == "" {
		t.session.feed.publish(ports.Node{File: command.Path}.Warnf("model_missing",
			"no model profile matches %.80q, so the command runs on the session's model", command.Model))
	}
	return id
}

// working is the agent that has the turn.
func (t *turns) working() *agent.Agent {
	if t.running != nil && t.running.guest != nil {
		return t.running.guest
	}
	return t.session.agent
}

func (t *turns) dismiss(guest *agent.Agent) {
	if guest != nil {
		t.session.retire(guest.Close)
	}
}
