package profile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

func amendmentKeys() []string {
	return append(delegationKeys().keys, "description", "whenToUse", "model_alias", "thinking_effort", "service_tier", "request_params",
		"tools", "disallowedTools", "prompt_mode")
}

// amendment reads the keys that routes and leases share with a profile, as a profile does.
func amendment(d *ports.Decoder, node ports.Node) ports.Amendment {
	var like ports.AgentProfile
	for _, group := range []keyGroup{toolKeys(), modelKeys(), delegationKeys()} {
		group.read(d, node.With("disallowedTools", ports.Node{}), &like)
	}
	if len(like.ShellFilter.Patterns)+len(like.ShellFilter.Programs) > 0 {
		d.Fail(node.Get("tools"), "only a profile can limit the shell to some commands; write Bash, or leave it out")
	}
	like.Tools.Deny = append(like.Tools.Deny, wholeTools(d, node.Get("disallowedTools"))...)
	return ports.Amendment{
		Description: d.Text(node.Get("description")), WhenToUse: d.Text(node.Get("whenToUse")),
		Pin: like.Pin, Tuning: tuning(d, node), Tools: like.Tools, ReplacesDeny: node.Has("disallowedTools"), Delegation: like.Delegation,
	}
}

// leases reads the items of allowed_subagents that are mappings.
func leases(d *ports.Decoder, list ports.Node) (all []ports.Lease) {
	for _, item := range list.Items {
		if item.Kind != ports.NodeMap {
			continue
		}
		lease := lease(d, item)
		if len(LeasesOf(all, lease.Name)) > 0 {
			d.Fail(item, "%s is a second lease for %s; join the two", item.Key, lease.Name)
		}
		all = append(all, lease)
	}
	return all
}

func lease(d *ports.Decoder, node ports.Node) ports.Lease {
	refuseBranches(d, node)
	node = strictMap(d, node, slices.Concat(amendmentKeys(), ruleKeys(), []string{"name", "source", "prompt", "delegation_notice", "model_profiles", "model_prompts"}))
	lease := ports.Lease{Amendment: amendment(d, node), Name: d.Text(node.Get("name")), Rules: modelRules(d, node), NoNotice: noNotice(d, node)}
	lease.Prompt = promptLayer(d, node)
	if lease.Name == "" || strings.ContainsAny(lease.Name, "*,") {
		d.Fail(node, "%s needs the name of one agent; add it as name", node.Key)
	}
	if source := d.Text(node.Get("source")); source != "" {
		if lease.Source = filepath.Join(filepath.Dir(node.File), source); !filepath.IsLocal(source) || !strings.EqualFold(filepath.Ext(source), ".md") {
			d.Fail(node.Get("source"), "source is %.200q; write the relative path of a .md file in this profile's folder, or below it", source)
		}
	}
	prompts := oneOf(d, node.Get("model_prompts"), "preserve replace")
	if node.Has("model_profiles") {
		for _, entry := range node.Get("model_profiles").Items {
			refuseBranches(d, entry)
			refuseBranches(d, entry.Get("prompt_overrides"))
		}
		lease.Entries, lease.DropsPrompts = menuEntries(d, node.Get("model_profiles")), prompts == "replace"
	} else if prompts != "" {
		d.Fail(node.Get("model_prompts"), "model_prompts needs model_profiles beside it; add that, or remove it")
	}
	return lease
}

func refuseBranches(d *ports.Decoder, node ports.Node) {
	for _, field := range node.Fields {
		if slices.Contains(branchKeys(), fold(field.Name)) {
			d.Fail(field.Value, "a lease is only for sub-agents, so it cannot have the branch %s; remove it", field.Name)
		}
	}
}

// LeasesOf selects the leases for one agent. A caller has several if its own caller added to them.
func LeasesOf(all []ports.Lease, name string) []ports.Lease {
	return slices.DeleteFunc(slices.Clone(all), func(lease ports.Lease) bool { return Key(lease.Name) != Key(name) })
}

// RouteFrom decodes the file PROFILE/NAME.md of a folder of routes.
func RouteFrom(tools ports.ToolCatalog, file Markdown) ports.Route {
	d := ports.Decoder{Tools: tools}
	path := file.Fields.File
	folder := filepath.Base(filepath.Dir(path))
	top := strictMap(&d, file.Fields, append(amendmentKeys(), "id", "profile"))
	route := ports.Route{Amendment: amendment(&d, top), ID: folder + "." + stem(path), Profile: folder, Path: path}
	for _, key := range []string{"id", "profile", "description", "prompt_mode"} {
		if d.Text(top.Get(key)) == "" {
			d.Fail(top, "the route has no %s; add it to the frontmatter", key)
		}
	}
	for _, key := range [][2]string{{"id", route.ID}, {"profile", folder}} {
		if written := top.Get(key[0]); !strings.EqualFold(d.Text(written), key[1]) {
			d.Fail(written, "%s is %s, and the file's place makes it %s; change one of them", key[0], written.Describe(), key[1])
		}
	}
	mode := ports.PromptMode(oneOf(&d, top.Get("prompt_mode"), "prepend append wrap inherit"))
	if mode != ports.PromptInherit {
		route.Prompt = checkLayer(&d, top, ports.PromptLayer{Mode: mode, Text: file.Body})
	} else if file.Body != "" {
		d.Fail(top.Get("prompt_mode"), "prompt_mode: inherit keeps the profile's prompt; remove the text below the frontmatter, or write append")
	}
	route.Err = d.Err
	return route
}

// amend applies all but the pin, which Dispatch weighs against the others.
func amend(agent *ports.AgentProfile, change ports.Amendment) {
	agent.Description, agent.WhenToUse = cmp.Or(change.Description, agent.Description), cmp.Or(change.WhenToUse, agent.WhenToUse)
	agent.Menu.Tuning = over(agent.Menu.Tuning, change.Tuning)
	if change.Prompt.Text != "" {
		agent.Instructions, agent.Markdown = Layered(agent.Instructions, change.Prompt), true
	}
	tools := &agent.Tools
	if change.Tools.Allow != nil {
		tools.AllKinds, tools.Allow = true, change.Tools.Allow
	}
	if change.ReplacesDeny {
		tools.Deny = nil
	}
	tools.Deny = slices.Concat(tools.Deny, change.Tools.Deny)

	rules, more := &agent.Delegation, change.Delegation
	rules.Off, rules.Denied, rules.Leases = rules.Off || more.Off, slices.Concat(rules.Denied, more.Denied), slices.Concat(rules.Leases, more.Leases)
	if more.Allowed != nil {
		rules.Allowed = narrow(rules.Allowed, more.Allowed)
	}
	if more.Preferred != nil {
		rules.Preferred = more.Preferred
	}
}

// UnderLease gives a profile as a lease leaves it. What it may run on is not decided here.
func UnderLease(agent ports.AgentProfile, lease ports.Lease) ports.AgentProfile {
	amend(&agent, lease.Amendment)
	if lease.NoNotice != nil {
		agent.NoNotice = *lease.NoNotice
	}
	if menu := &agent.Menu; lease.Entries != nil {
		menu.Supplanted, menu.Entries = append(slices.Clip(menu.Supplanted), menu.Entries), lease.Entries
		if lease.DropsPrompts {
			menu.Supplanted = nil
		}
	}
	return agent
}
