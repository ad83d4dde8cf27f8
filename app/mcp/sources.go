package mcp

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/jsonfile"
	"icode/app/textfile"
	"icode/app/tools"
	"icode/domain/mcp"
	"icode/domain/profile"
	"icode/ports"
)

// The sources that are files.
const (
	SourceUser    = "user"
	SourceProject = "project"
)

const projectFile = ".mcp.json"

// Sources finds the servers that apply in one working directory.
type Sources struct {
	Files     ports.Files
	Home      string // icode's own folder
	Workspace tools.Workspace
	Trusts    func(ports.ProjectPart, string) bool
	// Places joins a path to each folder of the project, the outermost first.
	Places  func(place string) []string
	Getenv  func(string) string
	Plugins []ports.Plugin
}

// FileOf is the file that a server of SourceUser or SourceProject is written in.
func (s Sources) FileOf(server ports.MCPServer) string {
	if server.Folder != "" {
		return filepath.Join(server.Folder, projectFile)
	}
	return s.Path(server.Source)
}

// Path is the file of SourceUser, or that of SourceProject in the working directory.
func (s Sources) Path(source string) string {
	if source == SourceProject {
		return filepath.Join(s.Workspace.Dir, projectFile)
	}
	return filepath.Join(s.Home, "mcp.json")
}

// List gives the plugins' servers, the user's, a trusted project's, and those of further
// lists. Of two with one name, the later wins.
func (s Sources) List(ctx context.Context, more ...[]ports.MCPServer) ([]ports.MCPServer, []ports.Warning) {
	var d ports.Decoder
	var lists [][]ports.MCPServer
	for _, plugin := range s.Plugins {
		lists = append(lists, plugin.Servers)
	}
	load := func(source, path string) {
		_, servers, err := s.readFile(ctx, &d, source, path)
		if err != nil {
			d.Warnings = append(d.Warnings, ports.Warnf("invalid_file", "%v. None of its MCP servers is loaded.", err))
		}
		lists = append(lists, servers)
	}
	load(SourceUser, s.Path(SourceUser))
	for _, path := range s.Places(projectFile) {
		if s.Trusts(ports.PartMCP, path) {
			load(SourceProject, path)
		}
	}
	return mcp.Merge(append(lists, more...)...), d.Warnings
}

func (s Sources) readFile(
	ctx context.Context, d *ports.Decoder, source, path string,
) (text string, servers []ports.MCPServer, err error) {
	if text, err = textfile.Read(ctx, s.Files, path, jsonfile.MaxBytes); errors.Is(err, fs.ErrNotExist) {
		return "", nil, nil
	} else if err != nil {
		return "", nil, ports.Node{File: path}.Errorf("cannot be read: %v", err)
	}
	servers, err = decode(d, path, text, source)
	return text, servers, err
}

func decode(d *ports.Decoder, path, text, source string) (servers []ports.MCPServer, err error) {
	all, err := entries(path, text)
	for _, entry := range all {
		server := profile.MCPServerInJSON(d, entry)
		server.Source = source
		if source == SourceProject {
			server.Folder = filepath.Dir(path)
		}
		servers = append(servers, server)
	}
	return servers, err
}

// Endpoint is how to reach a server from here, with its variables filled in.
func (s Sources) Endpoint(server ports.MCPServer) (ports.MCPEndpoint, error) {
	if server.Problem != "" {
		return ports.MCPEndpoint{}, errors.New(server.Problem)
	}
	project := cmp.Or(server.Folder, s.Workspace.Dir)
	endpoint, err := mcp.Expand(server, mcp.WithFolders(s.Getenv, project, s.Workspace.Home))
	if endpoint.URL == "" {
		endpoint.Dir = tools.Workspace{Dir: project, Home: s.Workspace.Home}.Abs(endpoint.Dir)
		if filepath.Base(endpoint.Command) != endpoint.Command {
			endpoint.Command = ports.AbsPath(endpoint.Dir, s.Workspace.Home, endpoint.Command)
		}
	}
	if endpoint.Roots == ports.MCPRootsByDefault && s.namesFolder(endpoint) {
		endpoint.Roots = ports.MCPRootsOff
	}
	return endpoint, err
}

// namesFolder reports whether the user has told a server where to work. Servers of
// files put roots in the place of such folders, and would reach what they were kept from.
func (s Sources) namesFolder(endpoint ports.MCPEndpoint) bool {
	return slices.ContainsFunc(endpoint.Args, func(argument string) bool {
		if _, value, found := strings.Cut(argument, "="); found && strings.HasPrefix(argument, "-") {
			argument = value
		}
		info, err := s.Files.Stat(ports.AbsPath(endpoint.Dir, s.Workspace.Home, argument))
		return argument != "" && err == nil && info.IsDir()
	})
}
