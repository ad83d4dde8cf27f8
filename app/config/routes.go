package config

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/frontmatter"
	"icode/domain/profile"
	"icode/ports"
)

const routesFolder = ".routes"

// Routes lists the routes by id. A broken route keeps its place, so
// that a weaker one of its id is never taken for it.
func (a *Agents) Routes() []ports.Route {
	if !a.config.Values.All().Bool(ports.AgentRoutes) {
		return nil
	}
	byID := map[string]ports.Route{}
	for _, route := range a.routes() {
		byID[strings.ToLower(route.ID)] = route
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b ports.Route) int { return strings.Compare(a.ID, b.ID) })
}

// Leased reads the profile that a lease names.
func (a *Agents) Leased(lease ports.Lease) (ports.AgentProfile, error) {
	root := agentRoot{source: ports.SourceExplicit, kind: explicitFile}
	file := a.config.scanner().readAgent(root, lease.Source, new(bytes.Buffer)).Entry
	file.Profile.Name = lease.Name
	set, _ := profile.NewSet(a.config.Deps.Builtins, []profile.Entry{file}) // Find has the same to say
	entry, err := set.Find(lease.Name)
	if err != nil {
		return ports.AgentProfile{}, err
	}
	return a.settled(entry), nil
}

// readRoutes reads every route, weakest first.
func (s scanner) readRoutes() (routes []ports.Route) {
	for _, root := range s.agentRoots() {
		dir := filepath.Join(root.path, routesFolder)
		folders, _ := s.config.Files.Files.ReadDir(dir) // most roots have none
		if len(folders) == 0 || root.needsTrust && !s.config.Trusts(ports.PartAgents, root.path) {
			continue
		}
		for _, folder := range folders {
			files, _ := s.config.Files.Files.ReadDir(filepath.Join(dir, folder.Name())) // a file here is no route
			for _, file := range files {
				name := file.Name()
				if name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".md") && len(routes) < maxAgentEntries {
					routes = append(routes, s.readRoute(filepath.Join(dir, folder.Name(), name)))
				}
			}
		}
	}
	return routes
}

func (s scanner) readRoute(path string) ports.Route {
	var document frontmatter.Document
	content, err := s.config.Files.Read(path)
	if err == nil {
		document, err = frontmatter.Parse(s.config.Files.YAML, path, content)
	}
	document.Fields.File = path
	route := profile.RouteFrom(s.config.Tools, profile.Markdown{Fields: document.Fields, Body: document.Body()})
	route.Err = cmp.Or(err, route.Err)
	return route
}
