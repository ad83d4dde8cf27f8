package profiles

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/config"
	"icode/domain/modelprofile"
	"icode/ports"
)

// Models implements ports.ModelProfiles.
type Models struct {
	// Config returns a new Config each time, which has read nothing yet.
	Config  func() *config.Config
	Private ports.PrivateFiles
}

// modelFiles is one reading of the model profiles, for a change.
type modelFiles struct{ *config.Config }

// List implements ports.ModelProfiles.
func (m Models) List() []ports.ModelListing { return m.Config().Models() }

// Read implements ports.ModelProfiles.
func (m Models) Read(selector string) (ports.ModelDraft, error) {
	c := modelFiles{m.Config()}
	entry, _ := c.Catalog.Entry(selector) // modelFile gives the error
	if draft, ok := entry.SiblingDraft(); ok {
		return draft, nil
	}
	profile, err := c.modelFile(selector)
	if err != nil {
		return ports.ModelDraft{}, err
	}
	document, err := c.Files.Parse(profile.Path)
	draft := ports.ModelDraft{ID: profile.ID, Values: map[ports.ModelKey]string{}}
	for _, key := range modelprofile.Keys() {
		draft.Values[key.Name] = key.Text(document)
	}
	return draft, err
}

// Save implements ports.ModelProfiles.
func (m Models) Save(ctx context.Context, draft ports.ModelDraft) (string, error) {
	c := modelFiles{m.Config()}
	var saved ports.ModelProfile
	err := c.lockModels(ctx, func() error {
		file, err := c.applyDraft(c.named(draft))
		if err == nil {
			saved = file.entry.Profile
			err = c.checkName(saved)
		}
		if err != nil {
			return ports.Errorf(ports.CodeInvalidInput, "Nothing was saved: %w", err)
		}
		if !file.changed {
			return nil
		}
		return m.Private.WritePrivate(saved.Path, file.content)
	})
	if err != nil {
		return "", err
	}
	// c still sees the profiles as they were, so an active one that is chosen by its old name is found.
	active := c.Values.All()[string(ports.ActiveModel)]
	before, _ := c.Catalog.Find(active.Value.Text)
	first := active.Value.Text == "" && saved.ModelID != ""
	renamed := active.Source == ports.FromUser && before.Profile.Name != saved.Name &&
		modelprofile.UsesProfile(before.Profile.ID, saved.ID)
	if first || renamed {
		err = m.Activate(ctx, cmp.Or(before.Profile.ID, saved.ID))
	}
	return saved.ID, err
}

// Activate implements ports.ModelProfiles.
func (m Models) Activate(ctx context.Context, selector string) error {
	c := modelFiles{m.Config()}
	entry, err := c.Catalog.Find(selector)
	if err == nil {
		_, err = settingsOf(c.Config).Set(ctx, string(ports.ActiveModel), entry.Profile.ID)
	}
	return err
}

// Delete implements ports.ModelProfiles.
func (m Models) Delete(ctx context.Context, selector string) error {
	c := modelFiles{m.Config()}
	return c.lockModels(ctx, func() error {
		profile, err := c.modelFile(selector)
		if err != nil {
			return err
		}
		others := slices.DeleteFunc(c.Models(), func(l ports.ModelListing) bool {
			return modelprofile.UsesProfile(l.ID, profile.ID) || l.ModelID == ""
		})
		if len(others) == 0 {
			return ports.Errorf(ports.CodeInvalidInput,
				"%s is the last model profile. Add another before deleting it.", profile.Name)
		}
		active, _ := c.Catalog.Entry(c.Values.All().Text(ports.ActiveModel))
		if modelprofile.UsesProfile(active.Profile.ID, profile.ID) {
			if _, err := settingsOf(c.Config).Set(ctx, string(ports.ActiveModel), others[0].ID); err != nil {
				return err
			}
		}
		return m.Private.Remove(profile.Path)
	})
}

// lockModels keeps other instances from changing any profile meanwhile.
func (c modelFiles) lockModels(ctx context.Context, change func() error) error {
	return c.Deps.Writer.Update(ctx, c.Catalog.Folder(), func() ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return nil, change()
	})
}

// modelFile finds a profile that has a file, even a broken one.
func (c modelFiles) modelFile(selector string) (ports.ModelProfile, error) {
	entry, err := c.Catalog.Entry(selector)
	if err == nil && entry.Profile.Path == "" {
		err = ports.Errorf(ports.CodeModelNotFound,
			"%s has no profile file. Run `icode models` to list the profiles.", selector)
	}
	return entry.Profile, err
}

func (c modelFiles) checkName(profile ports.ModelProfile) error {
	for _, other := range c.Catalog.Set() {
		if other.Profile.ID != profile.ID && strings.EqualFold(other.Profile.Name, profile.Name) {
			return fmt.Errorf("another profile is named %q; choose a different name", other.Profile.Name)
		}
	}
	return nil
}

// modelFileEdit is a profile's file as a draft would leave it.
type modelFileEdit struct {
	content []byte
	changed bool
	entry   modelprofile.Entry
}

// applyDraft refuses a value that loading would only warn of and replace.
func (c modelFiles) applyDraft(draft ports.ModelDraft) (modelFileEdit, error) {
	path, before, err := c.draftBase(draft.ID, draft.CopyOf)
	if err != nil {
		return modelFileEdit{}, err
	}
	old, err := c.Files.YAML.Parse(path, before)
	if err != nil {
		return modelFileEdit{}, err
	}
	content, err := c.editModel(old, before, draft)
	if err != nil {
		return modelFileEdit{}, err
	}
	document, err := c.Files.YAML.Parse(path, content)
	entry := modelprofile.FromYAML(document)
	err = cmp.Or(err, entry.Err, newFault(modelprofile.FromYAML(old).Warnings, entry.Warnings))
	if err != nil { // the place is one in a file that does not exist in this form
		return modelFileEdit{}, ports.Errorf(ports.CodeInvalidInput, "%s", withoutPlace(err.Error(), path))
	}
	return modelFileEdit{content, !bytes.Equal(content, before), entry}, nil
}

// draftBase is the file that a draft changes, or the start of a new one.
func (c modelFiles) draftBase(id, copyOf string) (path string, content []byte, err error) {
	for _, entry := range c.Catalog.Set() {
		if entry.Profile.ID == id {
			content, err = c.Files.Read(entry.Profile.Path)
			return entry.Profile.Path, content, err
		}
	}
	if id == "" {
		random := make([]byte, 6)
		_, _ = rand.Read(random) // it never fails
		id = hex.EncodeToString(random)
	}
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	if len(id) > 64 || strings.Trim(strings.ToLower(id), allowed) != "" || id[0] == '.' {
		return "", nil, fmt.Errorf("%.64q cannot be a profile's id; use up to 64 letters, digits, dots, - and _", id)
	}
	path = filepath.Join(c.Catalog.Folder(), id+".yaml")
	if _, err := c.Files.Files.Stat(path); err == nil {
		return "", nil, fmt.Errorf("%s holds another profile; choose a different id", path)
	}
	if original, err := c.modelFile(copyOf); copyOf != "" && err == nil { // without it, the draft's values still stand
		if content, err = c.Files.Read(original.Path); err != nil {
			return "", nil, err
		}
	}
	content, err = c.Files.YAML.Edit(path, content, "id", ports.Node{Kind: ports.NodeText, Text: id})
	return path, content, err
}
