package config_test

import (
	"testing"

	"icode/app/config"
	"icode/ports"
)

func homeOnASibling(t *testing.T) config.Deps {
	const lab = "name: Box\nmodel_id: m\nbase_url: http://lab.invalid/v1\napi_key: k\nprice: {input: 1}\n"
	return home(t, strs{
		labFile:                lab,
		".chrys/settings.yaml": "model: {profile: {active: Box@big}}\n",
	}, nil)
}

func TestASiblingIsSavedWithItsServerAndKey(t *testing.T) {
	deps := homeOnASibling(t)
	models, _ := modelsOf(deps)
	draft, err := models.Read("lab@big")
	must(t, err)
	id, err := models.Save(t.Context(), draft)
	must(t, err)

	saved, err := config.New(deps).Model(id)
	must(t, err)
	if id == "lab" || saved.ModelID != "big" || saved.BaseURL != "http://lab.invalid/v1" || saved.APIKey != "k" ||
		saved.Price.Input != 0 {
		t.Errorf("the new profile is %+v", saved)
	}
}

func TestAnActiveSiblingFollowsItsProfile(t *testing.T) {
	deps := homeOnASibling(t)
	models, _ := modelsOf(deps)
	_, err := models.Save(t.Context(), ports.ModelDraft{ID: "lab", Values: values{"name": "Rack"}})
	must(t, err)
	if got := activeID(deps); got != "lab@big" {
		t.Errorf("after a rename the active model is %q", got)
	}
	wantError(t, models.Delete(t.Context(), "lab"), "the last model profile")

	other, err := models.Save(t.Context(), ports.ModelDraft{Values: values{"model_id": "other"}})
	must(t, err)
	must(t, models.Delete(t.Context(), "lab"))
	if got := activeID(deps); got != other {
		t.Errorf("after a deletion the active model is %q", got)
	}
}

func TestASiblingKeepsTheLimitsOnRouting(t *testing.T) {
	const lab = "name: Lab\nprovider: openrouter\nmodel_id: m\napi_key: k\n" +
		"chat_options: {extra_body: {top_k: 4, provider: {zdr: true}}}\n"
	model, err := config.New(home(t, strs{labFile: lab}, nil)).Model("lab@big")
	must(t, err)
	if got := string(model.Options["extra_body"]); got != `{"provider":{"zdr":true}}` {
		t.Errorf("extra_body is %s", got)
	}
}
