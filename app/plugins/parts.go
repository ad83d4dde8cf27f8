package plugins

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/app/frontmatter"
	"icode/app/pattern"
	"icode/app/textfile"
	"icode/app/tools/catalog"
	"icode/domain/hooks"
	"icode/domain/profile"
	"icode/ports"
)

const defaultHookSeconds, maxHookSeconds = 60, 3600

func (p *reading) readHooks() {
	sound := len(p.Unused)
	objects := p.objects("hooks", "hooks/hooks.json")
	if len(p.Unused) > sound { // what cannot be read may hold a guard
		p.blameGuard()
	}
	for _, object := range objects {
		if object.Has("event") || object.Has("command") { // Kiki's flat rule
			p.addHook(ports.PluginHook{Event: object.Get("event").Text, Matcher: object.Get("matcher").Text, Dir: p.Dir}, object)
			continue
		}
		for _, event := range object.Fields {
			before := len(p.Hooks) + len(p.Unused)
			for _, group := range event.Value.Items {
				for _, handler := range group.Get("hooks").Items {
					p.addHook(ports.PluginHook{Event: event.Name, Matcher: group.Get("matcher").Text}, handler)
				}
			}
			if before == len(p.Hooks)+len(p.Unused) {
				p.unused(`%.60q lists no hook: write [{"hooks": [{"command": "…"}]}]`, event.Name)
				if len(event.Value.Items)+len(event.Value.Fields) > 0 && hooks.IsPluginGuard(ports.PluginHook{Event: event.Name}) {
					p.blameGuard()
				}
			}
		}
	}
}

func (p *reading) addHook(hook ports.PluginHook, handler ports.Node) {
	var d ports.Decoder
	hook.Command, hook.Async = d.Text(handler.Get("command")), d.Bool(handler.Get("async"), false)
	hook.If = d.Text(handler.Get("if"))
	for _, argument := range d.List(handler.Get("args")) {
		hook.Args = append(hook.Args, argument.Text)
	}
	seconds := d.Float(handler.Get("timeout"), 0)
	hook.Timeout = time.Duration(cmp.Or(min(max(seconds, 0), maxHookSeconds), defaultHookSeconds) * float64(time.Second))
	_, err := hooks.FromPlugin(catalog.Tools(), p.Plugin, hook, pattern.Compile)
	switch kind := strings.ToLower(cmp.Or(handler.Get("type").Text, "command")); {
	case kind != "command":
		p.unused("a %.40s hook of type %.40q: only commands are run", hook.Event, kind)
	case cmp.Or(d.Err, err) != nil:
		p.unused("a %.40s hook: %v", hook.Event, cmp.Or(d.Err, err))
	default:
		p.Hooks = append(p.Hooks, hook)
		return
	}
	if hooks.IsPluginGuard(hook) {
		p.blameGuard()
	}
}

// blameGuard marks the part that was last named as unused as a guard.
func (p *reading) blameGuard() { p.BrokenGuard = cmp.Or(p.BrokenGuard, p.Unused[len(p.Unused)-1]) }

func (p *reading) readServers() {
	for _, object := range p.objects("mcpServers", ".mcp.json") {
		for _, field := range object.Fields {
			var d ports.Decoder
			server := profile.MCPServerInJSON(&d, p.filled(field.Value).With("name", ports.TextNode(field.Name)))
			server.Source = "plugin"
			for _, key := range d.Unknown {
				p.unused("the key %.100q is not supported", key)
			}
			if server.Problem != "" {
				p.unused("the MCP server %.100q: %s", field.Name, server.Problem)
			} else if p.place(&server.Command, field.Value.Get("command")) && p.place(&server.Dir, field.Value.Get("cwd")) {
				if server.URL == "" && !p.claude {
					server.Dir = cmp.Or(server.Dir, p.Dir)
				}
				p.Servers = append(p.Servers, server)
			}
		}
	}
}

// place makes a path absolute that is relative to the plugin.
func (p *reading) place(path *string, at ports.Node) (ok bool) {
	if ok = !strings.HasPrefix(*path, "."); !ok {
		*path, ok = p.inside(at)
	}
	return ok
}

func (p *reading) filled(n ports.Node) ports.Node {
	n.Text = Fill(n.Text, p.Plugin)
	for i := range n.Items {
		n.Items[i] = p.filled(n.Items[i])
	}
	for i := range n.Fields {
		n.Fields[i].Value = p.filled(n.Fields[i].Value)
	}
	return n
}

func (p *reading) readTexts() {
	p.SkillNote = p.text(p.manifest.Get("skillInstructions"))
	parts := []string{p.text(p.manifest.Get("systemPrompt"))}
	if at := p.manifest.Get("systemPromptPath"); at.Kind != ports.NodeNull {
		if path, ok := p.inside(at); ok {
			parts = append(parts, p.file(path))
		}
	}
	if at := p.manifest.Get("sessionStart"); at.Kind != ports.NodeNull {
		parts = append(parts, p.startSkill(at.Get("skill").Text))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	p.Prompt = Fill(strings.Join(parts, "\n\n"), p.Plugin)
}

func (p *reading) text(at ports.Node) string {
	if len(at.Text) > maxTextBytes || at.Kind == ports.NodeList || at.Kind == ports.NodeMap {
		p.unused("%s: write text of up to %d KiB", at.Key, maxTextBytes>>10)
		return ""
	}
	return strings.TrimSpace(at.Text)
}

func (p *reading) file(path string) string {
	text, err := textfile.ReadProse(context.Background(), p.Files, path, maxTextBytes)
	if err != nil {
		p.unused("%s: %v", path, err)
	}
	return strings.TrimSpace(text)
}

// startSkill is the text of the skill that every session starts with.
func (p *reading) startSkill(name string) string {
	for _, root := range p.Skills {
		for _, dir := range []string{filepath.Join(root, filepath.Base(name)), root} {
			path := filepath.Join(dir, "SKILL.md")
			if _, err := p.Files.Stat(path); err != nil {
				continue
			}
			if document, err := frontmatter.Parse(p.YAML, path, []byte(p.file(path))); err == nil && document.Fields.Get("name").Text == name {
				return strings.TrimSpace(document.Body() + "\n\n" + p.SkillNote)
			}
		}
	}
	p.unused("sessionStart.skill: the plugin has no usable skill %.64q", name)
	return ""
}
