package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/mcp"
	"icode/ports"
)

const (
	// maxOffered leaves room for the built-in tools under the 128 that OpenAI takes.
	maxOffered      = 100
	maxDescription  = 4 << 10
	maxInstructions = 8 << 10
)

// view is what an agent has of its servers at one moment. It is never changed.
type view struct {
	tools        []ports.Tool
	infos        []ports.ServerInfo
	skipped      []ports.Warning
	instructions []string
	prompts      []prompt
	// readers names the tool that reads each server's resources, where the agent has one.
	readers   map[*server]string
	resources []ports.ResourceInfo
}

func (v *view) warnings() []ports.Warning {
	warnings := slices.Clone(v.skipped)
	for _, info := range v.infos {
		if info.State == ports.ServerFailed {
			warnings = append(warnings, ports.Warnf("mcp_failed", "The MCP server %s failed: %s.", info.Name, strings.TrimSuffix(info.Problem, ".")))
		}
	}
	return warnings
}

// survey needs the Extension's lock.
func (e *Extension) survey() *view {
	v, names := &view{readers: map[*server]string{}}, e.names
	if names == nil && len(e.servers) > 0 {
		names = mcp.NewNames(e.deps.Catalog, e.deps.Taken...)
	}
	for _, s := range e.servers {
		now := s.current()
		info := ports.ServerInfo{Name: s.Name, Source: s.Source, State: now.state}
		if now.err != nil {
			info.Problem = s.explain(now.err)
		}
		all := e.adopt(v, s, now.offer, names)
		for _, t := range all {
			info.Tools = append(info.Tools, t.spec.Name)
		}
		if reader := e.adoptResources(v, s, now.offer, names); reader != nil {
			v.tools, info.Tools = append(v.tools, reader), append(info.Tools, reader.Spec().Name)
		}
		v.infos = append(v.infos, info)
		if len(info.Tools) == 0 {
			continue
		}
		if text := strings.TrimSpace(now.offer.Instructions); text != "" && !s.NoInstructions {
			v.instructions = append(v.instructions, fmt.Sprintf("The MCP server %q says of its tools:\n%s", s.Name, clip.Head(text, maxInstructions)))
		}
		e.offer(v, s, all, names)
	}
	return v
}

// offer adds a server's tools, or those that are loaded and the means to load more.
func (e *Extension) offer(v *view, s *server, all []*tool, names *mcp.Names) {
	if len(all) == 0 {
		return
	}
	crowded := !s.OnDemand && len(v.tools)+len(all) > maxOffered
	if crowded {
		v.skip("The MCP server %s would take the model past %d MCP tools, so its tools load on demand. Choose some with allowed_tools.", s.Name, maxOffered)
	}
	if s.OnDemand || crowded {
		// An agent whose list names single tools has no loaders, and gets those tools at once.
		if loaders := e.loaders(s, all, names); e.deps.Gets(loaders[0].Spec()) {
			v.tools = append(v.tools, loaders...)
			all = slices.DeleteFunc(slices.Clone(all), func(t *tool) bool { return !s.has(t) })
		}
	}
	for _, t := range all {
		v.tools = append(v.tools, t)
	}
}

func (v *view) skip(format string, args ...any) {
	v.skipped = append(v.skipped, ports.Warnf("mcp_tools", format, args...))
}

// adopt makes tools of what a server offers and its entry allows.
func (e *Extension) adopt(v *view, s *server, offer *ports.MCPOffer, names *mcp.Names) (all []*tool) {
	if offer == nil {
		return nil
	}
	var unusable []string
	if offer.Cut != "" {
		v.skip("The MCP server %s may have more tools than those that are offered: %s.", s.Name, offer.Cut)
	}
	for _, offered := range offer.Tools {
		key := toolKey{offered.Name, offered.Prompt}
		if offered.Prompt && s.allows(offered.Name) {
			v.prompts = append(v.prompts, prompt{offered, s})
		}
		if (offered.Prompt && s.NoPrompts) || !s.allows(offered.Name) {
			continue
		}
		schema, err := mcp.Adapt(offered.Schema)
		if err != nil {
			unusable = append(unusable, fmt.Sprintf("%.64q (%v)", offered.Name, err))
			continue
		}
		all = append(all, &tool{toolKey: key, server: s, schema: schema, extension: e, spec: ports.ToolSpec{
			Name: names.Tool(s.MCPServer, offered), Kind: ports.KindMCP, Schema: schema.JSON, Concurrent: offered.ReadOnly,
			Qualified:   s.qualify(offered.Name),
			Description: cmp.Or(clip.Head(strings.TrimSpace(offered.Description), maxDescription), "A tool of the MCP server "+s.Name+"."),
		}})
	}
	all = slices.DeleteFunc(all, func(t *tool) bool { return !e.deps.Gets(t.spec) })
	if len(unusable) > 0 {
		v.skip("The MCP server %s has tools that are left out: %s.", s.Name, clip.Line(strings.Join(unusable, ", "), 500))
	}
	for _, name := range slices.Concat(s.Allowed, s.AlwaysLoad) {
		listed := slices.ContainsFunc(offer.Tools, func(offered ports.MCPTool) bool { return offered.Name == name })
		if !listed && name != readResource {
			v.skip("The MCP server %s has no tool %.64q. Correct allowed_tools or always_load, which take the server's own names.", s.Name, name)
		}
	}
	return all
}

func (s *server) explain(err error) string {
	if errors.Is(err, ports.ErrMCPSignIn) {
		return fmt.Sprintf("%v; run `icode mcp login %s`", err, s.Name)
	}
	return err.Error()
}

func (s *server) allows(tool string) bool {
	return s.Allowed == nil || slices.Contains(s.Allowed, tool)
}

func (s *server) qualify(tool string) string { return "mcp__" + s.Name + "__" + tool }
