package settings

import (
	"slices"
	"strings"

	"icode/ports"
)

// Lookup finds a setting by its key.
func Lookup(key string) (Field, error) {
	for _, field := range Schema() {
		if field.Key == key {
			return field, nil
		}
	}
	if strings.HasPrefix(key, ports.PromptOverridesSection) || strings.HasPrefix(key, ports.PromptVariablesSection) {
		return Field{}, ports.Errorf(ports.CodeInvalidInput,
			"%.80s is part of a mapping. Open settings.yaml in an editor instead.", key)
	}
	if isUnused(key) {
		return Field{}, ports.Errorf(ports.CodeInvalidInput,
			"This release has no use for %s. Run `icode config list` to see the settings.", key)
	}
	hint := suggest(key)
	if hint == "" {
		hint = "."
	}
	return Field{}, ports.Errorf(ports.CodeInvalidInput,
		"Unknown setting %.80q%s Run `icode config list` to see the settings.", key, hint)
}

func suggest(key string) string {
	if known := meant(key); known != "" {
		return "; did you mean " + known + "?"
	}
	return ""
}

// meant is the setting that key is close to, or is the start or the end of.
func meant(key string) string {
	keys := knownKeys()
	if nearest := ports.Nearest(key, keys); nearest != "" {
		return nearest
	}
	for _, known := range keys {
		if strings.Contains("."+known+".", "."+strings.ToLower(key)+".") {
			return known
		}
	}
	return ""
}

func knownKeys() []string {
	var keys []string
	for _, field := range Schema() {
		keys = append(keys, field.Key)
	}
	return append(keys, strings.Fields(unusedKeys)...)
}

func isUnused(key string) bool {
	return slices.Contains(strings.Fields(unusedKeys), key)
}

// unusedKeys are iCode's other settings. A file shared with it may hold them.
const unusedKeys = `
	app.update_check
	approval.auto_review
	context.warn_threshold_pct
	llm.credential_command.ttl_seconds
	mutations.coordination.enabled mutations.parallel_implicit_tools
	mutations.trace.fsatrace_path
	tools.image.send_limit_kb
	ui.chat.file_snapshot_inline_chars ui.chat.fold_finished_turns
	ui.chat.image_graphics ui.chat.show_thinking ui.editor.keymap
	workspace.mru_max_entries
`

// Overridden warns if a setting that the user has just saved is decided by a stronger layer.
func Overridden(setting ports.Setting) []ports.Warning {
	if setting.Source == ports.FromUser || setting.Source == ports.FromDefault {
		return nil
	}
	return []ports.Warning{ports.Warnf("setting_overridden",
		"The change is saved, but %s sets %s to %s, and that wins.",
		setting.Value.File, setting.Key, setting.Value.Text)}
}
