package plugins

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"icode/ports"
)

// Installer adds plugins.
type Installer struct {
	Reader
	Folder ports.PluginFolder
	// Check names the files of a plugin that will not load.
	Check func(context.Context, ports.Plugin) []string
	// Show tells the user what a plugin would run.
	Show func(ports.Plugin)
}

// Add shows a plugin, and installs it if agree has no objection. What is shown is a
// copy, so it is what gets installed, whatever becomes of the source meanwhile.
func (i Installer) Add(ctx context.Context, source string, agree func(replaces bool) error) (ports.Plugin, error) {
	staged, err := i.Folder.Stage(ctx, source)
	defer staged.Discard()
	if err != nil {
		return ports.Plugin{}, ports.Errorf(ports.CodeInvalidInput, "%s cannot be added: %w", source, err)
	}
	root, skipped := staged.Contents()
	plugin, err := i.ReadAs(root, nameOf(source))
	if err != nil {
		return plugin, ports.Errorf(ports.CodeInvalidInput, "%s", strings.ReplaceAll(err.Error(), root, source))
	}
	plugin.Unused, plugin.Faults = append(plugin.Unused, skipped...), i.Check(ctx, plugin)
	i.Show(plugin)
	if plugin.BrokenGuard != "" {
		return plugin, ports.Errorf(ports.CodeInvalidInput,
			"Nothing was added, since a guard of the plugin cannot run: %s.", plugin.BrokenGuard)
	}
	if err := agree(i.Folder.Has(plugin.Name)); err != nil {
		return plugin, err
	}
	return plugin, staged.Install(plugin.Name)
}

// Copy installs a folder that the user has been shown by other means.
func (i Installer) Copy(ctx context.Context, dir, usualName string) error {
	staged, err := i.Folder.Stage(ctx, dir)
	defer staged.Discard()
	if err != nil {
		return err
	}
	root, _ := staged.Contents()
	plugin, err := i.ReadAs(root, usualName)
	if err != nil {
		return err
	}
	return staged.Install(plugin.Name)
}

// nameOf is the last name in a folder's path, a zip file's or a Git URL.
func nameOf(source string) string {
	source, _, _ = strings.Cut(filepath.ToSlash(source), "#")
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(source), ".git"), ".zip")
}
