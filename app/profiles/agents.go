package profiles

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"icode/app/config"
	"icode/app/tools/catalog"
	"icode/app/userfile"
	"icode/domain/profile"
	"icode/ports"
)

// Agents implements ports.AgentProfiles.
type Agents struct {
	// Config returns a new Config each time, which has read nothing yet.
	Config  func() *config.Config
	Private ports.PrivateFiles
}

// agentFiles is one reading of the agents, for a change.
type agentFiles struct{ *config.Config }

// List implements ports.AgentProfiles.
func (a Agents) List() []ports.AgentListing { return a.Config().Agents() }

// Read implements ports.AgentProfiles.
func (a Agents) Read(selector string) (ports.Node, error) {
	c := agentFiles{a.Config()}
	entry, found := c.agentNamed(selector) // even a broken one, so that it can be mended
	if !found {
		var err error
		if entry, err = c.Profiles.Set().Find(selector); err != nil {
			return ports.Node{}, err
		}
	}
	if entry.Profile.Source == ports.SourceBuiltin {
		return profile.Document(entry.Profile), nil
	}
	file, err := c.openAgent(entry.Profile)
	return profile.Mask(file.document), err
}

// Save implements ports.AgentProfiles.
func (a Agents) Save(ctx context.Context, document ports.Node) (ports.AgentProfile, error) {
	name := strings.TrimSpace(document.Get("name").Text)
	return a.change(ctx, name, func(c agentFiles) error {
		file, err := c.agentFileFor(name, document)
		if err == nil && userfile.IsYAML(file.path) {
			document, err = profile.Unmask(profile.KeepUnknown(catalog.Tools(), document, file.document), file.document)
		} else if err == nil {
			document, err = profile.Unmask(document, file.document)
		}
		if err == nil {
			_, err = a.write(c, file, document)
		}
		return err
	})
}

// Delete implements ports.AgentProfiles.
func (a Agents) Delete(ctx context.Context, name string) (deleted bool, err error) {
	c := agentFiles{a.Config()}
	if builtin, found := c.builtinNamed(name); found {
		return false, ports.Errorf(ports.CodeInvalidInput,
			"%s is built in and cannot be deleted. Reset it instead.", builtin.Name)
	}
	err = a.locked(ctx, c, func() error {
		entry, found := c.agentNamed(name)
		if !found {
			return nil
		}
		if err := c.checkOurs(entry.Profile.Path); err != nil {
			return err
		}
		// A default that names no agent would keep the next session from starting.
		if c.isDefault(entry.Profile.Name) {
			if _, err := settingsOf(c.Config).Unset(ctx, string(ports.DefaultAgent)); err != nil {
				return err
			}
		}
		deleted = true
		return a.Private.Remove(entry.Profile.Path)
	})
	return deleted && err == nil, err
}

// Reset implements ports.AgentProfiles.
func (a Agents) Reset(ctx context.Context, name string) (reset ports.AgentProfile, changed bool, err error) {
	builtin, found := agentFiles{a.Config()}.builtinNamed(name)
	if !found {
		return reset, false, ports.Errorf(ports.CodeInvalidInput,
			"%.80q is not a built-in agent, so there is nothing to reset it to.", name)
	}
	reset, err = a.change(ctx, builtin.Name, func(c agentFiles) error {
		file, err := c.agentFileFor(builtin.Name, ports.Node{})
		if err = cmp.Or(err, c.checkOurs(file.path)); err != nil {
			return err
		}
		if document, kept := profile.Reset(builtin, file.document); kept && userfile.IsYAML(file.path) {
			changed, err = a.write(c, file, document)
		} else if file.exists { // without a file, the agent follows each new release
			changed = true
			err = a.Private.Remove(file.path)
		}
		return err
	})
	return reset, changed, err
}

// change edits the files, and returns the agent that then has the name.
func (a Agents) change(ctx context.Context, name string, edit func(agentFiles) error) (ports.AgentProfile, error) {
	if name == "" {
		return ports.AgentProfile{}, ports.Errorf(ports.CodeInvalidInput, "Nothing was saved: the profile has no name.")
	}
	c := agentFiles{a.Config()}
	if err := a.locked(ctx, c, func() error { return edit(c) }); err != nil {
		return ports.AgentProfile{}, ports.Errorf(ports.AsError(err).Code, "Nothing was saved: %w", err)
	}
	entry, _ := agentFiles{a.Config()}.agentNamed(name)
	return entry.Profile, nil
}

// locked keeps other instances from changing any agent meanwhile.
func (a Agents) locked(ctx context.Context, c agentFiles, change func() error) error {
	return c.Deps.Writer.Update(ctx, c.Profiles.Folder(), func() ([]byte, error) { return nil, change() })
}

func (c agentFiles) agentNamed(name string) (profile.Entry, bool) {
	return c.Profiles.Set().Named(name)
}

func (c agentFiles) builtinNamed(name string) (ports.AgentProfile, bool) {
	i := slices.IndexFunc(c.Deps.Builtins, func(agent ports.AgentProfile) bool {
		return strings.EqualFold(agent.Name, strings.TrimSpace(name))
	})
	if i < 0 {
		return ports.AgentProfile{}, false
	}
	if entry, _ := c.agentNamed(name); entry.Profile.Name != c.Deps.Builtins[i].Name { // such as qa, beside QA
		return ports.AgentProfile{}, false
	}
	return c.Deps.Builtins[i], true
}

// Tools is what a profile can be given.
func (Agents) Tools() ports.ToolCatalog { return catalog.Tools() }
