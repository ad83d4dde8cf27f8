package config_test

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"icode/adapters/clock"
	"icode/app/config"
	"icode/test/fakeclock"
)

func TestCredentialsAreReadAgainOnlyWhenTheirFilesChange(t *testing.T) {
	deps, reads := home(t, strs{".chrys/.env": "KEY=one\n", ".chrys/models/a.yaml": ""}, nil), 0
	now := fakeclock.New(time.Now())
	credentials := config.Credentials{Clock: now, Read: func() *config.Config {
		reads++
		return config.New(deps)
	}}
	want := func(when, key string, read bool) {
		t.Helper()
		before := reads
		if got := credentials.Current().Values.Getenv("KEY"); got != key || (reads > before) != read {
			t.Errorf("%s: got %q after %d readings", when, got, reads-before)
		}
	}
	want("at first", "one", true)
	want("while the files are new", "one", true)
	now.Advance(time.Hour)
	want("once they have settled", "one", true)
	want("with no change", "one", false)
	must(t, os.WriteFile(filepath.Join(deps.Home, ".env"), []byte("KEY=other\n"), 0o600))
	want("after an edit", "other", true)
	must(t, os.WriteFile(filepath.Join(deps.Home, "models", "b.yaml"), nil, 0o600))
	want("with a new model", "other", true)
	want("with no further change", "other", false)
}

func TestAChangeIsScannedOnceForAllConfigsOfADirectory(t *testing.T) {
	deps, opened := home(t, strs{".chrys/agents/a.md": agentText("", "One")}, nil), new(atomic.Int32)
	deps.Reloader = &config.Reloader{Watcher: noWatcher{}, Clock: fakeclock.New(time.Now())}
	deps.Files = countedFiles{deps.Files, opened}
	configs := []*config.Config{config.New(deps), config.New(deps), config.New(deps)}
	for _, c := range configs {
		wantPrompt(t, c, "a", "One")
	}
	must(t, os.WriteFile(filepath.Join(deps.Home, "agents", "a.md"), []byte(agentText("", "Two")), 0o644))
	deps.Reloader.Changed()
	opened.Store(0)

	for _, c := range configs {
		wantPrompt(t, c, "a", "Two")
	}

	if opened.Load() != 1 {
		t.Errorf("read %d times", opened.Load())
	}
}

type watchList map[string]bool

func (w watchList) Remove(path string) { delete(w, path) }
func (w watchList) Add(path string) error {
	w[path] = true
	return nil
}

func TestUnwatchKeepsWhatAnotherCheckoutNeeds(t *testing.T) {
	deps, watched := home(t, strs{"project/a": "", "other/a": ""}, nil), watchList{}
	deps.Reloader = &config.Reloader{Watcher: watched, Clock: clock.System{}}
	first := config.New(deps)
	deps.Dir = filepath.Join(deps.UserHome, "other")
	second := config.New(deps)
	first.Agents()
	second.Agents()

	deps.Reloader.Unwatch(first.Project.Checkout)
	if watched[first.Places(".chrys/agents")[0]] || !watched[second.Places(".chrys/agents")[0]] ||
		!watched[second.Profiles.Folder()] {
		t.Errorf("with one checkout left: %v", watched)
	}
	deps.Reloader.Unwatch(second.Project.Checkout)
	if len(watched) > 0 {
		t.Errorf("with none left: %v", watched)
	}
}
