package agent

import (
	"sync"

	"icode/app/turn"
	"icode/ports"
)

// connect also turns off a model's own quick retries where the user wants none at all.
func (b *basis) connect(profile ports.ModelProfile) (ports.Model, error) {
	if retries, set := b.Config.Settings().Int(ports.MaxTransientRetries); set && retries == 0 {
		profile.HTTPRetries = 0
	}
	return b.workspace.Connector.Connect(profile)
}

// roleModel connects, when first needed, to the model that a setting names for
// work beside the conversation. What that work costs counts towards the session.
func (b *basis) roleModel(role ports.TextKey, budget *turn.Budget) func() (ports.Model, error) {
	return sync.OnceValues(func() (ports.Model, error) {
		profile, err := b.roleProfile(role)
		if err != nil {
			return nil, err
		}
		model, err := b.connect(profile)
		if err != nil {
			return nil, err
		}
		return turn.Metered{Model: model, Profile: profile, Budget: budget, Spend: b.kit.Host.Spend}, nil
	})
}

// roleProfile is the agent's own unless the setting names another.
func (b *basis) roleProfile(role ports.TextKey) (ports.ModelProfile, error) {
	if selector := b.Config.Settings().Text(role); selector != "" {
		return b.Config.Model(selector)
	}
	profile := b.Model
	if role == ports.TitleModel && profile.Efforts != nil {
		profile.Tuning.Effort = profile.NearestEffort("none") // a title is not worth thinking about
	}
	return profile, nil
}
