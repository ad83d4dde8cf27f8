package main

import (
	"path/filepath"

	mcpclient "icode/adapters/mcp"
	"icode/adapters/osfs"
	"icode/app/config"
	"icode/app/mcp"
	"icode/app/tools"
	"icode/ports"
)

func (m *machine) mcpConnector(processes ports.Processes) mcpclient.Connector {
	tokens := mcpclient.Tokens{
		Dir: filepath.Join(m.home, "mcp-tokens"), Update: osfs.ConfigWriter{}.Update,
		Network: m.network.Apply,
	}
	return mcpclient.Connector{Version: m.version, Processes: processes, Tokens: tokens, Network: m.network.Apply}
}

func mcpManager(w *wiring, cfg *config.Config) mcp.Manager {
	files := osfs.Files{}
	return mcp.Manager{
		Sources: mcp.Sources{
			Files: files, Home: w.home, Workspace: tools.Workspace{Dir: cfg.Dir(), Home: w.userHome},
			Trusts: cfg.Trusts, Places: cfg.Places, Getenv: w.variable, Plugins: cfg.Plugins(),
		},
		Clock:     w.clock,
		Connector: w.mcpConnector(w.processes),
		Writer:    osfs.ConfigWriter{},
		Agents:    w.agentProfiles().List,
		SignOut:   w.mcpConnector(nil).Tokens.Forget,
	}
}

// variable reads the environment, and then the .env file as it is now.
func (m *machine) variable(name string) string { return m.credentials.Current().Values.Getenv(name) }
