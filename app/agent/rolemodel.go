package agent

import (
	"sync"

	"icode/app/turn"
	"icode/ports"
)

// roleModel connects, when first needed, to the model that a setting names for
// work beside the conversation. What that work costs counts towards the session.
func (f Factory) roleModel(a *Agent, role ports.TextKey) func() (ports.Model, error) {
	return sync.OnceValues(func() (ports.Model, error) {
		model, profile := a.model, a.spec.Model
		if selector := a.spec.Config.Settings().Text(role); selector != "" {
			var err error
			if profile, err = a.spec.Config.Model(selector); err != nil {
				return nil, err
			}
			if model, err = f.Connector.Connect(profile); err != nil {
				return nil, err
			}
		}
		return turn.Metered{Model: model, Profile: profile, Spend: a.spec.Host.Spend}, nil
	})
}
