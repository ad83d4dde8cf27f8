package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"icode/adapters/koanf"
	"icode/adapters/osfs"
	"icode/adapters/yamldoc"
	"icode/app/config"
	"icode/app/preferences"
	"icode/domain/models"
	"icode/ports"
)

const (
	userFile    = ".chrys/settings.yaml"
	projectFile = "project/.chrys/settings.yaml"
	trusting    = "project: {config_enabled: true}\n"
)

type strs = map[string]string

// home makes a user's home folder that holds some files.
func home(t testing.TB, files, env strs) config.Deps {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return config.Deps{
		Home: filepath.Join(root, ".chrys"), UserHome: root, Dir: filepath.Join(root, "project"),
		Getenv:   func(name string) string { return env[name] },
		Builtins: []ports.AgentProfile{{ID: "b1", Name: "Code", DisplayName: "Code Agent", Source: ports.SourceBuiltin}},
		Files:    osfs.Files{}, YAML: yamldoc.YAML{}, Store: koanf.Store{},
		Writer:  osfs.ConfigWriter{},
		Catalog: models.Catalog{},
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantWarning checks for one warning that holds some words, or for none.
func wantWarning(t *testing.T, cfg *config.Config, words string) {
	t.Helper()
	wantOne(t, cfg.Warnings(), words)
}

func wantOne(t *testing.T, got []ports.Warning, words string) {
	t.Helper()
	if len(got) != min(len(words), 1) || !strings.Contains(fmt.Sprint(got), words) {
		t.Errorf("warnings are %v, want %q", got, words)
	}
}

func TestLayers(t *testing.T) {
	const retries, ceiling = string(ports.MaxTransientRetries), string(ports.ResultCeiling)
	const variable = "CHRYS_MAX_TRANSIENT_RETRIES"
	user := trusting + "llm:\n  retry:\n    max_transient: 8\ntools.result.ceiling_tokens: 5000\n"
	for _, c := range []struct {
		name               string
		files, env         strs
		key, want, warning string
	}{
		{"default", nil, nil, ceiling, "64000 default", ""},
		{"user", strs{userFile: user}, strs{variable: " "}, retries, "8 user", ""},
		{"project lowers", strs{userFile: user, projectFile: retries + ": 3"}, nil, retries, "3 project", ""},
		{"project raises", strs{userFile: user, projectFile: retries + ": 9"}, nil, retries, "8 user", "may only lower"},
		{"project lifts a limit", strs{userFile: user, projectFile: ceiling + ": 0"}, nil, ceiling, "5000 user", "may only lower"},
		{"project spoils a guarded value", strs{userFile: user, projectFile: ceiling + ": x"}, nil, ceiling, "5000 user", "ignored"},
		{"project null", strs{userFile: user, projectFile: retries + ": null"}, nil, retries, "8 user", ""},
		{"project picks a model", strs{userFile: user, projectFile: "model.profile.active: x"}, nil, "model.profile.active", " default", "may not set"},
		{"project trusts itself", strs{projectFile: trusting + retries + ": 3"}, nil, retries, " default", "project.config_enabled true"},
		{"project .env", strs{userFile: user, "project/.env": variable + "=1", "project/.chrys/.env": variable + "=1"}, nil, retries, "8 user", ""},
		{".env over project", strs{userFile: user, projectFile: retries + ": 3", ".chrys/.env": "\ufeffexport " + variable + "=20\r\n"}, nil, retries, "20 dotenv", ""},
		{"environment over .env", strs{".chrys/.env": variable + "=20"}, strs{variable: "0"}, retries, "0 env", ""},
		{"invalid falls through", strs{userFile: user}, strs{variable: "-1"}, retries, "8 user", variable},
		{"guarded falls to the default", strs{userFile: user}, strs{"CHRYS_TOOL_RESULT_CEILING_TOKENS": "x"}, ceiling, "64000 default", "default is used"},
		{"clamped", strs{userFile: retries + ": 99999999999999999999"}, nil, retries, "50 user", "so 50 is used"},
		{"set twice", strs{userFile: user + retries + ": 2"}, nil, retries, "2 user", "twice"},
		{"iCode's keys", strs{userFile: user + "ui: {theme: nord}\notel:\n"}, nil, retries, "8 user", ""},
		{"mistyped key", strs{userFile: "llm:\n  retry:\n    max_transent: 1"}, nil, retries, " default", "did you mean " + retries},
		{"broken file", strs{userFile: "a:\n\tb: 1"}, strs{variable: "2"}, retries, "2 env", "settings.yaml:2:"},
		{"broken .env", strs{".chrys/.env": "A=1\nnot a line!\nKEY=secret"}, nil, retries, " default", ".env:2: not a line of NAME=value; correct it, and close any quotes}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cfg := config.New(home(t, c.files, c.env))
			got, err := cfg.Values.Get(c.key)
			if err != nil || got.Value.Text+" "+string(got.Source) != c.want {
				t.Errorf("got %+v, %v; want %s", got, err, c.want)
			}
			wantWarning(t, cfg, c.warning)
		})
	}
}

func TestTheUsersOwnFileIsNoProjectFile(t *testing.T) {
	deps := home(t, strs{userFile: "agent: {default_profile: QA}"}, nil)
	deps.Dir = deps.UserHome
	cfg := config.New(deps)
	if got := cfg.Settings().Text(ports.DefaultAgent); got != "QA" {
		t.Errorf("got %q", got)
	}
	wantWarning(t, cfg, "")
}

func TestTheSessionRootIsAlwaysAUsablePath(t *testing.T) {
	for _, c := range []struct{ value, want, warning string }{
		{"", ".chrys", ""}, {"~/new", "new", ""}, {"~/file", ".chrys", "not a folder"}, {"relative", ".chrys", "absolute"},
	} {
		deps := home(t, strs{"file": ""}, strs{"CHRYS_SESSION_ROOT_DIR": c.value})
		cfg := config.New(deps)
		if got := cfg.Settings().Text(ports.SessionRoot); got != filepath.Join(deps.UserHome, c.want) {
			t.Errorf("%q gives %s", c.value, got)
		}
		wantWarning(t, cfg, c.warning)
	}
}

func TestABrokenOverrideNeverFallsBackToTheBuiltIn(t *testing.T) {
	for file, content := range map[string]string{
		"Code.yaml": "name: [Code", "code.yml": "", "CODE.yaml": "name: Code\nstray",
		"safe.yaml": "name: 'Code' # read-only\ntools: [", "typed.yaml": "name: Code\ntools: [search]",
	} {
		cfg := config.New(home(t, strs{".chrys/agents/" + file: content, ".chrys/agents/Good.yaml": "name: Good"}, nil))
		for _, selector := range []string{"", "Code", "b1", "Code Agent"} {
			if got, err := cfg.Agent(selector); err == nil || ports.AsError(err).Code != ports.CodeAgentNotFound || !strings.Contains(err.Error(), file) {
				t.Errorf("%s, selected as %q: got %+v, %v", file, selector, got, err)
			}
		}
		_, err := cfg.Agent("Good")
		must(t, err)
		wantWarning(t, cfg, file)
	}
}

func TestAnAgentsModel(t *testing.T) {
	for _, c := range []struct{ bound, want, warning string }{{"Lab", "lab", ""}, {"ollama/x", "ollama/x", ""}, {"gone", "", `"gone" is not found`}} {
		cfg := config.New(home(t, strs{".chrys/agents/a.yaml": "name: A\nmodel: {profile_id: " + c.bound + "}", ".chrys/models/lab.yaml": "name: Lab"}, nil))
		got, err := cfg.Agent("A")
		if err != nil || got.Model != c.want {
			t.Errorf("%s: got %q, %v", c.bound, got.Model, err)
		}
		wantOne(t, got.Warnings, c.warning)
	}
}

func TestModelsLoadBesideABrokenOneAndTakeKeysFromDotenv(t *testing.T) {
	cfg := config.New(home(t, strs{
		userFile:                     "model.profile.active: lab",
		".chrys/.env":                "A=from-file\nB=from-file",
		".chrys/models/lab.YML":      "name: Lab\nmodel_id: x\nbase_url: http://localhost:9\napi_key: '{{A}} {{B}}'",
		".chrys/models/bad.yaml":     "name: ollama/x\nmodel_id: a: b",
		".chrys/models/.hidden.yaml": "[",
	}, strs{"B": "from-env"}))
	if got, err := cfg.Model(""); err != nil || got.APIKey != "from-file from-env" {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, selector := range []string{"bad", "ollama/x"} {
		if _, err := cfg.Model(selector); err == nil || !strings.Contains(err.Error(), "bad.yaml:2:") {
			t.Errorf("%s: got %v", selector, err)
		}
	}
	wantWarning(t, cfg, "bad.yaml:2:")
}

func TestAMissingActiveModelNamesWhatChoseIt(t *testing.T) {
	_, err := config.New(home(t, nil, strs{"CHRYS_MODEL_PROFILE": "gone"})).Model("")
	if err == nil || ports.AsError(err).Code != ports.CodeModelNotFound || !strings.Contains(err.Error(), "CHRYS_MODEL_PROFILE") {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentSavesLoseNothing(t *testing.T) {
	deps := home(t, nil, nil)
	changes := strs{
		"agent.default_profile": "Code", "model.profile.active": "ollama/x", "llm.retry.max_transient": "3",
		"project.config_enabled": "true", "tools.search.respect_gitignore": "false", "tools.result.ceiling_tokens": "0",
	}
	var group sync.WaitGroup
	for key, value := range changes {
		group.Go(func() {
			if _, err := (preferences.Editor{Config: config.New(deps)}).Set(t.Context(), key, value); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for key, value := range changes {
		if got, _ := config.New(deps).Values.Get(key); got.Value.Text != value || got.Source != ports.FromUser {
			t.Errorf("%s is %+v", key, got)
		}
	}
}

func TestASaveKeepsALinkAndTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and modes")
	}
	deps := home(t, strs{"dotfiles/icode.yaml": "llm.retry.max_transient: 1\n", ".chrys/.env": ""}, nil)
	target := filepath.Join(deps.UserHome, "dotfiles/icode.yaml")
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink(target, filepath.Join(deps.UserHome, userFile)))
	_, err := (preferences.Editor{Config: config.New(deps)}).Unset(t.Context(), "llm.retry.max_transient")
	must(t, err)
	info, err := os.Stat(target)
	must(t, err)
	if info.Size() != 0 || info.Mode().Perm() != 0o640 {
		t.Errorf("the link's target has %d bytes and mode %v", info.Size(), info.Mode())
	}
}

func BenchmarkWhatARunReads(b *testing.B) {
	deps := home(b, strs{
		userFile:                 "model:\n  profile:\n    active: lab\nui:\n  theme: nord\n",
		".chrys/models/lab.yaml": "name: Lab\nmodel_id: x\nbase_url: http://localhost:9\n",
	}, nil)
	for b.Loop() {
		cfg := config.New(deps)
		_, err := cfg.Agent("")
		must(b, err)
		_, err = cfg.Model("")
		must(b, err)
	}
}
