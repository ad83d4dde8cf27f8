package config

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"icode/app/textfile"
	"icode/domain/profile"
	"icode/ports"
)

// Prompts is the files and settings that shape an agent's prompt.
type Prompts struct{ config *Config }

// For reads what an agent needs on a model. A fault in any file that is needed
// is an error, since a prompt without it is not the one that was asked for.
func (p Prompts) For(
	agent ports.AgentProfile, model ports.ModelProfile, position ports.Position,
) (ports.Prompting, error) {
	global, variables, err := p.promptSettings()
	if err != nil {
		return ports.Prompting{}, err
	}
	layers, overrides := profile.Declarations(agent, model, position, p.config)
	prompting := ports.Prompting{Position: position, Layers: layers}
	for _, declared := range slices.Insert(overrides, 0, global.At(position)) {
		if prompting.Fields, err = p.layFields(prompting.Fields, declared, variables); err != nil {
			return ports.Prompting{}, err
		}
	}
	return prompting, p.condition(&prompting, model.Path, model.Cognition.At(position))
}

func (p Prompts) promptSettings() (ports.Branched[ports.PromptOverrides], map[string]string, error) {
	d := ports.Decoder{Tools: p.config.Tools}
	overrides, variables := p.decodeSettings(&d)
	return overrides, variables, d.Err
}

func (p Prompts) layFields(
	fields map[string]string, declared ports.PromptOverrides, variables map[string]string,
) (map[string]string, error) {
	lay := func(origin string, more map[string]string) (err error) {
		if fields, err = profile.LayFields(p.config.Tools, fields, more, variables); err != nil {
			return ports.Node{File: origin}.Errorf("%v", err)
		}
		return nil
	}
	for _, name := range declared.Files {
		path := filepath.Join(p.config.Deps.Home, name)
		text, err := p.homeText(declared.Origin, name)
		if err != nil {
			return nil, err
		}
		more, err := p.fieldsFile(path, text)
		if err == nil {
			err = lay(path, more)
		}
		if err != nil {
			return nil, err
		}
	}
	err := lay(declared.Origin, declared.Fields)
	return fields, err
}

func (p Prompts) fieldsFile(path, text string) (map[string]string, error) {
	at := ports.Node{File: path}
	var file map[string]any
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		if place, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.Line, _ = place.Position()
		}
		return nil, at.Errorf("not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	table, ok := file["fields"].(map[string]any)
	if !ok || file["schema_version"] != int64(1) || len(file) != 2 {
		return nil, at.Errorf(`write "schema_version = 1" and then a [fields] table, and nothing else`)
	}
	d := ports.Decoder{Tools: p.config.Tools}
	fields := profile.Fields(&d, tomlNode(&d, at, table, 0))
	return fields, d.Err
}

func tomlNode(d *ports.Decoder, node ports.Node, value any, depth int) ports.Node {
	const idParts = 3
	if text, ok := value.(string); ok {
		node.Kind, node.Text = ports.NodeText, text
		return node
	}
	table, ok := value.(map[string]any)
	node.Kind = ports.NodeMap
	if !ok || depth == idParts {
		d.Fail(node, "%.80s is not text; put its value in quotes", node.Key)
		return node
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		child := tomlNode(d, ports.Node{File: node.File, Key: node.KeyOf(name)}, table[name], depth+1)
		node.Fields = append(node.Fields, ports.Field{Name: name, Value: child})
	}
	return node
}

// condition reads a model's cognition files. An empty one counts for nothing.
func (p Prompts) condition(prompting *ports.Prompting, origin string, cognition ports.Cognition) error {
	var errs []error
	join := func(names []string) string {
		var texts []string
		for _, name := range names {
			text, err := p.homeText(origin, name)
			errs = append(errs, err)
			if strings.TrimSpace(text) != "" {
				texts = append(texts, strings.TrimSpace(text))
			}
		}
		return strings.Join(texts, "\n\n")
	}
	if text := join(cognition.Overlay); text != "" {
		prompting.Overlay = ports.PromptLayer{Mode: cognition.OverlayMode, Text: text}
	}
	if text := join(cognition.Anchor); text != "" {
		prompting.Anchor = ports.Anchor{Text: text, Steps: cognition.AnchorSteps, EachTurn: cognition.AnchorEachTurn}
	}
	prompting.Steering = join(cognition.Steering)
	return cmp.Or(errs...)
}

// homeText reads a file in the home that the file origin names.
func (p Prompts) homeText(origin, name string) (string, error) {
	at, path := ports.Node{File: origin}, filepath.Join(p.config.Deps.Home, name)
	if _, err := p.config.Files.Files.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", at.Errorf("the prompt file %s does not exist; create it, or remove its name", path)
	}
	if !p.inside(p.config.Deps.Home, path) {
		return "", at.Errorf("the prompt file %s is a link that leads out of %s; put the file itself there",
			name, p.config.Deps.Home)
	}
	if err := p.config.unasked().Check(path); err != nil {
		return "", at.Errorf("the prompt file %s cannot be used: %v; name another", name, err)
	}
	content, err := p.config.Files.Read(path)
	if err != nil {
		return "", err
	}
	text, ok := textfile.Text(content)
	if !ok {
		return "", ports.Node{File: path}.Errorf("not UTF-8 text; save the file as UTF-8")
	}
	return text, nil
}

func (p Prompts) inside(dir, path string) bool {
	return ports.Within(p.config.Files.Real(dir), p.config.Files.Real(path))
}

// Warnings says what is ignored in the settings that shape prompts.
func (p Prompts) Warnings() []ports.Warning {
	d := ports.Decoder{Tools: p.config.Tools}
	p.decodeSettings(&d)
	return d.Warnings
}

func (p Prompts) decodeSettings(d *ports.Decoder) (ports.Branched[ports.PromptOverrides], map[string]string) {
	values := p.config.Values.All()
	return profile.PromptOverrides(d, values[ports.PromptOverridesSection].Value),
		profile.Variables(d, values[ports.PromptVariablesSection].Value)
}
