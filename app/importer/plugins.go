package importer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"icode/app/jsonfile"
	"icode/app/plugins"
	"icode/ports"
)

// partFile holds a made plugin's part. The name makes it sensitive, so no tool reads it unasked.
const partFile = "secrets.json"

// installedPlugin is a plugin that the other agent has installed.
type installedPlugin struct{ name, dir string }

// asPlugin plans a plugin whose one part, under a key of its manifest, applies in a scope.
func (p *planner) asPlugin(s *scope, what, key string, part any, lines []string) {
	if len(lines) == 0 {
		return
	}
	name, where := p.id+"-"+strings.ToLower(strings.ReplaceAll(what, " ", "-")), everywhere
	manifest := map[string]string{"description": "The " + what + " imported from " + p.plan.Agent, key: "./" + partFile}
	if s.folder != "" {
		project := p.Config.Project.InMainCheckout(p.Config.Files.Real(s.folder))
		digest := sha256.Sum256([]byte(project))
		name, where = fmt.Sprintf("%s-%x", name, digest[:4]), "in "+project
		manifest[plugins.ProjectKey] = project
	}
	manifest["name"] = name
	dir := filepath.Join(plugins.Folder(p.Config.Deps.Home), name)
	files := []struct {
		path    string
		content []byte
	}{
		{filepath.Join(dir, partFile), indented(map[string]any{key: part})},
		{filepath.Join(dir, plugins.ClaudeManifest), indented(manifest)},
	}
	stored, _ := p.Config.Files.Read(files[0].path) // what cannot be read is written anew
	switch {
	case len(files[0].content) > jsonfile.MaxBytes:
		p.leave("the %s %s: they come to more than %d KiB", what, where, jsonfile.MaxBytes>>10)
		return
	case bytes.Equal(stored, files[0].content) && p.exists(files[1].path):
		p.plan.Present += len(lines)
		return
	case stored != nil:
		where += ", in the place of those imported before"
	}
	p.step(what, where+", as the plugin "+name, lines, func(ctx context.Context) error {
		for _, file := range files {
			if err := p.Config.Deps.Files.Write(ctx, file.path, file.content, 0o600); err != nil {
				return err
			}
		}
		return nil
	})
}

func indented(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // all of it was JSON a moment ago
	return out.Bytes()
}

func (p *planner) exists(path string) bool {
	_, err := p.Config.Deps.Files.Lstat(path)
	return err == nil
}

// installed plans a copy of each plugin that the other agent has.
func (p *planner) installed() {
	for _, found := range p.found.plugins {
		plugin, err := p.Plugins.ReadAs(found.dir, found.name)
		switch {
		case err != nil:
			p.leave("the plugin %s: %v", found.name, err)
		case p.Plugins.Folder.Has(plugin.Name):
			p.plan.Present++
		case plugin.BrokenGuard != "":
			p.leave("the plugin %s: its guard cannot run: %s", found.name, plugin.BrokenGuard)
		default:
			p.step("plugin "+plugin.Name, everywhere, describePlugin(plugin), func(ctx context.Context) error {
				return p.Plugins.Copy(ctx, found.dir, found.name)
			})
		}
	}
}

func describePlugin(plugin ports.Plugin) []string {
	lines := []string{"from " + plugin.Dir}
	for _, hook := range plugin.Hooks {
		lines = append(lines, describeHook(hook))
	}
	for _, server := range plugin.Servers {
		lines = append(lines, "the MCP server "+describeServer(server))
	}
	for _, part := range plugin.Unused {
		lines = append(lines, "not used: "+part)
	}
	return lines
}
