package mcp

import (
	"strings"

	"icode/app/jsonfile"
	"icode/ports"
)

const serversKey = "mcpServers"

// keyOf is the key under which a file has its servers. VS Code's is "servers".
func keyOf(top ports.Node) string {
	if top.Has("servers") && !top.Has(serversKey) {
		return "servers"
	}
	return serversKey
}

func keyIn(text string) string {
	top, _ := jsonfile.Parse("", text) // the edit that follows finds any fault
	return keyOf(top)
}

// Entry is a server as it is written to a file.
type Entry struct {
	Type         string            `json:"type,omitempty"`
	Command      string            `json:"command,omitempty"`
	Args         []string          `json:"args,omitempty"`
	Env          map[string]string `json:"env,omitempty"`
	Dir          string            `json:"cwd,omitempty"`
	URL          string            `json:"url,omitempty"`
	Headers      map[string]string `json:"headers,omitempty"`
	OAuth        map[string]any    `json:"oauth,omitempty"`
	Disabled     bool              `json:"disabled,omitempty"`
	Seconds      float64           `json:"request_timeout,omitempty"` // a long "timeout" is in milliseconds
	AllowedTools *[]string         `json:"allowed_tools,omitempty"`
}

// EntryOf is the entry of a server that has only a command or an address.
func EntryOf(endpoint ports.MCPEndpoint) Entry {
	return Entry{
		Command: endpoint.Command, Args: endpoint.Args, Env: endpoint.Env, URL: endpoint.URL, Headers: endpoint.Headers,
	}
}

// AddTo appends the entry to the text of a file. All else stays as written.
func (e Entry) AddTo(text, name string) (string, error) {
	if e.URL != "" && e.Type == "" {
		e.Type = "http" // other programs that read the file need it
	}
	return jsonfile.Add("", text, keyIn(text), name, e)
}

// Check says why the entry could not be used.
func (e Entry) Check(name string) error {
	text, err := e.AddTo("", name)
	if err != nil {
		return err
	}
	servers, err := decode(&ports.Decoder{}, "", text, SourceUser)
	if err == nil && servers[0].Problem != "" {
		return ports.Errorf(ports.CodeInvalidInput, "%s", servers[0].Problem)
	}
	return err
}

// entries reads the text of an mcp.json. Each entry has its key as its "name".
func entries(file, text string) (all []ports.Node, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	top, err := jsonfile.Parse(file, text)
	servers := top.Get(keyOf(top))
	switch {
	case err != nil:
		return nil, err
	case top.Kind != ports.NodeMap, servers.Kind != ports.NodeMap && len(top.Fields) > 0:
		return nil, servers.Errorf(
			`the file has no %s object; write {%[1]q: {"NAME": {"command": "PROGRAM"}}}`, serversKey)
	}
	seen := map[string]bool{}
	for _, field := range servers.Fields {
		entry, name := field.Value, field.Value
		if seen[strings.ToLower(field.Name)] {
			return nil, entry.Errorf("two servers are named %.100q; rename one", field.Name)
		}
		seen[strings.ToLower(field.Name)] = true
		name.Kind, name.Text = ports.NodeText, field.Name
		all = append(all, entry.With("name", name))
	}
	return all, nil
}
