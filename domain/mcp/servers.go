package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

// Merge joins lists of servers. A later one replaces an earlier one of its name, in any letter case.
func Merge(lists ...[]ports.MCPServer) []ports.MCPServer {
	var merged []ports.MCPServer
	for _, server := range slices.Concat(lists...) {
		if i := Index(merged, server.Name); i >= 0 {
			merged[i] = server
		} else {
			merged = append(merged, server)
		}
	}
	return merged
}

// Index finds a server by name, or is -1.
func Index(servers []ports.MCPServer, name string) int {
	return slices.IndexFunc(servers, func(server ports.MCPServer) bool { return strings.EqualFold(server.Name, name) })
}

// Expand fills in the variables of a server's endpoint. It fails on one that is unset or empty.
func Expand(server ports.MCPServer, getenv func(string) string) (endpoint ports.MCPEndpoint, err error) {
	pattern := regexp.MustCompile(`\{\{ *([A-Za-z_]\w*) *\}\}|\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}|\$\{input:[^}]*\}`)
	expand := func(text string, braces bool) string {
		return pattern.ReplaceAllStringFunc(text, func(match string) string {
			parts := pattern.FindStringSubmatch(match)
			if (parts[1] != "" && !braces) || (parts[1] == "" && !server.Variables.Shell) {
				return match
			}
			if parts[1]+parts[2] == "" {
				err = cmp.Or(err, fmt.Errorf("it uses %.80s, which only VS Code asks for; write ${VARIABLE}", match))
				return match
			}
			name := cmp.Or(parts[1], parts[2])
			value := getenv(name)
			if value == "" && parts[3] == "" && err == nil {
				err = ports.UnsetVariable("it", name)
			}
			return cmp.Or(value, strings.TrimPrefix(parts[3], ":-"))
		})
	}
	endpoint = server.MCPEndpoint
	endpoint.Args, endpoint.Env, endpoint.Headers = slices.Clone(endpoint.Args), maps.Clone(endpoint.Env), maps.Clone(endpoint.Headers)
	oauth := &endpoint.OAuth
	for _, text := range []*string{
		&endpoint.Command, &endpoint.Dir, &endpoint.URL, &oauth.ClientID, &oauth.MetadataURL,
	} {
		*text = expand(*text, false)
	}
	for i, argument := range endpoint.Args {
		endpoint.Args[i] = expand(argument, false)
	}
	for _, name := range slices.Sorted(maps.Keys(endpoint.Env)) {
		endpoint.Env[name] = expand(endpoint.Env[name], server.Variables.Env)
	}
	for _, name := range slices.Sorted(maps.Keys(endpoint.Headers)) {
		if server.Variables.Headers {
			endpoint.Headers[name] = expand(endpoint.Headers[name], true)
		}
	}
	maps.DeleteFunc(endpoint.Headers, func(_, value string) bool { // an optional key that is not set
		value = strings.TrimSpace(value)
		return value == "" || strings.EqualFold(value, "Bearer")
	})
	oauth.ClientSecret = expand(oauth.ClientSecret, server.Variables.Env)
	return endpoint, err
}

// WithFolders adds to the environment the names that other programs have for a project's folder and the user's.
func WithFolders(getenv func(string) string, project, userHome string) func(string) string {
	return func(name string) string {
		switch name {
		case "CLAUDE_PROJECT_DIR", "workspaceFolder", "workspaceRoot":
			return project
		case "workspaceFolderBasename":
			return filepath.Base(project)
		case "userHome":
			return userHome
		case "pathSeparator":
			return string(filepath.Separator)
		}
		return getenv(name)
	}
}
