package headless

import (
	"cmp"
	"fmt"
	"strings"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

type serverJSON struct {
	Name        string   `json:"name"`
	Source      string   `json:"source"`
	Enabled     bool     `json:"enabled"`
	Description string   `json:"description,omitempty"`
	Command     string   `json:"command,omitempty"`
	Args        []string `json:"args,omitempty"`
	URL         string   `json:"url,omitempty"`
	Problem     string   `json:"problem,omitempty"`
}

const noServers = "No MCP server is configured. Add one with `icode mcp add NAME URL` or `icode mcp add NAME -- COMMAND`."

// PrintServers lists MCP servers as they are written, without their env and headers.
func PrintServers(p Printer, servers []ports.MCPServer) {
	list, rows := []serverJSON{}, [][]string{{"Name", "Source", "Server", "Note"}}
	for _, s := range servers {
		list = append(list, serverJSON{s.Name, s.Source, !s.Disabled, s.Description, s.Command, s.Args, s.URL, s.Problem})
		note := cmp.Or(s.Problem, clip.Line(s.Description, 60))
		if s.Disabled {
			note = "disabled"
		}
		rows = append(rows, []string{s.Name, s.Source, clip.Line(cmp.Or(s.URL, s.Command+" "+strings.Join(s.Args, " ")), 70), note})
	}
	switch {
	case p.JSON:
		writeJSON(p.Out, list)
	case len(servers) == 0:
		writeLine(p.Out, noServers)
	default:
		p.table(rows)
	}
}

// PrintServersTried says how servers answered.
func PrintServersTried(p Printer, infos []ports.ServerInfo) {
	if p.JSON {
		writeJSON(p.Out, append([]ports.ServerInfo{}, infos...))
		return
	}
	if len(infos) == 0 {
		writeLine(p.Out, noServers)
	}
	for _, info := range infos {
		outcome := "works, with " + cmp.Or(strings.Join(info.Tools, ", "), "no tools")
		if info.State != ports.ServerReady {
			outcome = "failed: " + info.Problem
		}
		writeLine(p.Out, termtext.SafeLine(info.Name+" "+outcome))
	}
}

// PrintServerChanged confirms what was done about a server.
func PrintServerChanged(p Printer, name, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); p.JSON {
		writeJSON(p.Out, map[string]string{"name": name, "message": message})
	} else {
		writeLine(p.Out, message)
	}
}

// PrintSignInPage tells the user where to sign in.
func PrintSignInPage(p Printer, page string) {
	if p.JSON {
		writeJSON(p.Err, map[string]string{"sign_in": page})
	} else {
		writeLine(p.Err, "Sign in at this page, in a browser on this machine:\n"+page)
	}
}
