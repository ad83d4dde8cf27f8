package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"icode/ports"
)

const (
	maxListed = 2000
	// maxIdlePages is how many pages in a row may bring nothing new.
	maxIdlePages = 20
	// resourcePatience is how long a list of resources may hold up a server's tools.
	resourcePatience = 3 * time.Second
)

// Offer implements ports.MCPConnection.
func (c *connection) Offer(ctx context.Context) (ports.MCPOffer, error) {
	hello := c.session.InitializeResult()
	offer, has := ports.MCPOffer{Instructions: hello.Instructions}, cmp.Or(hello.Capabilities, &sdk.ServerCapabilities{})
	if has.Tools != nil || has.Prompts == nil { // some servers declare nothing, and have tools
		tools, err := list(ctx, c, c.toolPage, toolName)
		switch _, refused := errors.AsType[*jsonrpc.Error](err); {
		case err != nil && len(tools) > 0:
			offer.Cut = err.Error()
		case err != nil && (has.Tools != nil || !refused):
			return offer, err
		}
		offer.Tools = tools
	}
	if has.Prompts != nil { // a server that fails to list them still has its tools
		prompts, _ := list(ctx, c, c.promptPage, toolName)
		offer.Tools = append(offer.Tools, prompts...)
	}
	if has.Resources != nil {
		briefly, cancel := context.WithTimeout(ctx, resourcePatience)
		defer cancel()
		resources, _ := c.resources(briefly) // whoever lists them later is told of the fault
		offer.Resources = &resources
	}
	return offer, cmp.Or(ctx.Err(), c.Err())
}

// resources lists the templates first, since they are few. It fails only if it has nothing to show.
func (c *connection) resources(ctx context.Context) (resources ports.MCPResources, err error) {
	address := func(resource ports.MCPResource) string { return resource.URI }
	templates, _ := list(ctx, c, c.templatePage, address) // many servers lack the method
	resources.Listed, err = list(ctx, c, c.resourcePage, address)
	resources.Listed = append(templates, resources.Listed...)
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	if err == nil || refused && refusal.Code == jsonrpc.CodeMethodNotFound {
		return resources, nil
	}
	resources.Cut = err.Error()
	if len(resources.Listed) > 0 {
		return resources, nil
	}
	return resources, err
}

// page fetches the part of a list at a cursor.
type page[T any] func(ctx context.Context, cursor string) (items []T, next string, err error)

// list reads every page, all within one timeout. With an error it gives what it has read.
func list[T any](ctx context.Context, c *connection, fetch page[T], key func(T) string) (all []T, err error) {
	known, visited := map[string]bool{}, map[string]bool{}
	err = c.request(ctx, func(ctx context.Context, _ func()) error {
		for cursor, idle := "", 0; !visited[cursor] && idle < maxIdlePages; {
			items, next, err := fetch(ctx, cursor)
			visited[cursor], cursor, idle = true, next, idle+1
			for _, item := range items {
				switch {
				case known[key(item)]:
				case len(all) == maxListed:
					return failure{text: fmt.Sprintf("it lists more than %d", maxListed)}
				default:
					all, known[key(item)], idle = append(all, item), true, 0
				}
			}
			if err != nil || next == "" {
				return err
			}
		}
		return failure{text: "its list never ends"}
	})
	return all, err
}

func toolName(tool ports.MCPTool) string { return tool.Name }

func (c *connection) toolPage(ctx context.Context, cursor string) ([]ports.MCPTool, string, error) {
	reply, err := c.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return each(reply.Tools, toolOf), reply.NextCursor, nil
}

func (c *connection) promptPage(ctx context.Context, cursor string) ([]ports.MCPTool, string, error) {
	reply, err := c.session.ListPrompts(ctx, &sdk.ListPromptsParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return each(reply.Prompts, promptOf), reply.NextCursor, nil
}

func (c *connection) resourcePage(ctx context.Context, cursor string) ([]ports.MCPResource, string, error) {
	reply, err := c.session.ListResources(ctx, &sdk.ListResourcesParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return each(reply.Resources, func(r *sdk.Resource) ports.MCPResource {
		return ports.MCPResource{URI: r.URI, Name: cmp.Or(r.Title, r.Name), Description: r.Description}
	}), reply.NextCursor, nil
}

func (c *connection) templatePage(ctx context.Context, cursor string) ([]ports.MCPResource, string, error) {
	reply, err := c.session.ListResourceTemplates(ctx, &sdk.ListResourceTemplatesParams{Cursor: cursor})
	if err != nil {
		return nil, "", err
	}
	return each(reply.ResourceTemplates, func(t *sdk.ResourceTemplate) ports.MCPResource {
		return ports.MCPResource{
			URI: t.URITemplate, Name: cmp.Or(t.Title, t.Name), Description: t.Description, Template: true,
		}
	}), reply.NextCursor, nil
}

// each converts the items that are not null.
func each[From, To any](items []*From, convert func(*From) To) (converted []To) {
	for _, item := range items {
		if item != nil {
			converted = append(converted, convert(item))
		}
	}
	return converted
}

func toolOf(tool *sdk.Tool) ports.MCPTool {
	schema, _ := json.Marshal(tool.InputSchema) // it came as JSON
	return ports.MCPTool{
		Name: tool.Name, Description: cmp.Or(tool.Description, tool.Title), Schema: schema,
		ReadOnly: tool.Annotations != nil && tool.Annotations.ReadOnlyHint,
	}
}

func promptOf(prompt *sdk.Prompt) ports.MCPTool {
	tool := ports.MCPTool{
		Name: prompt.Name, Description: cmp.Or(prompt.Description, prompt.Title), ReadOnly: true, Prompt: true,
	}
	properties, required := map[string]any{}, []string{}
	for _, argument := range prompt.Arguments {
		if argument == nil {
			continue
		}
		properties[argument.Name] = map[string]string{"type": "string", "description": argument.Description}
		tool.Parameters = append(tool.Parameters, ports.MCPParameter{Name: argument.Name, Required: argument.Required})
		if argument.Required {
			required = append(required, argument.Name)
		}
	}
	tool.Schema, _ = json.Marshal(map[string]any{"properties": properties, "required": required}) // texts always encode
	return tool
}
