package apikey

import (
	"context"
	"errors"
	"sync"

	"icode/ports"
)

// Servers gives profiles their commands' keys on the way to the real ports.ModelServers.
type Servers struct {
	Next ports.ModelServers
	Keys *Keys
}

// Connect implements ports.Connector. The command waits for the first request.
func (s Servers) Connect(profile ports.ModelProfile) (ports.Model, error) {
	model, err := s.Next.Connect(profile)
	if err != nil || profile.KeyCommand == "" {
		return model, err
	}
	return &keyedModel{servers: s, profile: profile}, nil
}

// ListModels implements ports.ModelLister.
func (s Servers) ListModels(ctx context.Context, profile ports.ModelProfile) ([]ports.ModelFacts, error) {
	return withKey(ctx, s.Keys, profile, func(keyed ports.ModelProfile) ([]ports.ModelFacts, error) {
		return s.Next.ListModels(ctx, keyed)
	})
}

// Inspect implements ports.ModelInspector.
func (s Servers) Inspect(ctx context.Context, profile ports.ModelProfile) (ports.ModelFacts, error) {
	return withKey(ctx, s.Keys, profile, func(keyed ports.ModelProfile) (ports.ModelFacts, error) {
		return s.Next.Inspect(ctx, keyed)
	})
}

// withKey makes a request, and once more if the server refuses the key and the command has another.
func withKey[T any](
	ctx context.Context, keys *Keys, profile ports.ModelProfile, request func(ports.ModelProfile) (T, error),
) (result T, err error) {
	if profile.KeyCommand == "" {
		return request(profile)
	}
	profile.APIKey, err = keys.get(ctx, profile, "")
	if err != nil {
		return result, err
	}
	result, err = request(profile)
	if failure, ok := errors.AsType[*ports.ModelError](err); !ok || failure.Failure != ports.FailureAuth {
		return result, err
	}
	fresh, renewErr := keys.get(ctx, profile, profile.APIKey)
	switch {
	case renewErr != nil:
		return result, renewErr
	case fresh == profile.APIKey:
		return result, err
	}
	profile.APIKey = fresh
	return request(profile)
}

// keyedModel connects anew whenever the key changes.
type keyedModel struct {
	servers Servers
	profile ports.ModelProfile

	mu    sync.Mutex
	key   string
	model ports.Model
}

func (m *keyedModel) Generate(
	ctx context.Context,
	request ports.Request,
	onDelta func(ports.Delta),
) (ports.Reply, error) {
	return withKey(ctx, m.servers.Keys, m.profile, func(keyed ports.ModelProfile) (ports.Reply, error) {
		model, err := m.connect(keyed)
		if err != nil {
			return ports.Reply{}, err
		}
		return model.Generate(ctx, request, onDelta)
	})
}

func (m *keyedModel) connect(keyed ports.ModelProfile) (ports.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.key != keyed.APIKey {
		model, err := m.servers.Next.Connect(keyed)
		if err != nil {
			return nil, err
		}
		m.key, m.model = keyed.APIKey, model
	}
	return m.model, nil
}
