// Package plugins reads plugins in Kiki's layout and in Claude Code's.
package plugins

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/commands"
	"icode/app/jsonfile"
	"icode/app/textfile"
	"icode/ports"
)

const (
	// ClaudeManifest is where a plugin in Claude Code's layout describes itself.
	ClaudeManifest = ".claude-plugin/plugin.json"
	// ProjectKey is icode's own key in a manifest. It keeps a plugin to one project.
	ProjectKey = "onlyInProject"
)

const (
	maxNameBytes   = 64
	maxTextBytes   = 32 << 10
	maxPromptBytes = 64 << 10
)

// Folder is where the plugins of an icode home are installed.
func Folder(home string) string { return filepath.Join(home, "plugins") }

// Fill puts a plugin's folders in the place of the variables that stand for them.
func Fill(text string, plugin ports.Plugin) string {
	return strings.NewReplacer(
		"${CLAUDE_PLUGIN_ROOT}", plugin.Dir, "${KIMI_PLUGIN_ROOT}", plugin.Dir,
		"${CLAUDE_PLUGIN_DATA}", plugin.DataDir(),
	).Replace(text)
}

// CommandRoots lists where plugins keep their commands.
func CommandRoots(all ...ports.Plugin) (roots []commands.Root) {
	for _, plugin := range all {
		for _, path := range plugin.Commands {
			roots = append(roots, commands.Root{Path: path, Plugin: &plugin})
		}
	}
	return roots
}

// Environment puts the plugins' programs on the PATH. They come last, so
// that none takes the place of a command that runs unasked.
func Environment(all []ports.Plugin, getenv func(string) string) []string {
	var folders []string
	for _, plugin := range all {
		if plugin.Bin != "" {
			folders = append(folders, plugin.Bin)
		}
	}
	if len(folders) == 0 {
		return nil
	}
	if own := getenv("PATH"); own != "" { // an empty entry would stand for the working directory
		folders = append([]string{own}, folders...)
	}
	return []string{"PATH=" + strings.Join(folders, string(filepath.ListSeparator))}
}

// Reader reads plugins, and runs nothing.
type Reader struct {
	Files ports.Files
	YAML  ports.YAML
}

// Installed reads the plugins in a folder. A broken one costs only itself.
func (r Reader) Installed(folder string) (all []ports.Plugin, warnings []ports.Warning) {
	entries, _ := r.Files.ReadDir(folder) // most homes have none
	room := maxPromptBytes
	for _, entry := range entries {
		if entry.Name()[0] == '.' || entry.Type().IsRegular() {
			continue
		}
		plugin, err := r.Read(filepath.Join(folder, entry.Name()))
		if err == nil && plugin.Name != entry.Name() {
			err = ports.Node{File: plugin.Dir}.Errorf("the plugin is named %s; give its folder that name", plugin.Name)
		}
		if err != nil {
			warnings = append(warnings, ports.Warnf("plugin_skipped", "A plugin is skipped: %v", err))
			continue
		}
		if len(plugin.Prompt) > room {
			plugin.Prompt = ""
			warnings = append(warnings, ports.Warnf("plugin_skipped",
				"The instructions of the plugin %s are left out: all plugins together may add %d KiB. Remove one.", plugin.Name, maxPromptBytes>>10))
		}
		all, room = append(all, plugin), room-len(plugin.Prompt)
	}
	return all, warnings
}

// reading is one plugin as it is being read.
type reading struct {
	Reader
	ports.Plugin
	manifest ports.Node
	claude   bool
}

// Read reads the plugin in a folder. Only a fault in its manifest is an error;
// any other costs the one part, which Unused then names.
func (r Reader) Read(dir string) (ports.Plugin, error) { return r.ReadAs(dir, filepath.Base(dir)) }

// ReadAs is Read with the name that the plugin has if it has no manifest.
func (r Reader) ReadAs(dir, name string) (ports.Plugin, error) {
	p := reading{Reader: r, Plugin: ports.Plugin{Dir: dir}}
	if err := p.identify(name); err != nil {
		return ports.Plugin{}, err
	}
	p.Agents, p.Skills, p.Commands = p.paths("agents", "agents"), p.paths("skills", "skills"), p.paths("commands", "commands")
	if p.Skills == nil && p.has("SKILL.md") {
		p.Skills = []string{dir}
	}
	if p.claude && p.has("bin") {
		p.Bin, _ = p.inside(ports.Node{Kind: ports.NodeText, Key: "bin", Text: "./bin"})
	}
	p.readHooks()
	p.readServers()
	p.readTexts()
	p.nameTheRest()
	return p.Plugin, nil
}

// identify prefers Claude Code's manifest. Where there are several, Kimi's repeats
// what the hooks say, and tells the model of tools that it does not have.
func (p *reading) identify(usualName string) (err error) {
	manifests := []string{ClaudeManifest, "kimi.plugin.json", ".kimi-plugin/plugin.json"}
	parts := []string{"skills", "agents", "commands", "hooks/hooks.json", ".mcp.json", "SKILL.md"}
	i := slices.IndexFunc(manifests, p.has)
	p.claude = i <= 0
	switch at := (ports.Node{File: p.Dir}); {
	case i >= 0:
		p.manifest, err = p.json(filepath.Join(p.Dir, manifests[i]))
	case p.has(".claude-plugin/marketplace.json"):
		err = at.Errorf("this is a marketplace; add the folder of one of its plugins")
	case slices.ContainsFunc(parts, p.has):
		p.manifest = at.With("name", ports.Node{Kind: ports.NodeText, File: p.Dir, Text: asName(usualName)})
	default:
		err = at.Errorf("this is no plugin; it needs one of %s", strings.Join(slices.Concat(manifests, parts), ", "))
	}
	if err != nil {
		return err
	}
	var d ports.Decoder
	name := p.manifest.Get("name")
	p.Name, p.Version, p.Description = strings.ToLower(d.Text(name)), d.Text(p.manifest.Get("version")), d.Text(p.manifest.Get("description"))
	p.Project = d.Text(p.manifest.Get(ProjectKey))
	if p.Name == "" || len(p.Name) > maxNameBytes || strings.ContainsFunc(p.Name, func(r rune) bool { return !ports.InToolName(r) }) || strings.ContainsAny(p.Name[:1], "-_") {
		d.Fail(name, `"name" is %s; write up to %d letters, digits, - and _, starting with a letter or digit`, name.Describe(), maxNameBytes)
	}
	return d.Err
}

// asName makes a plugin's name of a folder's.
func asName(folder string) string {
	words := strings.FieldsFunc(folder, func(r rune) bool { return !ports.InToolName(r) })
	return strings.TrimLeft(strings.Join(words, "-"), "-_")
}

func (p *reading) has(name string) bool {
	_, err := p.Files.Stat(filepath.Join(p.Dir, name))
	return err == nil
}

func (p *reading) json(path string) (ports.Node, error) {
	text, err := textfile.Read(context.Background(), p.Files, path, jsonfile.MaxBytes)
	if err != nil {
		return ports.Node{}, ports.Node{File: path}.Errorf("cannot be read: %v", err)
	}
	return jsonfile.Parse(path, text)
}

func (p *reading) unused(format string, args ...any) {
	p.Unused = append(p.Unused, strings.ReplaceAll(fmt.Sprintf(format, args...), p.Dir+string(filepath.Separator), ""))
}

// inside resolves a path of the manifest, which must not lead out of the plugin.
func (p *reading) inside(at ports.Node) (string, bool) {
	path := filepath.Join(p.Dir, at.Text)
	root, _ := p.Files.Resolve(p.Dir)
	target, err := p.Files.Resolve(path)
	relative, _ := filepath.Rel(root, target)
	switch {
	case !strings.HasPrefix(at.Text+"/", "./") || at.Text == "" || err != nil || !filepath.IsLocal(relative):
		p.unused("%s is %s: a path starts with ./ and stays inside the plugin", at.Key, at.Describe())
	case !p.has(at.Text):
		p.unused("%s is %s: there is no such file or folder", at.Key, at.Describe())
	default:
		return path, true
	}
	return "", false
}

// declared lists a key's values. Claude Code adds them to the usual place, and Kiki replaces it.
func (p *reading) declared(key, usual string) []ports.Node {
	node := p.manifest.Get(key)
	values := node.Items
	if node.Kind != ports.NodeList && node.Kind != ports.NodeNull {
		values = []ports.Node{node}
	}
	named := slices.ContainsFunc(values, func(n ports.Node) bool {
		return strings.HasPrefix(filepath.ToSlash(filepath.Clean(n.Text))+"/", usual+"/")
	})
	if !named && (p.claude || node.Kind == ports.NodeNull) && p.has(usual) {
		values = append([]ports.Node{{Kind: ports.NodeText, Key: key, Text: "./" + usual}}, values...)
	}
	return values
}

func (p *reading) paths(key, usual string) (paths []string) {
	for _, value := range p.declared(key, usual) {
		if path, ok := p.inside(value); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// objects gives what a key holds, in place or in the files that it names, less a wrapper of the same key.
func (p *reading) objects(key, usual string) (objects []ports.Node) {
	for _, value := range p.declared(key, usual) {
		if value.Kind != ports.NodeMap {
			path, ok := p.inside(value)
			if !ok {
				continue
			}
			var err error
			if value, err = p.json(path); err != nil {
				p.unused("%v", err)
				continue
			}
		}
		if value.Has(key) {
			value = value.Get(key)
		}
		objects = append(objects, value)
	}
	return objects
}

func (p *reading) nameTheRest() {
	known := strings.Fields(`$schema name displayName version description author homepage repository license keywords category interface
		agents skills commands hooks mcpServers systemPrompt systemPromptPath sessionStart
		skillInstructions ` + ProjectKey)
	for _, field := range p.manifest.Fields {
		if !slices.Contains(known, field.Name) {
			p.unused("the key %.60q is not supported%s", field.Name, ports.DidYouMean(field.Name, known))
		}
	}
	for _, name := range []string{".lsp.json", "output-styles", "monitors", "themes", "settings.json"} {
		if p.has(name) {
			p.unused("%s is not supported", name)
		}
	}
	if slices.ContainsFunc(p.Hooks, func(hook ports.PluginHook) bool { return hook.Event == "Stop" && !hook.Async }) {
		p.unused("the answer of its Stop hook: the hook runs, but cannot keep the agent going")
	}
}
