package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cli/browser"

	"icode/adapters/headless"
	"icode/app/config"
	"icode/app/mcp"
	"icode/ports"
)

type mcpCmd struct {
	configFlags
	Agent  string       `short:"a" placeholder:"AGENT" help:"Include the servers of this agent, not the default one's."`
	List   mcpListCmd   `cmd:"" default:"1" help:"List the servers, without starting them."`
	Add    mcpAddCmd    `cmd:"" help:"Add a server: 'add NAME URL' or 'add NAME -- COMMAND ARGS...'."`
	Remove mcpRemoveCmd `cmd:"" help:"Remove a server, and forget its sign-in."`
	Test   mcpTestCmd   `cmd:"" help:"Connect to the servers and list their tools."`
	Login  mcpLoginCmd  `cmd:"" help:"Sign in to an HTTP server with OAuth."`
}

// withServers runs a command on the servers that a session would have.
func (c *mcpCmd) withServers(ctx context.Context, w *wiring, command func(mcp.Manager, []ports.MCPServer) error) error {
	return c.use(w, func(cfg *config.Config) error {
		profile, err := cfg.Agent(c.Agent)
		if err != nil {
			return err
		}
		manager := mcpManager(w, cfg)
		servers, warnings := manager.List(ctx, profile.MCP)
		_, withheld := cfg.Trust.Allows(cfg.Project, ports.PartMCP, manager.Path(mcp.SourceProject), cfg.Settings())
		w.printer.Warn(slices.Concat(cfg.AddOns.Warnings(), profile.Warnings, withheld, warnings)...)
		return command(manager, servers)
	})
}

type mcpListCmd struct{}

func (mcpListCmd) Perform(ctx context.Context, w *wiring, parent *mcpCmd) error {
	return parent.withServers(ctx, w, func(_ mcp.Manager, servers []ports.MCPServer) error {
		headless.PrintServers(w.printer, servers)
		return nil
	})
}

type mcpFileFlags struct {
	Project bool `help:"Change the project's .mcp.json, not your own mcp.json."`
}

func (f mcpFileFlags) source() string {
	if f.Project {
		return mcp.SourceProject
	}
	return mcp.SourceUser
}

func (f mcpFileFlags) next() string {
	if f.Project {
		return " Run `icode trust` to load the file as it is now."
	}
	return ""
}

type mcpAddCmd struct {
	mcpFileFlags
	Name   string   `arg:"" help:"A name of your choice."`
	Server []string `arg:"" help:"Its URL, or its command and arguments."`
	Env    []string `short:"e" sep:"none" placeholder:"NAME=VALUE" help:"Set a variable for the command."`
	Header []string `short:"H" sep:"none" placeholder:"'NAME: VALUE'" help:"Send a header to the URL."`
}

func (c mcpAddCmd) Perform(ctx context.Context, w *wiring, parent *mcpCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		endpoint, err := c.endpoint()
		if err != nil {
			return ports.Errorf(ports.CodeInvalidInput, "Nothing was added: %w.", err)
		}
		manager := mcpManager(w, cfg)
		if err = manager.Add(ctx, c.source(), c.Name, mcp.EntryOf(endpoint)); err == nil {
			headless.PrintServerChanged(w.printer, c.Name, "Added %s to %s.%s Try it with `icode mcp test %[1]s`.",
				c.Name, manager.Path(c.source()), c.next())
		}
		return err
	})
}

func (c mcpAddCmd) endpoint() (endpoint ports.MCPEndpoint, err error) {
	switch remote := strings.Contains(c.Server[0], "://"); {
	case remote && len(c.Server)+len(c.Env) > 1:
		err = errors.New("a URL takes no arguments and no --env; pass a key with --header")
	case remote:
		endpoint.URL = c.Server[0]
		endpoint.Headers, err = pairs(c.Header, ":", "write each --header as 'NAME: VALUE'")
	case len(c.Header) > 0:
		err = errors.New("a command takes no --header; pass a key with --env")
	default:
		endpoint.Command, endpoint.Args = c.Server[0], c.Server[1:]
		endpoint.Env, err = pairs(c.Env, "=", "write each --env as NAME=VALUE")
	}
	return endpoint, err
}

func pairs(written []string, separator, complaint string) (map[string]string, error) {
	all := map[string]string{}
	for _, pair := range written {
		name, value, found := strings.Cut(pair, separator)
		name = strings.TrimSpace(name)
		if !found || name == "" {
			return nil, errors.New(complaint)
		}
		all[name] = strings.TrimSpace(value)
	}
	return all, nil
}

type mcpRemoveCmd struct {
	mcpFileFlags
	Name string `arg:"" help:"The server's name."`
}

func (c mcpRemoveCmd) Perform(ctx context.Context, w *wiring, parent *mcpCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		manager := mcpManager(w, cfg)
		removed, err := manager.Remove(ctx, c.source(), c.Name)
		if err != nil {
			return err
		}
		headless.PrintServerChanged(w.printer, removed.Name, "Removed %s from %s.%s", removed.Name, manager.Path(c.source()), c.next())
		return nil
	})
}

type mcpTestCmd struct {
	Name string `arg:"" optional:"" help:"One server; by default, all that are enabled."`
}

func (c mcpTestCmd) Perform(ctx context.Context, w *wiring, parent *mcpCmd) error {
	return parent.withServers(ctx, w, func(manager mcp.Manager, servers []ports.MCPServer) error {
		if c.Name == "" {
			servers = slices.DeleteFunc(servers, func(server ports.MCPServer) bool { return server.Disabled })
		} else if server, err := mcp.Find(servers, c.Name); err == nil {
			servers = []ports.MCPServer{server}
		} else {
			return err
		}
		infos, warnings := manager.Try(ctx, servers...)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		w.printer.Warn(warnings...)
		headless.PrintServersTried(w.printer, infos)
		if slices.ContainsFunc(infos, func(info ports.ServerInfo) bool { return info.State != ports.ServerReady }) {
			return ports.Errorf(ports.CodeOther, "Not every MCP server works.")
		}
		return nil
	})
}

type mcpLoginCmd struct {
	Name      string `arg:"" help:"The server's name."`
	NoBrowser bool   `help:"Only print the address of the sign-in page."`
}

func (c mcpLoginCmd) Perform(ctx context.Context, w *wiring, parent *mcpCmd) error {
	return parent.withServers(ctx, w, func(manager mcp.Manager, servers []ports.MCPServer) error {
		server, err := mcp.Find(servers, c.Name)
		if err != nil {
			return err
		}
		endpoint, err := manager.Endpoint(server)
		asked := false
		if err == nil {
			asked, err = w.mcpConnector(nil).Login(ctx, endpoint, func(page string) {
				headless.PrintSignInPage(w.printer, page)
				if !c.NoBrowser {
					go browse(page)
				}
			})
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return ports.Errorf(ports.CodeOther, "Cannot sign in to %s: %w.", server.Name, err)
		case asked:
			headless.PrintServerChanged(w.printer, server.Name, "Signed in to %s.", server.Name)
		default:
			headless.PrintServerChanged(w.printer, server.Name, "%s asks for no sign-in.", server.Name)
		}
		return nil
	})
}

// browse may wait until the browser ends. A failure is no matter, since the address has been printed too.
func browse(page string) {
	browser.Stdout, browser.Stderr = nil, nil // what a browser says would mix with icode's output
	_ = browser.OpenURL(page)
}
