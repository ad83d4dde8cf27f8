package settings

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

// Layer is the valid settings of one source. From weakest to strongest, the
// layers are: defaults, user file, project file, .env file, environment.
type Layer struct {
	Settings []ports.Setting
	Warnings []ports.Warning
	// Fault is the first mistake that loses a guard. No agent may run with one.
	Fault    error
	mappings []ports.Node // see isMapping
	unused   []ports.Node // see isUnused
}

// Defaults is the weakest layer. It holds every setting.
func Defaults() Layer {
	schema := Schema()
	layer := Layer{Settings: make([]ports.Setting, 0, len(schema))}
	for _, field := range schema {
		layer.Settings = append(layer.Settings, field.byDefault())
	}
	return layer
}

// FromUser reads the user's settings file.
func FromUser(document ports.Node) Layer {
	var layer Layer
	layer.walk(document, func(field Field, value ports.Node) {
		layer.add(field, value, ports.FromUser)
	})
	layer.warnUnused()
	for _, value := range layer.mappings {
		layer.Settings = append(layer.Settings, ports.Setting{Key: value.Key, Value: value, Source: ports.FromUser})
	}
	return layer
}

// FromProject reads a trusted project's settings file, keeping only what a
// project may do to the user's values.
func FromProject(document ports.Node, user Values) Layer {
	var layer Layer
	layer.walk(document, func(field Field, value ports.Node) {
		checked, _, ok := field.check(value)
		if !ok && field.Project != MayNot {
			// Even for a guarded setting: its default may be looser than the user's value.
			layer.warnInvalid(field, value, "it is ignored")
		} else if why := field.refusal(checked, user[field.Key].Value); why != "" {
			layer.Warnings = append(layer.Warnings, value.Warnf("project_setting_refused",
				"%s is ignored: %s; to use this value, put it in your own settings", field.Key, why))
		} else {
			layer.add(field, value, ports.FromProject)
		}
	})
	layer.warnUnused()
	for _, value := range layer.mappings {
		layer.Warnings = append(layer.Warnings,
			value.Warnf("project_setting_refused", "%s is ignored: a project may not set it", value.Key))
	}
	return layer
}

// FromVariables reads the environment or, if file is not empty, that .env file.
func FromVariables(getenv func(string) string, file string) Layer {
	var layer Layer
	for _, field := range Schema() {
		if field.Env == "" {
			continue
		}
		value, source := ports.Node{Kind: ports.NodeText, Text: getenv(field.Env), File: field.Env}, ports.FromEnv
		if file != "" {
			value.File, source = field.Env+" in "+file, ports.FromDotenv
		}
		if field.EnvDisables {
			if value.Text != "1" {
				continue
			}
			value.Text = "false"
		}
		if !isEmpty(value) {
			layer.add(field, value, source)
		}
	}
	return layer
}

// warnUnused names all of a file's unused settings in one line.
func (l *Layer) warnUnused() {
	var keys []string
	for _, value := range l.unused {
		keys = append(keys, value.Key)
	}
	if len(keys) > 0 {
		l.Warnings = append(l.Warnings, l.unused[0].Warnf("unused_setting",
			"unused here, since this release has no such feature: %s", strings.Join(keys, ", ")))
	}
}

// walk visits each setting that has a value in a file, and warns of other keys.
func (l *Layer) walk(section ports.Node, visit func(Field, ports.Node)) {
	for _, entry := range section.Fields {
		value := entry.Value
		if i := slices.IndexFunc(Schema(), func(f Field) bool { return f.Key == value.Key }); i >= 0 {
			field := Schema()[i]
			if field.NoneIsOff && value.Kind == ports.NodeNull {
				value.Kind, value.Text = ports.NodeNumber, "0"
			}
			if !isEmpty(value) || (field.MayBeEmpty && value.Kind == ports.NodeText) {
				visit(field, value)
			}
			continue
		}
		switch {
		case isMapping(value.Key):
			l.mappings = append(l.mappings, value)
		case isBookkeeping(value.Key):
		case isUnused(value.Key):
			l.unused = append(l.unused, value)
		case isEmpty(value) && isSection(value.Key):
		case value.Kind == ports.NodeMap:
			l.walk(value, visit)
		case meansGuard(value):
			l.fail(value, "unknown setting %.80q%s", value.Key, cmp.Or(suggest(value.Key), "; correct or remove it"))
		default:
			l.Warnings = append(l.Warnings,
				value.Warnf("unknown_key", "unknown setting %.80q is ignored%s", value.Key, suggest(value.Key)))
		}
	}
}

// isBookkeeping reports whether iCode writes a key into the file for itself, as it does at its first start.
func isBookkeeping(key string) bool { return key == "schema_version" || key == "migrations" }

// isMapping reports whether a key holds names of the user's own, and is passed on as written.
func isMapping(key string) bool {
	return key == ports.PromptOverridesSection || key == ports.PromptVariablesSection
}

func isSection(key string) bool {
	return slices.ContainsFunc(knownKeys(), func(known string) bool { return strings.HasPrefix(known, key+".") })
}

func (l *Layer) add(field Field, value ports.Node, source ports.SettingSource) {
	// YAML sees no clash between "a.b: 1" and the same key nested.
	if slices.ContainsFunc(l.Settings, func(s ports.Setting) bool { return s.Key == field.Key }) {
		l.Warnings = append(l.Warnings,
			value.Warnf("invalid_value", "%s is set twice, and this one wins; remove the other", field.Key))
		if field.GuardWords != "" {
			l.fail(value, "%s is set twice; keep one", field.Key)
		}
	}
	checked, clamped, ok := field.check(value)
	if clamped {
		l.Warnings = append(l.Warnings, value.Warnf("invalid_value",
			"%s is %s, so %s is used; write %s", field.Key, value.Describe(), checked.Text, field.Accepts()))
	}
	switch {
	case ok:
		l.Settings = append(l.Settings, ports.Setting{Key: field.Key, Value: checked, Source: source})
	case field.Guarded:
		l.warnInvalid(field, value, "the default is used")
		l.Settings = append(l.Settings, field.byDefault())
	default:
		l.warnInvalid(field, value, "it is ignored")
	}
}

func (l *Layer) warnInvalid(field Field, value ports.Node, outcome string) {
	if field.GuardWords != "" {
		l.fail(value, "%s is %s; write %s", field.Key, value.Describe(), field.Accepts())
		return
	}
	l.Warnings = append(l.Warnings, value.Warnf("invalid_value",
		"%s is %s, so %s; write %s", field.Key, value.Describe(), outcome, field.Accepts()))
}

// fail also warns, for the commands that run no agent.
func (l *Layer) fail(value ports.Node, format string, args ...any) {
	l.Warnings = append(l.Warnings, value.Warnf("invalid_value", format, args...))
	if l.Fault == nil {
		l.Fault = value.Errorf(format, args...)
	}
}

// Values is merged layers, by key. It implements ports.Settings.
type Values map[string]ports.Setting

// Bool reads a switch.
func (v Values) Bool(key ports.BoolKey) bool { return v[string(key)].Value.Text == "true" }

// Text reads a text setting.
func (v Values) Text(key ports.TextKey) string { return v[string(key)].Value.Text }

// List reads a list.
func (v Values) List(key ports.ListKey) (items []string) {
	_ = json.Unmarshal([]byte(v[string(key)].Value.Text), &items) // it was checked on the way in, or is unset
	return items
}

// Int reads a number, and reports false if it is unset.
func (v Values) Int(key ports.IntKey) (int, bool) {
	n, err := strconv.Atoi(v[string(key)].Value.Text)
	return n, err == nil
}
