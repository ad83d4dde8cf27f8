package agent

import (
	"sync"

	"icode/app/turn"
	"icode/ports"
)

// connect also turns off a model's own quick retries where the user wants none at all.
func (f Factory) connect(spec Spec, profile ports.ModelProfile) (ports.Model, error) {
	if retries, set := spec.Config.Settings().Int(ports.MaxTransientRetries); set && retries == 0 {
		profile.HTTPRetries = 0
	}
	return f.Connector.Connect(profile)
}

// roleModel connects, when first needed, to the model that a setting names for
// work beside the conversation. What that work costs counts towards the session.
func (f Factory) roleModel(a *Agent, role ports.TextKey) func() (ports.Model, error) {
	return sync.OnceValues(func() (ports.Model, error) {
		profile, err := roleProfile(a.spec, role)
		if err != nil {
			return nil, err
		}
		model, err := f.connect(a.spec, profile)
		if err != nil {
			return nil, err
		}
		return turn.Metered{Model: model, Profile: profile, Spend: a.spec.Host.Spend}, nil
	})
}

// roleProfile is the agent's own unless the setting names another.
func roleProfile(spec Spec, role ports.TextKey) (ports.ModelProfile, error) {
	if selector := spec.Config.Settings().Text(role); selector != "" {
		return spec.Config.Model(selector)
	}
	profile := spec.Model
	if role == ports.TitleModel && profile.Efforts != nil {
		profile.Tuning.Effort = profile.NearestEffort("none") // a title is not worth thinking about
	}
	return profile, nil
}
