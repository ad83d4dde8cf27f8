package mcp

import (
	"context"
	"fmt"
	"strings"

	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/mcp"
	"icode/ports"
)

// readResource is the reading tool's name in allowed_tools and in an agent's lists.
const readResource = "read_resource"

type readArguments struct {
	URI   string `json:"uri,omitempty" jsonschema:"Leave it out to list the resources"`
	Query string `json:"query,omitempty" jsonschema:"List only those with this text"`
}

// reader reads one server's resources. Each server has its own, so that lists of
// tools, hooks and approval tell the servers apart.
type reader struct {
	*Extension
	server *server
}

// adoptResources makes the tool that reads a server's resources. There is none without a sign
// of any, since many servers declare resources that they do not have.
func (e *Extension) adoptResources(v *view, s *server, offer *ports.MCPOffer, names *mcp.Names) ports.Tool {
	if offer == nil || offer.Resources == nil || !s.allows(readResource) {
		return nil
	}
	if len(offer.Resources.Listed) == 0 && offer.Resources.Cut == "" && !s.linked.Load() {
		return nil
	}
	spec := ports.ToolSpec{
		Name: names.Loader(s.MCPServer, readResource), Kind: ports.KindMCP, Qualified: s.qualify(readResource),
		Description: fmt.Sprintf("Read a resource of the MCP server %q, or list them.", s.Name), Concurrent: true,
	}
	if !e.deps.Gets(spec) {
		return nil
	}
	v.readers[s] = spec.Name
	for _, resource := range offer.Resources.Listed {
		if mention := s.Name + ":" + resource.URI; !resource.Template && mcp.CanMention(mention) {
			v.resources = append(v.resources, ports.ResourceInfo{Mention: mention, Name: clip.Line(resource.Name, 100)})
		}
	}
	return tools.Define(spec, readArguments{}, reader{e, s}.prepare)
}

func (r reader) prepare(_ context.Context, args readArguments) (ports.Plan, error) {
	plan := ports.Plan{
		Title:   ports.Title{Verb: "read", Subject: clip.Line(r.server.Name+":"+args.URI, 200)},
		Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Run:     func(ctx context.Context, _ func(string)) (ports.Output, error) { return r.read(ctx, args.URI) },
	}
	if path := ports.FileOfURI(args.URI); path != "" { // so that the rules on files hold
		plan.Effects = append(plan.Effects, ports.Effect{Kind: ports.EffectRead, Target: path})
	}
	if args.URI == "" {
		plan.Title = ports.Title{Verb: "list", Subject: r.server.Name + ":"}
		plan.Run = func(ctx context.Context, _ func(string)) (ports.Output, error) { return r.list(ctx, args.Query) }
	}
	return plan, nil
}

func (r reader) read(ctx context.Context, uri string) (ports.Output, error) {
	return r.send(ctx, r.server, ports.MCPRequest{Action: ports.MCPReadResource, Name: uri})
}

// list asks afresh, since few servers announce a change.
func (r reader) list(ctx context.Context, query string) (ports.Output, error) {
	result, err := r.server.use(ctx, ports.MCPRequest{Action: ports.MCPListResources})
	if err != nil {
		return ports.Output{}, r.failed(r.server, err, "")
	}
	var lines []string
	for _, resource := range result.Resources.Listed {
		line := resource.URI
		if resource.Template {
			line += " (a template)"
		}
		line += ": " + resource.Name + " " + resource.Description
		if strings.Contains(strings.ToLower(line), strings.ToLower(query)) {
			lines = append(lines, clip.Line(strings.TrimSpace(r.deps.Mask(line)), len(resource.URI)+200))
		}
	}
	if len(lines) == 0 {
		lines = []string{"No listed resource matches."}
	}
	if cut := result.Resources.Cut; cut != "" {
		lines = append(lines, "[The list is not whole: "+cut+"]")
	}
	return ports.Output{Text: r.fit(r.server, strings.Join(lines, "\n"))}, nil
}
