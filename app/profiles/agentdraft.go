package profiles

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/profile"
	"icode/ports"
)

// Apply implements ports.AgentProfiles.
func (a Agents) Apply(ctx context.Context, draft ports.AgentDraft) (ports.AgentProfile, error) {
	name := strings.TrimSpace(draft.After.Get("name").Text)
	return a.change(ctx, name, func(c agentFiles) error {
		source, stored, err := c.draftSource(draft.From)
		if err != nil {
			return err
		}
		document := draft.After
		if draft.From != "" {
			document, err = profile.Merge(draft.Before, draft.After, profile.Mask(stored))
		}
		if err == nil {
			document, err = profile.Unmask(document, stored)
		}
		switch {
		case err != nil:
			return err
		case draft.New:
			return a.writeAs(c, source, c.Profiles.Folder(), name, document.Without("id"))
		case name != strings.TrimSpace(draft.Before.Get("name").Text):
			return a.rename(ctx, c, source, draft.From, name, document)
		case !source.exists:
			if source, err = c.agentFileFor(name, document); err != nil {
				return err
			}
		}
		_, err = a.write(c, source, document)
		return err
	})
}

// draftSource is the file that a draft started from, and what that agent says now.
func (c agentFiles) draftSource(name string) (file agentFile, stored ports.Node, err error) {
	entry, found := c.agentNamed(name)
	switch {
	case name == "":
	case !found:
		err = ports.Errorf(ports.CodeAgentNotFound, "%s was deleted or renamed meanwhile.", name)
	case entry.Profile.Path == "":
		stored = profile.Document(entry.Profile)
	default:
		file, err = c.openAgent(entry.Profile)
		stored = file.document
	}
	return file, stored, err
}

// writeAs makes a new file out of another, whose comments it keeps.
func (a Agents) writeAs(c agentFiles, file agentFile, folder, name string, document ports.Node) (err error) {
	if err := profile.CheckNewName(name); err != nil {
		return err
	}
	if holder, taken := c.agentNamed(name); taken {
		return ports.Errorf(ports.CodeInvalidInput,
			"another agent is named %s; choose a different name", holder.Profile.Name)
	}
	if file.path, err = c.freePath(folder, name, document); err == nil {
		file.exists, file.name = false, ""
		_, err = a.write(c, file, document)
	}
	return err
}

// rename moves the file too, and keeps the agent the default one if it was.
func (a Agents) rename(ctx context.Context, c agentFiles, file agentFile, from, to string, document ports.Node) error {
	if _, builtin := c.builtinNamed(from); builtin {
		return ports.Errorf(ports.CodeInvalidInput, "%s is built in and cannot be renamed; clone it instead", from)
	}
	if strings.EqualFold(from, to) { // every reference still finds it
		file.name = ""
		_, err := a.write(c, file, document)
		return err
	}
	for _, other := range c.Profiles.Set() {
		namesIt := func(s ports.Shortcut) bool { return strings.EqualFold(s.Profile, from) }
		if slices.ContainsFunc(other.Profile.Shortcuts.Agents, namesIt) {
			return ports.Errorf(ports.CodeInvalidInput,
				"%s has %s as a sub-agent; remove it there before you rename it", other.Profile.Name, from)
		}
	}
	wasDefault := c.isDefault(from)
	if err := a.writeAs(c, file, filepath.Dir(file.path), to, document); err != nil {
		return err
	}
	if err := a.Private.Remove(file.path); err != nil || !wasDefault {
		return err
	}
	_, err := settingsOf(a.Config()).Set(ctx, string(ports.DefaultAgent), to)
	return err
}

func (c agentFiles) isDefault(name string) bool {
	byDefault, _ := c.Profiles.Set().Find(c.Values.All().Text(ports.DefaultAgent))
	entry, found := c.agentNamed(name)
	return found && entry.Profile.Name == byDefault.Profile.Name
}
