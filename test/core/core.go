// Package core wires the session service to real adapters and a scripted model,
// for tests that stand where a front end does.
package core

import (
	"os"
	"path/filepath"
	"testing"

	"icode/adapters/clock"
	"icode/adapters/koanf"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/provider"
	"icode/adapters/search"
	"icode/adapters/shellparse"
	"icode/adapters/snapshot"
	"icode/adapters/sqlite"
	"icode/adapters/yamldoc"
	"icode/app/approval"
	"icode/app/config"
	"icode/app/prompt"
	"icode/app/rollback"
	"icode/app/session"
	"icode/app/workspace"
	"icode/domain/models"
	"icode/domain/secrets"
	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// Core is a service in a home of its own.
type Core struct {
	Service *session.Service
	Model   *fake.Server
	// Options opens a new, attended session on the model.
	Options ports.OpenOptions
}

// New makes a core that is taken down when the test ends.
func New(t testing.TB, script ...fake.Step) Core {
	home, files := t.TempDir(), osfs.Files{}
	model, err := fake.Start(script...)
	harness.Must(t, err)
	getenv := func(name string) string {
		return map[string]string{
			"OPENAI_BASE_URL": model.URL + "/v1", "CHRYS_SESSION_TITLE_AUTO": "0", "PATH": os.Getenv("PATH"),
		}[name]
	}
	store := sqlite.New(home, func(w ports.Warning) { t.Error(w.Message) })
	configIn := func(dir string) *config.Config {
		return config.New(config.Deps{
			Home: home, Dir: dir, Getenv: getenv, Builtins: prompt.Builtins(),
			Files: files, YAML: yamldoc.YAML{}, Store: koanf.Store{},
			Writer:  osfs.ConfigWriter{},
			Catalog: models.Catalog{},
		})
	}
	readConfig := func(dir, _ string) ports.Config { return configIn(dir) }
	disk := &snapshot.Disk{
		Sessions: filepath.Join(home, "sessions"), Home: home, UserHome: home,
		Files: files, Ignore: search.GitIgnore(home, getenv),
	}
	store.Snapshots = disk
	service := &session.Service{
		Store: store,
		Rollback: &rollback.Service{
			Clock:    clock.System{},
			Sessions: store, Files: files, UserHome: home, Disk: disk,
			Settings: func(dir string) ports.Settings { return configIn(dir).Settings() },
			Withheld: func(string) func(string) bool { return func(string) bool { return false } },
		},
		Workspaces: &workspace.Registry{Config: readConfig, Deps: workspace.Deps{
			Clock: clock.System{},
			Approval: approval.Deps{
				Parser: shellparse.Parser{}, ParseDotenv: koanf.Store{}.ParseDotenv,
				Secrets: func() secrets.Environment { return configIn(home).Secrets(nil) },
				Saved:   approval.Store{Home: home, Files: files, Writer: osfs.ConfigWriter{}},
			},
			Connector: provider.NewConnector("test"), Files: files, Locks: osfs.Locks{Dir: home},
			Installed: func(string) bool { return false }, // so that no language server starts
			Searcher:  search.New(home, getenv),
			Processes: proc.New(), Shell: proc.DetectShell(getenv), Machine: prompt.Machine{Home: home, UserHome: home},
		}},
	}
	options := ports.OpenOptions{
		Attended:    true,
		Reconfigure: ports.Reconfigure{Dir: t.TempDir(), Model: "openai/first"},
	}
	t.Cleanup(func() {
		harness.Must(t, store.Close())
		harness.Must(t, model.Close())
		for _, request := range model.Requests() {
			harness.Must(t, request.Rejected)
		}
	})
	return Core{Service: service, Model: model, Options: options}
}
