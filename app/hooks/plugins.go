package hooks

import (
	"icode/app/pattern"
	"icode/app/tools/catalog"
	"icode/domain/clip"
	"icode/domain/hooks"
	"icode/ports"
)

func (r *Runner) loadPlugins(plugins []ports.Plugin) error {
	for _, plugin := range plugins {
		if plugin.BrokenGuard != "" {
			return ports.Errorf(ports.CodeInvalidInput,
				"A guard of the plugin %s cannot run: %s. Correct it in %s, or run `icode plugins remove %[1]s`.",
				plugin.Name, plugin.BrokenGuard, plugin.Dir)
		}
		for _, written := range plugin.Hooks {
			hook, err := hooks.FromPlugin(catalog.Tools(), plugin, written, pattern.Compile)
			if err == nil { // the plugin has named the others
				r.set.Hooks = append(r.set.Hooks, hook)
			}
		}
	}
	return nil
}

// greeting is what the plugins' hooks said as the session opened.
func (r *Runner) greeting() []ports.Notice {
	if text := r.pool.greeting.Load(); text != nil && *text != "" {
		return []ports.Notice{{Topic: "session_start", Text: "From a plugin's hook: " + clip.Head(*text, maxContextBytes)}}
	}
	return nil
}
