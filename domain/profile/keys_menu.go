package profile

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// minTokens is below any budget that could work, and catches a count written in thousands.
const minTokens = 1000

func ruleKeys() []string {
	return []string{"allowed_models", "allowed_efforts", "deny_models", "preferred_models", "preferred_efforts", "discouraged_models"}
}

func tuningKeys() []string {
	return []string{"service_tier", "request_params", "context_budget", "max_completion_tokens", "auto_compact"}
}

// menuKeys say which models an agent and those below it may run on, and how.
func menuKeys() keyGroup {
	return keyGroup{
		keys: slices.Concat(ruleKeys(), tuningKeys(), []string{"restrict_models_to_menu", "model_profiles", "spawn_constraints"}),
		read: func(d *ports.Decoder, top ports.Node, agent *ports.AgentProfile) {
			menu := &agent.Menu
			if restrict := top.Get("restrict_models_to_menu"); restrict.Kind == ports.NodeBool {
				menu.Restrict, _ = restrict.Bool()
			} else if top.Has("restrict_models_to_menu") {
				d.Fail(restrict, "%s is %s; write true or false, without quotes", restrict.Key, restrict.Describe())
			}
			if top.Has("model_profiles") {
				menu.Entries = menuEntries(d, top.Get("model_profiles"))
			}
			menu.Rules, menu.Tuning = slices.Concat(menu.Rules, modelRules(d, top)), over(menu.Tuning, tuning(d, top))
			if top.Has("spawn_constraints") {
				spawn := strictMap(d, top.Get("spawn_constraints"), append(ruleKeys(), "disallowedTools"))
				agent.Spawn = bothSpawnRules(agent.Spawn, ports.SpawnRules{Models: modelRules(d, spawn), DenyTools: wholeTools(d, spawn.Get("disallowedTools"))})
			}
		},
	}
}

// wholeTools reads tools to deny where no part of one can be.
func wholeTools(d *ports.Decoder, node ports.Node) []string {
	var tools ports.ToolSelection
	for _, entry := range toolEntries(d, node) {
		name, _, limited := strings.Cut(entry, "(")
		if limited {
			d.Warn(node, "%.80q denies all of %s here", entry, name)
		}
		deny(d, node, &tools, name)
	}
	return tools.Deny
}

// strictMap fails on an unknown key, which may be a mistyped restriction.
func strictMap(d *ports.Decoder, node ports.Node, known []string) ports.Node {
	node = respell(d, node, known)
	for _, field := range node.Fields {
		if !slices.Contains(known, field.Name) {
			hint := ports.DidYouMean(field.Name, known)
			if hint == "" {
				hint = "; remove it"
			}
			d.Fail(field.Value, "%.80q is not a key that may stand here%s", field.Value.Key, hint)
		}
	}
	return d.Map(node, known...)
}

// menuEntries is never nil.
func menuEntries(d *ports.Decoder, list ports.Node) []ports.MenuEntry {
	known := slices.Concat(ruleKeys(), tuningKeys(), layerKeys(), branchKeys(), []string{"alias", "when", "thinking_effort", "prompt_overrides"})
	entries := []ports.MenuEntry{}
	for _, item := range d.List(list) {
		if item.IsScalar() {
			item = item.With("alias", item)
		}
		item = d.Map(respell(d, item, known), known...)
		entry := ports.MenuEntry{
			Alias: d.Text(item.Get("alias")), When: d.Text(item.Get("when")), Tuning: tuning(d, item), Rules: modelRules(d, item),
			Prompt: branched(d, item, layerKeys(), promptLayer), Overrides: PromptOverrides(d, item.Get("prompt_overrides")),
		}
		if entry.Alias == "" || entry.Alias == "*" || strings.EqualFold(entry.Alias, "inherit") {
			d.Fail(item, "%s names no model; give it an alias, such as the name of a model profile", item.Key)
		}
		entry.Tuning.Effort = effortName(d.Text(item.Get("thinking_effort")))
		for i := range entry.Rules {
			entry.Rules[i].For = entry.Alias
		}
		entries = append(entries, entry)
	}
	return entries
}

// modelRules gives one set of rules, or none if the mapping has no such key.
func modelRules(d *ports.Decoder, node ports.Node) []ports.ModelRules {
	if !slices.ContainsFunc(node.Fields, func(field ports.Field) bool { return slices.Contains(ruleKeys(), field.Name) }) {
		return nil
	}
	rules := ports.ModelRules{
		Origin:  filepath.Base(node.File),
		Allowed: allowList(d, node, "allowed_models"), AllowedEfforts: effortNames(allowList(d, node, "allowed_efforts")),
		Denied:    commaList(d, node.Get("deny_models")),
		Preferred: allowList(d, node, "preferred_models"), PreferredEfforts: effortNames(allowList(d, node, "preferred_efforts")),
		Discouraged: commaList(d, node.Get("discouraged_models")),
	}
	if node.Key != "" {
		rules.Origin = node.Key + " of " + rules.Origin
	}
	if slices.ContainsFunc(rules.Denied, hasWildcard) {
		d.Fail(node.Get("deny_models"), `deny_models cannot hold "*"; name each model, or write "allowed_models: []" to permit none`)
	}
	return []ports.ModelRules{rules}
}

func hasWildcard(name string) bool { return strings.Contains(name, "*") }

// allowList is nil for all, and empty for none.
func allowList(d *ports.Decoder, node ports.Node, key string) []string {
	list := node.Get(key)
	names := append([]string{}, commaList(d, list)...)
	switch {
	case !node.Has(key), slices.Equal(names, []string{"*"}):
		return nil
	case list.Kind == ports.NodeNull:
		d.Warn(list, `%s is empty, so it holds nothing; remove the line, or write "%s: []"`, list.Key, key)
	case slices.ContainsFunc(names, hasWildcard):
		d.Fail(list, `%s may hold "*" only by itself; name each one, or write just "*"`, list.Key)
	}
	return names
}

// effortName gives an effort its one spelling.
func effortNames(efforts []string) []string {
	for i, effort := range efforts {
		efforts[i] = effortName(effort)
	}
	return efforts
}

func tuning(d *ports.Decoder, node ports.Node) ports.Tuning {
	tokens := func(key string, least int) int {
		value := node.Get(key)
		count := d.Int(value, 0)
		if count < least && value.Kind != ports.NodeNull {
			d.Fail(value, "%s is %d; write a number of tokens, at least %d", value.Key, count, least)
		}
		return count
	}
	return ports.Tuning{
		Tier: oneOf(d, node.Get("service_tier"), "auto default flex priority"), Params: requestParams(d, node.Get("request_params")),
		ContextBudget: tokens("context_budget", minTokens), MaxOutput: tokens("max_completion_tokens", 1), AutoCompact: tokens("auto_compact", minTokens),
	}
}

func requestParams(d *ports.Decoder, node ports.Node) map[string]json.RawMessage {
	// These would get round a menu or a cap, or replace the conversation.
	const reserved = " model models messages input prompt system instructions tools n stream extra_body extra_headers conversation previous_response_id" +
		" max_tokens max_completion_tokens max_output_tokens reasoning_effort reasoning output_config service_tier "
	if node.Kind != ports.NodeMap {
		d.Map(node)
		return nil
	}
	params := make(map[string]json.RawMessage, len(node.Fields))
	for _, field := range node.Fields {
		switch value := field.Value; {
		case strings.Contains(reserved, " "+strings.ToLower(field.Name)+" "):
			d.Fail(value, "request_params may not set %s; remove it, or use model_alias, thinking_effort, service_tier or max_completion_tokens", field.Name)
		case !value.IsScalar():
			d.Fail(value, "%s is %s; write a number, text, true or false", value.Key, value.Describe())
		default:
			params[field.Name], _ = json.Marshal(value.JSONValue()) // a scalar always can be
		}
	}
	return params
}

// merged lays one map over another, and changes neither.
func merged[V any](low, high map[string]V) map[string]V {
	if len(high) == 0 {
		return low
	}
	all := make(map[string]V, len(low)+len(high))
	maps.Copy(all, low)
	maps.Copy(all, high)
	return all
}
