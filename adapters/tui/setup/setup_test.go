package setup_test

import (
	"context"
	"errors"
	"testing"

	"icode/adapters/tui/setup"
	"icode/adapters/tui/uitest"
	"icode/domain/modelprofile"
	"icode/ports"
)

// world is the user's profiles and their server.
type world struct {
	ports.ModelProfiles
	env      map[string]string
	existing []ports.ModelListing
	down     error

	saved           []ports.ModelDraft
	active, outcome string
}

func (w *world) List() []ports.ModelListing { return w.existing }

func (w *world) Save(_ context.Context, draft ports.ModelDraft) (string, error) {
	w.saved = append(w.saved, draft)
	return "new", nil
}

func (w *world) Activate(_ context.Context, id string) error {
	w.active = id
	return nil
}

func (w *world) Services() []ports.ModelService {
	return modelprofile.Services(func(name string) string { return w.env[name] })
}

func (w *world) Offered(context.Context, ports.ModelDraft) ([]ports.ModelFacts, error) {
	return []ports.ModelFacts{
		{ModelID: "coder-large", MaxContextTokens: 200000, Price: ports.Price{Input: 3, Output: 15}},
		{ModelID: "coder-small", MaxContextTokens: 8000, Stated: true},
	}, w.down
}

func (w *world) Test(context.Context, ports.ModelDraft) error { return w.down }

func (w *world) open(t *testing.T) *uitest.Screen {
	s := uitest.New(t, 80, 24)
	setup.New(s.Env, setup.Deps{
		Profiles: w, Probe: w,
		Done:      func(id string) { w.outcome += id },
		Cancelled: func() { w.outcome += "cancelled" },
	}).Open(s.Env)
	s.ShowLines(nil)
	return s
}

func (w *world) wantSaved(t *testing.T, want map[ports.ModelKey]string) {
	t.Helper()
	if len(w.saved) != 1 || w.active != "new" || w.outcome != "new" {
		t.Fatalf("saved %v, activated %q and ended with %q", w.saved, w.active, w.outcome)
	}
	for key, value := range want {
		if got := w.saved[0].Values[key]; got != value {
			t.Errorf("%s is %q, want %q", key, got, value)
		}
	}
}

func TestWithAKeyInTheEnvironmentTwoKeysSuffice(t *testing.T) {
	w := &world{env: map[string]string{"DEEPSEEK_API_KEY": "sk-secret"}}
	s := w.open(t)
	s.Golden("services")
	s.Press("enter")
	s.Golden("models")
	s.Press("enter")
	w.wantSaved(t, map[ports.ModelKey]string{"provider": "deepseek-openai", "model_id": "coder-large", "api_key": "",
		"base_url": ""})
}

func TestAHostedServiceNeedsAKeyWhichNeverShows(t *testing.T) {
	w := &world{}
	s := w.open(t)
	s.Press("enter", "enter")
	s.Golden("key")
	s.Paste("sk-secret\n")
	s.WantNot("sk-secret")
	s.Click("Continue")
	s.Click("coder-small")
	w.wantSaved(t,
		map[ports.ModelKey]string{"api_key": "sk-secret", "max_context_tokens": "8000", "max_output_tokens": "4000"})
}

func TestAServerThatIsDownCanStillBeSaved(t *testing.T) {
	w := &world{down: errors.New("cannot connect")}
	s := w.open(t)
	s.Click("Another server")
	s.Type("lab:9000\n")
	s.Want("starts with http://")
	s.Press("home")
	s.Type("http://\n\n")
	s.Golden("failure")
	s.Press("esc")
	s.Want("http://lab:9000")
	s.Press("enter", "right", "enter")
	s.Type("mine\n")
	s.Click("Save anyway")
	w.wantSaved(t, map[ports.ModelKey]string{"base_url": "http://lab:9000/v1", "model_id": "mine"})
}

func TestGoingBackDuringTheTestSavesNothing(t *testing.T) {
	w := &world{env: map[string]string{"OLLAMA_BASE_URL": "http://lab/v1"}}
	s := w.open(t)
	s.Press("enter")
	s.HoldJobs = true
	s.Press("enter")
	s.Want("Testing coder-large")
	s.Press("esc")
	s.Settle()
	s.Press("esc", "esc", "esc")
	if len(w.saved) != 0 || w.outcome != "cancelled" {
		t.Errorf("saved %v and ended with %q", w.saved, w.outcome)
	}
}

func TestAnExistingProfileIsOfferedFirst(t *testing.T) {
	w := &world{existing: []ports.ModelListing{{ModelProfile: ports.ModelProfile{ID: "lab", Name: "Lab",
		ModelID: "m"}}}}
	if w.open(t).Press("enter"); w.active != "lab" || w.outcome != "lab" || len(w.saved) != 0 {
		t.Errorf("activated %q and ended with %q", w.active, w.outcome)
	}
}

func (*world) Others(context.Context, string) (string, []ports.ModelFacts, error) {
	return "", nil, nil
}
