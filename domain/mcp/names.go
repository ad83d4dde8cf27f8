// Package mcp holds the rules for MCP servers: the mcp.json format, which entry
// wins, and how a server's tools become ones that every provider accepts.
package mcp

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"icode/ports"
)

const (
	maxName = 64
	// maxLoaderPrefix leaves room for "_list_mcp_tools".
	maxLoaderPrefix = 49
)

// Names gives tools the names that the model calls them by. A name, once given, stays.
type Names struct {
	taken map[string]bool // in lower case
	given map[origin]string
}

type origin struct{ server, kind, name string }

// NewNames keeps the given names free, and those of the built-in tools even where the
// agent lacks them now: some join later, and approval levels and hooks go by them.
func NewNames(tools ports.ToolCatalog, taken ...string) *Names {
	n := &Names{taken: map[string]bool{}, given: map[origin]string{}}
	for _, name := range append(tools.Names(), taken...) {
		n.taken[strings.ToLower(name)] = true
	}
	return n
}

// Tool names a server's tool. On a clash, the server's name goes in front.
func (n *Names) Tool(server ports.MCPServer, tool ports.MCPTool) string {
	from, name := origin{server.Name, "tool", tool.Name}, spell(tool.Name)
	if tool.Prompt {
		from.kind = "prompt"
	}
	if server.Prefix != "" {
		name = server.Prefix + "_" + strings.TrimLeft(name, "_-")
	}
	return n.give(from, name, spell(server.Name)+"_"+name)
}

// Loader names one of the tools that icode adds for a server, such as those that load its own on demand.
func (n *Names) Loader(server ports.MCPServer, suffix string) string {
	prefix := server.Prefix
	if prefix == "" {
		var escaped strings.Builder
		for _, r := range server.Name {
			if ports.InToolName(r) && r != '_' && r != '-' {
				escaped.WriteRune(r)
			} else {
				fmt.Fprintf(&escaped, "-%x-", r)
			}
		}
		prefix = shorten("mcp_"+escaped.String(), maxLoaderPrefix)
	}
	return n.give(origin{server.Name, "loader", suffix}, prefix+"_"+suffix)
}

// CommandName is what follows the slash for a server's prompt.
func CommandName(server, prompt string) string {
	return strings.ToLower(spell(server) + ":" + shorten(spell(prompt), maxName))
}

func (n *Names) give(from origin, wishes ...string) string {
	for try := 0; n.given[from] == ""; try++ {
		name := wishes[min(try, len(wishes)-1)]
		if try >= len(wishes) {
			name += "_" + strconv.Itoa(try-len(wishes)+2)
		}
		if name = shorten(name, maxName); name != "" && !n.taken[strings.ToLower(name)] {
			n.given[from], n.taken[strings.ToLower(name)] = name, true
		}
	}
	return n.given[from]
}

func spell(name string) string {
	return strings.Map(func(r rune) rune {
		if ports.InToolName(r) {
			return r
		}
		return '-'
	}, name)
}

// shorten ends a long name with a digest of all of it, so that it is the same in every run.
func shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s_%x", name[:limit-9], digest[:4])
}
