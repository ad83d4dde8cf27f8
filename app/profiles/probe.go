package profiles

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"icode/app/config"
	"icode/domain/modelprofile"
	"icode/ports"
)

// Probe implements ports.ModelProbe.
type Probe struct {
	// Config returns a new Config each time, which has read nothing yet.
	Config    func() *config.Config
	Connector ports.Connector
	Lister    ports.ModelLister
}

// Services implements ports.ModelProbe.
func (p Probe) Services() []ports.ModelService {
	return modelprofile.Services(p.Config().Values.Getenv)
}

// Offered implements ports.ModelProbe. What the server states wins over the catalogue.
func (p Probe) Offered(ctx context.Context, draft ports.ModelDraft) ([]ports.ModelFacts, error) {
	c := modelFiles{p.Config()}
	values := map[ports.ModelKey]string{}
	maps.Copy(values, draft.Values)
	values[ports.ModelKeyModelID] = cmp.Or(values[ports.ModelKeyModelID], "this request") // it shows only in messages
	profile, err := c.resolveDraft(ports.ModelDraft{ID: draft.ID, Values: values})
	if err != nil {
		return nil, err
	}
	return p.offered(ctx, profile, c.Deps.Catalog)
}

// Others implements ports.ModelProbe.
func (p Probe) Others(ctx context.Context, selector string) (string, []ports.ModelFacts, error) {
	c := p.Config()
	entry, err := c.Catalog.Find(selector)
	if err != nil || entry.Profile.Provider == ports.ProviderMock {
		return "", nil, err
	}
	profile, err := c.Catalog.Complete(entry)
	if err != nil {
		return "", nil, err
	}
	models, err := p.offered(ctx, profile, c.Deps.Catalog)
	isItself := func(model ports.ModelFacts) bool { return model.ModelID == profile.ModelID }
	return entry.SiblingPrefix(), slices.DeleteFunc(models, isItself), err
}

func (p Probe) offered(
	ctx context.Context, profile ports.ModelProfile, catalog ports.ModelCatalog,
) ([]ports.ModelFacts, error) {
	models, err := p.list(ctx, profile, catalog)
	if err != nil {
		return nil, err
	}
	for i, stated := range models {
		known := catalog.Describe(profile.Provider, profile.Host(), stated.ModelID)
		models[i] = modelprofile.Refine(known, stated)
	}
	// Services list their models for speech and embeddings too, which the catalogue leaves out.
	usual := catalog.Suggest(profile.Provider)
	rank := func(m ports.ModelFacts) int {
		return slices.Index([]bool{m.ModelID == usual, m.MaxContextTokens > 0, true}, true)
	}
	slices.SortStableFunc(models, func(a, b ports.ModelFacts) int { return rank(a) - rank(b) })
	return models, nil
}

// list falls back on the catalogue for a service that has no list to ask for.
func (p Probe) list(
	ctx context.Context, profile ports.ModelProfile, catalog ports.ModelCatalog,
) ([]ports.ModelFacts, error) {
	if modelprofile.HasModelList(profile.Provider) {
		return p.Lister.ListModels(ctx, profile)
	}
	var models []ports.ModelFacts
	for _, id := range catalog.IDs(profile.Provider) {
		models = append(models, ports.ModelFacts{ModelID: id})
	}
	return models, nil
}

// Test implements ports.ModelProbe. It hangs up at the first sign of an answer.
func (p Probe) Test(ctx context.Context, draft ports.ModelDraft) error {
	profile, err := modelFiles{p.Config()}.resolveDraft(draft)
	if err != nil {
		return err
	}
	model, err := p.Connector.Connect(profile)
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	answered := false
	request := ports.Request{Messages: []ports.Message{
		{Role: ports.RoleUser, Parts: []ports.Part{{Kind: ports.PartText, Text: "Reply with the word OK."}}},
	}}
	_, err = model.Generate(ctx, request, func(ports.Delta) { answered = true; hangUp() })
	if answered {
		return nil
	}
	return err
}

func (c modelFiles) resolveDraft(draft ports.ModelDraft) (ports.ModelProfile, error) {
	file, err := c.applyDraft(c.named(draft))
	if err != nil {
		return ports.ModelProfile{}, err
	}
	profile, err := c.Catalog.Complete(file.entry)
	if err != nil {
		return profile, ports.Errorf(ports.AsError(err).Code, "%s", withoutPlace(err.Error(), file.entry.Profile.Path))
	}
	if file.entry.Profile.APIKey != "" {
		profile.KeyHint = "the API key that you entered"
	}
	profile.HTTPRetries = 0 // someone is waiting, and can try again
	return profile, nil
}
