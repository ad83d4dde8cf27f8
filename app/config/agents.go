package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"icode/app/frontmatter"
	"icode/domain/profile"
	"icode/ports"
)

// Agents is the agent profiles, from every folder that may hold some.
type Agents struct {
	config *Config
	routes func() []ports.Route

	scanning sync.Mutex
	scanned  *agentScan
}

func newAgents(config *Config) *Agents {
	a := &Agents{config: config}
	a.routes = sync.OnceValue(func() []ports.Route { return config.scanner().readRoutes() })
	return a
}

// Folder is where the user's own files are.
func (a *Agents) Folder() string { return filepath.Join(a.config.Deps.Home, "agents") }

// Set is every profile that no other beats, also those that are broken.
func (a *Agents) Set() profile.Set { return a.scan().set }

// Warnings names the files and routes that are skipped.
func (a *Agents) Warnings() []ports.Warning {
	warnings := slices.Clone(a.scan().briefWarnings())
	for _, route := range a.Routes() {
		if route.Err != nil {
			warnings = append(warnings, ports.Warnf("invalid_file", "A route is skipped: %v", route.Err))
		}
	}
	return warnings
}

// scan reads the agents once, and again after each change.
func (a *Agents) scan() *agentScan {
	a.scanning.Lock()
	defer a.scanning.Unlock()
	reloader := a.config.Deps.Reloader
	now := reloader.now()
	if a.scanned != nil && a.scanned.generation == now {
		return a.scanned
	}
	s := a.config.scanner()
	roots := s.agentRoots()
	read := func() *agentScan {
		scan := s.scanRoots(roots)
		scan.generation = now
		return scan
	}
	if a.scanned == nil { // a new Config reads the disk itself, since the watcher is late
		a.scanned = read()
	} else {
		a.scanned = reloader.rescan(scanInputs{a.config.Dir(), roots, a.config.Settings()}, read)
	}
	return a.scanned
}

// Find finds an agent; "" is the default one. If it is bound to a model that
// does not exist, it comes back unbound, with a warning.
func (a *Agents) Find(selector string) (ports.AgentProfile, error) {
	entry, err := a.defaultAgent()
	if selector != "" {
		entry, err = a.Set().Find(selector)
	}
	if err != nil {
		return ports.AgentProfile{}, err
	}
	return a.settled(entry), nil
}

func (a *Agents) settled(entry profile.Entry) ports.AgentProfile {
	agent := entry.Profile
	unbound := a.settleModel(&agent)
	agent.Warnings = slices.Concat(entry.Warnings, unbound)
	return agent
}

// settleModel gives an agent the ids of its models, and unbinds it from one that is missing.
func (a *Agents) settleModel(agent *ports.AgentProfile) []ports.Warning {
	warnings := a.settlePin(agent)
	if agent.Model == "" {
		return warnings
	}
	model, err := a.config.Catalog.Entry(agent.Model)
	if err != nil {
		warnings = append(warnings, ports.Node{File: agent.Path}.Warnf("model_missing",
			"model profile %q is not found, so the active model is used; correct model.profile_id", agent.Model))
	}
	agent.Model = model.Profile.ID
	return warnings
}

// List lists the usable agents by name. It does not warn of what is odd in them.
func (a *Agents) List() []ports.AgentListing {
	byDefault, _ := a.defaultAgent()
	set := a.Set()
	list := make([]ports.AgentListing, 0, len(set))
	for _, entry := range set {
		if entry.Err != nil {
			continue
		}
		listing := ports.AgentListing{
			AgentProfile: entry.Profile, Default: entry.Profile.Name == byDefault.Profile.Name,
		}
		if entry.Profile.Model != "" {
			model, _ := a.config.Catalog.Find(entry.Profile.Model)
			listing.ModelName = model.Profile.Name
		}
		list = append(list, listing)
	}
	return list
}

// defaultAgent is the agent file, if there is one, or else what the setting names.
func (a *Agents) defaultAgent() (profile.Entry, error) {
	set, file := a.Set(), a.scan().explicit
	if a.config.Deps.AgentFile == "" {
		entry, err := set.Find(a.config.Values.All().Text(ports.DefaultAgent))
		if err != nil {
			err = a.config.Values.blame(err, "", ports.DefaultAgent)
		}
		return entry, err
	}
	if file.Err != nil {
		return file, ports.Errorf(ports.CodeInvalidInput, "The agent file cannot be used: %w", file.Err)
	}
	return set.Find(file.Profile.Name)
}

// settlePin replaces another program's name for a model by a profile of the
// user's. It never picks a provider that they have not set up.
func (a *Agents) settlePin(agent *ports.AgentProfile) (warnings []ports.Warning) {
	if !agent.Pin.Loose {
		return nil
	}
	var models []ports.ModelProfile
	for _, entry := range a.config.Catalog.Set() {
		if entry.Err == nil {
			models = append(models, entry.Profile)
		}
	}
	id := profile.MatchModel(agent.Pin.Alias, models)
	if id == "" {
		warnings = append(warnings, ports.Node{File: agent.Path}.Warnf("model_missing",
			"no model profile matches %.80q, so the agent runs on the session's model", agent.Pin.Alias))
	}
	agent.Pin = ports.ModelPin{Alias: id, Inherit: id == "", Effort: agent.Pin.Effort}
	return warnings
}

// CheckMarkdown is the fault that loading a Markdown profile with this content would find.
func (a *Agents) CheckMarkdown(path string, source ports.AgentSource, content []byte) error {
	root := agentRoot{source: source, kind: explicitFile}
	if slices.Contains(a.config.scanner().agentRoots(), agentRoot{path: path, source: source, kind: systemFile}) {
		root.kind = systemFile
	}
	parsed, fault := frontmatter.Parse(a.config.Files.YAML, path, content)
	read := decodeMarkdown(a.config.Tools, root, path, parsed, fault)
	if read.Profile.PromptMode == ports.PromptInherit && !a.hasWeaker(read.Profile) {
		fault = ports.Errorf(ports.CodeInvalidInput,
			"there is no other profile named %s to inherit from; choose another system_prompt_mode", read.Profile.Name)
	}
	return cmp.Or(read.Err, fault)
}

// hasWeaker reports whether a built-in or another file has an agent's name.
func (a *Agents) hasWeaker(agent ports.AgentProfile) bool {
	named := func(other ports.AgentProfile) bool {
		return other.Path != agent.Path && profile.Key(other.Name) == profile.Key(agent.Name)
	}
	return slices.ContainsFunc(a.config.Deps.Builtins, named) ||
		slices.ContainsFunc(slices.Concat(a.scan().files...), func(file agentRead) bool { return named(file.Profile) })
}
