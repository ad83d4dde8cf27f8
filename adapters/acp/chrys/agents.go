package chrys

import (
	"context"

	"icode/ports"
)

// profileParams names an agent or a model profile, or holds one.
type profileParams struct {
	Name    string   `json:"name"`
	ID      string   `json:"id"`
	Profile Document `json:"profile"`
}

func (p profileParams) checkProfile() error {
	if p.Profile.Kind != ports.NodeMap {
		return invalid("profile must be an object with the keys of a profile's file.")
	}
	return nil
}

func agentOf(agent ports.AgentProfile) object {
	return object{
		"id": agent.ID, "name": agent.Name, "displayName": agent.Label(), "description": agent.Description,
		"subAgentOnly": agent.SubAgentOnly || agent.External, "builtin": agent.Source == ports.SourceBuiltin,
	}
}

// ListAgents answers profiles/agents/list.
func (p Profiles) ListAgents(context.Context, struct{}) (object, error) {
	describe := func(agent ports.AgentListing) object { return agentOf(agent.AgentProfile) }
	return object{"agents": each(p.Agents.List(), describe)}, nil
}

// ReadAgent answers profiles/agents/read.
func (p Profiles) ReadAgent(_ context.Context, params profileParams) (object, error) {
	profile, err := p.Agents.Read(params.Name)
	return object{"profile": Document{profile}}, err
}

// WriteAgent answers profiles/agents/write.
func (p Profiles) WriteAgent(ctx context.Context, params profileParams) (object, error) {
	if err := params.checkProfile(); err != nil {
		return nil, err
	}
	agent, err := p.Agents.Save(ctx, params.Profile.Node)
	return object{"profile": agentOf(agent), "path": agent.Path}, err
}

// DeleteAgent answers profiles/agents/delete.
func (p Profiles) DeleteAgent(ctx context.Context, params profileParams) (object, error) {
	deleted, err := p.Agents.Delete(ctx, params.Name)
	return object{"name": params.Name, "deleted": deleted}, err
}

// ResetAgent answers profiles/agents/reset.
func (p Profiles) ResetAgent(ctx context.Context, params profileParams) (object, error) {
	agent, changed, err := p.Agents.Reset(ctx, params.Name)
	return object{"profile": agentOf(agent), "changed": changed}, err
}
