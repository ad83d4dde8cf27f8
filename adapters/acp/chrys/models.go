package chrys

import (
	"context"
	"slices"
	"strings"

	"icode/domain/modelprofile"
	"icode/ports"
)

func modelOf(model ports.ModelListing) object {
	return object{
		"id":               model.ID,
		"name":             model.Name,
		"provider":         model.Provider,
		"apiStyle":         modelprofile.APIStyle(model.Format),
		"modelId":          model.ModelID,
		"maxContextTokens": model.MaxContextTokens,
		"stream":           model.Stream,
		"vision":           model.Vision,
	}
}

// ListModels answers profiles/models/list.
func (p Profiles) ListModels(context.Context, struct{}) (object, error) {
	return object{"models": each(p.Models.List(), modelOf)}, nil
}

// ReadModel answers profiles/models/read.
func (p Profiles) ReadModel(_ context.Context, params profileParams) (object, error) {
	draft, err := p.Models.Read(params.ID)
	if err != nil {
		return nil, err
	}
	modelprofile.Mask(draft)
	profile := ports.Node{}.With("id", ports.TextNode(draft.ID))
	for _, key := range modelprofile.Keys() {
		value := key.Node(draft.Values[key.Name])
		if value.Kind == ports.NodeNull {
			continue
		}
		if name, inner, nested := strings.Cut(string(key.Name), "."); nested {
			profile = profile.With(name, profile.Get(name).With(inner, value))
		} else {
			profile = profile.With(name, value)
		}
	}
	return object{"profile": Document{profile}}, nil
}

// WriteModel answers profiles/models/write. A stored profile's other keys stay as they are.
func (p Profiles) WriteModel(ctx context.Context, params profileParams) (object, error) {
	if err := params.checkProfile(); err != nil {
		return nil, err
	}
	draft := ports.ModelDraft{ID: params.Profile.Get("id").Text, Values: map[ports.ModelKey]string{}}
	for _, field := range params.Profile.Fields {
		switch field.Name {
		case "id", "is_relay":
		case "price":
			for _, price := range field.Value.Fields {
				draft.Values[ports.ModelKey("price."+price.Name)] = Typed(price.Value)
			}
		default:
			draft.Values[ports.ModelKey(field.Name)] = Typed(field.Value)
		}
	}
	var stored ports.ModelDraft
	if found, err := p.Models.Read(draft.ID); err == nil && found.ID == draft.ID {
		stored = found
	}
	if err := modelprofile.Unmask(draft, stored); err != nil {
		return nil, err
	}
	id, err := p.Models.Save(ctx, draft)
	saved := p.model(id)
	return object{"profile": modelOf(saved), "path": saved.Path}, err
}

func (p Profiles) model(id string) (found ports.ModelListing) {
	models := p.Models.List()
	if i := slices.IndexFunc(models, func(model ports.ModelListing) bool { return model.ID == id }); i >= 0 {
		found = models[i]
	}
	return found
}

// DeleteModel answers profiles/models/delete.
func (p Profiles) DeleteModel(ctx context.Context, params profileParams) (object, error) {
	if params.ID == "" {
		return nil, invalid("id is missing.")
	}
	err := p.Models.Delete(ctx, params.ID)
	if err != nil && ports.AsError(err).Code != ports.CodeModelNotFound {
		return nil, err
	}
	return object{"id": params.ID, "deleted": err == nil}, nil
}
