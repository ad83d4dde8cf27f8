package config_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"icode/adapters/osfs"
	"icode/adapters/provider"
	"icode/app/config"
	"icode/app/profiles"
	"icode/domain/modelprofile"
	"icode/ports"
	"icode/test/fakemodel"
)

type values = map[ports.ModelKey]string

const labFile = ".chrys/models/lab.yaml"

func modelsOf(deps config.Deps) (profiles.Models, profiles.Probe) {
	fresh := func() *config.Config { return config.New(deps) }
	return profiles.Models{Config: fresh, Private: osfs.ConfigWriter{}},
		profiles.Probe{Config: fresh, Connector: provider.NewConnector("test"), Lister: provider.NewConnector("test")}
}

func content(t *testing.T, deps config.Deps, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(deps.UserHome, name))
	must(t, err)
	return string(text)
}

func wantPrivate(t *testing.T, deps config.Deps, name string) {
	t.Helper()
	info, err := os.Stat(filepath.Join(deps.UserHome, name))
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%s has mode %v", name, info.Mode())
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("the error is %v, want %q", err, words)
	}
}

func activeID(deps config.Deps) string { return config.New(deps).Settings().Text(ports.ActiveModel) }

func TestTheFirstProfileSavedIsPrivateAndActive(t *testing.T) {
	deps := home(t, nil, nil)
	models, _ := modelsOf(deps)
	draft := ports.ModelDraft{Values: values{"model_id": "3.10", "api_key": "sk-secret", "vision": "Yes", "base_url": ""}}
	id, err := models.Save(t.Context(), draft)
	must(t, err)
	wantPrivate(t, deps, ".chrys/models/"+id+".yaml")
	_, err = models.Save(t.Context(), draft)
	must(t, err)

	model, err := config.New(deps).Model("")
	must(t, err)
	if model.ID != id || len(id) != 12 || model.ModelID != "3.10" || model.APIKey != "sk-secret" || !model.Vision {
		t.Errorf("the active model is %+v", model)
	}
	if list := models.List(); len(list) != 2 || list[1].Name != "3.10 (2)" {
		t.Errorf("the profiles are %+v", list)
	}
}

func TestSavingChangesOnlyWhatWasEdited(t *testing.T) {
	const before = "# the box in the lab\nname: Lab # short\n\nmodel_id: old\nowner: me\nchat_options:\n  temperature: 0.1\n"
	for name, dress := range map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			deps := home(t, strs{labFile: dress(before)}, nil)
			models, _ := modelsOf(deps)
			draft, err := models.Read("LAB")
			must(t, err)
			draft.Values["model_id"] = "new"
			_, err = models.Save(t.Context(), draft)
			must(t, err)
			if got := content(t, deps, labFile); got != dress(strings.Replace(before, "old", "new", 1)) {
				t.Errorf("the file holds %q", got)
			}
			wantPrivate(t, deps, labFile)
		})
	}
}

func TestJSONReplacesAMapping(t *testing.T) {
	deps := home(t, strs{labFile: "name: Lab\nchat_options:\n  top_p: 1\n  extra_body:\n    top_k: 4\nmodel_id: m\n"}, nil)
	models, _ := modelsOf(deps)
	_, err := models.Save(t.Context(), ports.ModelDraft{ID: "lab", Values: values{"chat_options": `{"seed":7}`, "price.input": "1.5"}})
	must(t, err)
	draft, err := models.Read("lab")
	must(t, err)
	if draft.Values["chat_options"] != `{"seed":7}` || draft.Values["price.input"] != "1.5" {
		t.Errorf("the file holds %q", content(t, deps, labFile))
	}
}

func TestARefusedDraftLeavesTheFilesAlone(t *testing.T) {
	const lab, broken = "name: Lab\nmodel_id: m\n", "name: [Broken\n"
	for _, c := range []struct {
		id     string
		values values
		want   string
	}{
		{"lab", values{"name": "other"}, `another profile is named "Other"`},
		{"lab", values{"name": ""}, "no name"},
		{"lab", values{"provider": "nobody"}, "saved: provider \"nobody\" is unknown"},
		{"lab", values{"max_context_tokens": "7"}, "at least 100"},
		{"lab", values{"max_context_tokens": "many"}, "max_context_tokens"},
		{"lab", values{"stream": "perhaps"}, "stream"},
		{"lab", values{"chat_options": "{"}, "not a JSON object"},
		{"lab", values{"colour": "red"}, `no key "colour"`},
		{"broken", values{"name": "Mended"}, "broken.yaml"},
		{"../settings", values{"name": "Out"}, "cannot be a profile's id"},
		{"other", values{"name": "Clash"}, "holds another profile"},
	} {
		deps := home(t, strs{labFile: lab, ".chrys/models/other.yaml": "id: o\nname: Other\n", ".chrys/models/broken.yaml": broken}, nil)
		models, _ := modelsOf(deps)
		_, err := models.Save(t.Context(), ports.ModelDraft{ID: c.id, Values: c.values})
		wantError(t, err, c.want)
		if content(t, deps, labFile) != lab || content(t, deps, ".chrys/models/broken.yaml") != broken {
			t.Errorf("%v changed a file", c.values)
		}
	}
}

func TestAnySavedTextIsReadBack(t *testing.T) {
	models, _ := modelsOf(home(t, strs{labFile: "name: Lab\n"}, nil))
	rapid.Check(t, func(t *rapid.T) {
		key := strings.TrimSpace(rapid.StringOfN(rapid.RuneFrom([]rune("a1 #:'\"{}[]&*!|>%@\\-.,é")), 0, 12, -1).Draw(t, "key"))
		if _, err := models.Save(t.Context(), ports.ModelDraft{ID: "lab", Values: values{"api_key": key}}); err != nil {
			t.Fatal(err)
		}
		if draft, err := models.Read("lab"); err != nil || draft.Values["api_key"] != key {
			t.Fatalf("read %q, %v", draft.Values["api_key"], err)
		}
	})
}

func TestSavesAtOnceLoseNothing(t *testing.T) {
	models, _ := modelsOf(home(t, strs{labFile: "name: Lab\n"}, nil))
	keys := []ports.ModelKey{"max_context_tokens", "max_output_tokens", "http_read_timeout", "http_connect_timeout"}
	var group sync.WaitGroup
	for _, key := range keys {
		group.Go(func() {
			if _, err := models.Save(t.Context(), ports.ModelDraft{ID: "lab", Values: values{key: "500"}}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	draft, err := models.Read("lab")
	must(t, err)
	for _, key := range keys {
		if draft.Values[key] != "500" {
			t.Errorf("%s was lost", key)
		}
	}
}

func TestAnActiveModelRemainsAfterRenamingAndDeleting(t *testing.T) {
	deps := home(t, strs{
		labFile: "name: Box\nmodel_id: m\n", ".chrys/models/spare.yaml": "name: Spare\nmodel_id: m\n", userFile: "model.profile.active: Box\n",
	}, nil)
	models, _ := modelsOf(deps)
	_, err := models.Save(t.Context(), ports.ModelDraft{ID: "lab", Values: values{"name": "Renamed"}})
	if must(t, err); activeID(deps) != "lab" {
		t.Errorf("after renaming, %q is active", activeID(deps))
	}
	if must(t, models.Delete(t.Context(), "Renamed")); activeID(deps) != "spare" || len(models.List()) != 1 {
		t.Errorf("after deleting, %q is active", activeID(deps))
	}
	wantError(t, models.Delete(t.Context(), "spare"), "the last model profile")
	wantError(t, models.Delete(t.Context(), "ollama/m"), "has no profile file")
	wantError(t, models.Activate(t.Context(), "lab"), "not found")
}

func TestServicesWithAKeyComeFirstAndTheKeyIsNotCopied(t *testing.T) {
	_, probe := modelsOf(home(t, strs{".chrys/.env": "DEEPSEEK_API_KEY=from-file\n"}, strs{"OPENAI_API_KEY": "from-env"}))
	services := probe.Services()
	if services[0].Label != "OpenAI" || !services[1].KeyFound || services[2].KeyFound {
		t.Errorf("the services are %+v", services)
	}
	if got := fmt.Sprint(modelprofile.NewDraft(services[0], services[0].URL, "").Values); got != "map[api_key: provider:openai]" {
		t.Errorf("the draft is %s", got)
	}
}

func TestAnotherServerIsTestedWithoutTheKeyForOpenAI(t *testing.T) {
	server, err := fakemodel.Start(fakemodel.Say("OK"), fakemodel.Fail(http.StatusUnauthorized, "authentication_error", "bad key"))
	must(t, err)
	defer server.Close()
	server.Offer("coder")
	deps := home(t, nil, strs{"OPENAI_API_KEY": "sk-for-openai"})
	_, probe := modelsOf(deps)
	services := probe.Services()
	draft := modelprofile.NewDraft(services[slices.IndexFunc(services, func(s ports.ModelService) bool { return s.URL == "" })], server.URL+"/", "")

	offered, err := probe.Offered(t.Context(), draft)
	must(t, err)
	draft = modelprofile.WithModel(draft, offered[0])
	must(t, probe.Test(t.Context(), draft))
	wantError(t, probe.Test(t.Context(), draft), "did not accept the API key")
	if request := server.Requests()[0]; request.Model != "coder" || strings.Contains(fmt.Sprint(request.Header), "sk-for-openai") {
		t.Errorf("the test sent %s with %v", request.Model, request.Header)
	}
	if _, err := os.Stat(deps.Home); err == nil {
		t.Error("trying a draft wrote to the home")
	}
}

func TestModelLists(t *testing.T) {
	for _, c := range []struct {
		name, provider, path string
		status               int
		body, want           string
	}{
		{"windows", "openai", "/models", 200, `{"data":[{"id":"a","max_model_len":8192},{"id":"b","context_length":4096},{}]}`, "[a 8192 b 4096]"},
		{"Anthropic", "anthropic", "/v1/models?limit=1000", 200, `{"data":[{"id":"x"},{"id":"claude-sonnet-4-5-20250929","max_input_tokens":5000}]}`, "[claude-sonnet-4-5-20250929 5000 x 0]"},
		{"Gemini", "gemini", "/models", 200, `{"data":[{"id":"models/g"}]}`, "[g 0]"},
		{"none", "ollama", "/models", 200, `{"data":null}`, "[]"},
		{"a web page", "openai", "/models", 200, `<html>`, "not a list of models"},
		{"no endpoint", "openai", "/models", 404, ``, "/models refused the request"},
		{"a wrong key", "openai", "/models", 401, `{"error":{"message":"bad key sk-secret-1"}}`, "bad key [redacted]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.RequestURI != c.path || !strings.Contains(fmt.Sprint(r.Header), "sk-secret-1") {
					t.Errorf("asked for %s with %v", r.RequestURI, r.Header)
				}
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			}))
			defer server.Close()
			_, probe := modelsOf(home(t, nil, nil))
			models, err := probe.Offered(t.Context(), ports.ModelDraft{Values: values{"provider": c.provider, "base_url": server.URL, "api_key": "sk-secret-1"}})
			var listed []string
			for _, model := range models {
				listed = append(listed, fmt.Sprint(model.ModelID, " ", model.MaxContextTokens))
			}
			if got := fmt.Sprint(listed, err); !strings.Contains(got, c.want) || (err != nil) == strings.HasPrefix(c.want, "[") {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
