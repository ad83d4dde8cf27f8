package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"icode/app/intel"
	"icode/ports"
)

const languageServerWait = 20 * time.Second

// languageServers starts those that a session here could use.
func (d Doctor) languageServers(ctx context.Context) report {
	if !d.Config.Settings().Bool(ports.LanguageServersOn) {
		return ok("Language servers are turned off by %s.", ports.LanguageServersOn)
	}
	ctx, cancel := context.WithTimeout(ctx, languageServerWait)
	defer cancel()
	pool := intel.NewPool(d.Intel)
	defer pool.Close()
	client := intel.New(intel.Deps{
		Pool: pool, Launcher: intel.Launcher{Processes: d.Processes}, Config: d.Config, Installed: d.Hooks.Installed,
		Dir: d.Config.Dir(),
	})
	r := warned(client.Warnings(), "Correct "+string(ports.MoreLanguageServers)+" in the settings.")
	useful := client.Servers()
	confined := d.Config.Settings().Text(ports.Sandboxing) != string(ports.SandboxOff)
	for _, info := range client.Infos() {
		at := slices.IndexFunc(useful, func(s *intel.Server) bool { return s.Spec.Extensions[0] == info.Extensions[0] })
		switch {
		case info.State == ports.ServerUntrusted:
			r = append(r, ok("%s is installed, and off until you run `icode trust` here.", info.Name)...)
		case at < 0:
			r = append(r, ok("%s is installed; the project has no files for it.", info.Name)...)
		case d.Offline:
			r = append(r, ok("%s is installed, not tried because of --offline.", info.Name)...)
		case confined:
			r = append(r, ok("%s is installed, not tried because it may run only in the sandbox.", info.Name)...)
		default:
			r = append(r, tryLanguageServer(ctx, useful[at])...)
		}
	}
	return r.or("No language server is on the PATH, so edits get only a check of syntax.")
}

func tryLanguageServer(ctx context.Context, server *intel.Server) report {
	spec := server.Spec
	err := server.Try(ctx)
	if err == nil {
		return ok("%s works, for %s.", spec.Name, strings.Join(spec.Extensions, " "))
	}
	fix := "Run `" + strings.Join(spec.Argv, " ") + "` to see why, and reinstall it or correct " +
		string(ports.MoreLanguageServers) + "."
	if ctx.Err() != nil {
		return found(ports.HealthWarning, fix, "%s did not start within %v.", spec.Name, languageServerWait)
	}
	return found(ports.HealthWarning, fix, "%s.", strings.TrimSuffix(err.Error(), "."))
}
