package doctor

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"icode/domain/modelprofile"
	"icode/ports"
)

// patience is how long a server or a program has to answer.
const patience = 10 * time.Second

// model is a profile that resolves.
type model struct {
	ports.ModelProfile
	active     bool
	keyInClear bool // its file holds the key itself
}

// weight is how much a fault in a model matters. A spare one may well be switched off.
func weight(active bool) ports.Health {
	if active {
		return ports.HealthError
	}
	return ports.HealthWarning
}

func editModel(profile ports.ModelProfile) string {
	if profile.Path == "" {
		return "Correct the provider's variables, or choose another model with /models in the chat."
	}
	return "Edit " + profile.Path + ", by hand or with /models in the chat."
}

func (d Doctor) modelProfiles() (models []model, r report) {
	listed, warnings := d.Config.Catalog.List()
	active, err := d.Config.Model("")
	if err != nil && !slices.ContainsFunc(listed, func(l ports.ModelListing) bool { return l.Active }) {
		r = found(ports.HealthError, "Run `icode` and pick a model, or run `icode config set "+string(ports.ActiveModel)+" NAME`.", "%v", err)
	}
	if err != nil {
		warnings = slices.DeleteFunc(warnings, func(w ports.Warning) bool { return w.Message == err.Error() })
	}
	for _, listing := range listed {
		profile, err := d.Config.Model(listing.ID)
		if err != nil {
			r = append(r, found(weight(listing.Active), editModel(listing.ModelProfile), "%v", err)...)
			continue
		}
		models = append(models, model{profile, listing.Active, listing.APIKey != "" && listing.APIKey == profile.APIKey})
	}
	r = append(r, warned(warnings, editFile)...)
	return models, r.or("%s; the active one is %s.", ports.Counted(len(listed), "model"), active.Name)
}

// keys says where each key comes from. Whether it is right, its server says.
func (d Doctor) keys(models []model) (r report) {
	secret := []string{filepath.Join(d.Home, ".env")}
	for _, m := range models {
		if m.APIKey != "" || m.KeyCommand != "" {
			r = append(r, ok("%s takes its key from %s.", m.Name, m.KeyHint)...)
		}
		if m.keyInClear && m.Path != "" {
			secret = append(secret, m.Path)
		}
	}
	for _, path := range secret {
		if d.exposed(path) {
			r = append(r, found(ports.HealthWarning, "Run chmod 600 on it.", "Other users of this machine can read %s.", path)...)
		}
	}
	return r.or("No usable model has a key.")
}

// exposed reports whether the modes of a file and of the home let others read it. Windows has no modes.
func (d Doctor) exposed(path string) bool {
	file, fileErr := d.Files.Stat(path)
	home, homeErr := d.Files.Stat(d.Home)
	return runtime.GOOS != "windows" && fileErr == nil && homeErr == nil && file.Mode()&0o044 != 0 && home.Mode()&0o011 != 0
}

func (d Doctor) reach(ctx context.Context, models []model) report {
	if d.Offline {
		return ok("No server was asked, because of --offline.")
	}
	reports := make([]report, len(models))
	var asking sync.WaitGroup
	for i, m := range models {
		asking.Go(func() { reports[i] = d.ask(ctx, m) })
	}
	asking.Wait()
	return slices.Concat(reports...).or("There is no server to ask.")
}

// ask fetches the server's list of models, which tries the address and the key and costs no tokens.
func (d Doctor) ask(ctx context.Context, m model) report {
	if m.Provider == ports.ProviderMock {
		return ok("%s needs no server.", m.Name)
	}
	if !modelprofile.HasModelList(m.Provider) {
		return ok("%s: %s has no list of models, so it was not asked.", m.Name, m.server())
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	m.HTTPRetries = 0
	offered, err := d.Lister.ListModels(ctx, m.ModelProfile)
	server, fix := m.server(), editModel(m.ModelProfile)
	failure, _ := errors.AsType[*ports.ModelError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return found(weight(m.active), "Check the network and the server. "+fix, "%s: %s did not answer within %s.", m.Name, server, patience)
	case failure != nil && (failure.Status == 404 || failure.Status == 405):
		return found(ports.HealthWarning, "If tasks fail too, base_url is wrong. "+fix,
			"%s: %s answers, but has no list of models, so the key and model_id are unchecked.", m.Name, server)
	case err != nil:
		return found(weight(m.active), fix, "%s: %v", m.Name, err)
	case m.Provider == ports.ProviderLlamaCpp: // it answers to any name
		return ok("%s: %s answers.", m.Name, server)
	}
	var ids []string
	for _, facts := range offered {
		ids = append(ids, facts.ModelID)
	}
	if !slices.ContainsFunc(ids, m.goesBy) {
		return found(ports.HealthWarning, "Load that model on the server, or correct model_id. "+fix, "%s: %s answers, but does not list %q%s.",
			m.Name, server, m.ModelID, cmp.Or(ports.DidYouMean(m.ModelID, ids), " among its "+ports.Counted(len(ids), "model")))
	}
	return ok("%s: %s answers, and offers %s.", m.Name, server, m.ModelID)
}

// goesBy allows for Ollama's default tag, and for an alias of a dated model.
func (m model) goesBy(id string) bool {
	rest, found := strings.CutPrefix(id, m.ModelID)
	return found && (rest == "" || rest == ":latest" || strings.HasPrefix(rest, "-20") && strings.Trim(rest, "-0123456789") == "")
}

// server leaves out the parts of the address that may hold a secret.
func (m model) server() string {
	address, err := url.Parse(m.BaseURL)
	if err != nil {
		return "its server"
	}
	return address.Host
}
