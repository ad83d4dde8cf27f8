package config

import (
	"path/filepath"
	"strings"

	"icode/ports"
)

// agentRoot is a folder of agent profiles, or one file.
type agentRoot struct {
	path       string
	source     ports.AgentSource
	kind       rootKind
	needsTrust bool
	plugin     *ports.Plugin // the one that brings it, if any
}

type rootKind int

const (
	markdownFolder rootKind = iota
	kikiFolder              // its copies of built-ins are a root of their own
	homeFolder              // so are this one's, and it also holds YAML profiles
	systemFile
	explicitFile
	pluginFile
)

const copiesFolder = "builtin"

// agentRoots lists where agents are, weakest first.
func (s scanner) agentRoots() []agentRoot {
	roots, others := agentRootsOf(s.config.Plugins()...), s.config.OtherHomes()
	add := func(source ports.AgentSource, kind rootKind, home string, path ...string) {
		if home != "" {
			place := filepath.Join(home, filepath.Join(path...))
			roots = append(roots, agentRoot{path: place, source: source, kind: kind})
		}
	}
	add(ports.SourceCopy, markdownFolder, others.Kiki, "agents", copiesFolder)
	add(ports.SourceCopy, markdownFolder, s.config.Profiles.Folder(), copiesFolder)
	add(ports.SourceUser, markdownFolder, others.Claude, "agents")
	add(ports.SourceUser, markdownFolder, s.config.Deps.UserHome, ".agents", "agents")
	add(ports.SourceUser, kikiFolder, others.Kiki, "agents")
	add(ports.SourceUser, systemFile, others.Kiki, "SYSTEM.md")
	add(ports.SourceUser, homeFolder, s.config.Profiles.Folder())
	add(ports.SourceUser, systemFile, s.config.Deps.Home, "SYSTEM.md")
	for _, dir := range s.config.Values.All().List(ports.ExtraAgentDirs) {
		roots = append(roots, s.extraRoot(dir))
	}
	for _, path := range s.config.projectPlaces(".claude/agents", ".agents/agents", ".kiki/agents", ".chrys/agents") {
		roots = append(roots, agentRoot{path: path, source: ports.SourceProject, needsTrust: true})
	}
	if s.config.Deps.AgentFile != "" {
		roots = append(roots, agentRoot{
			path: s.config.Deps.AgentFile, source: ports.SourceExplicit, kind: explicitFile,
		})
	}
	return roots
}

// extraRoot takes a relative folder to be the project's, which needs trust.
func (s scanner) extraRoot(dir string) agentRoot {
	root := agentRoot{path: filepath.Clean(dir), source: ports.SourceExtra}
	if rest, found := strings.CutPrefix(filepath.ToSlash(dir), "~/"); found {
		root.path = filepath.Join(s.config.Deps.UserHome, rest)
	} else if !filepath.IsAbs(dir) {
		root.path, root.needsTrust = filepath.Join(s.config.Project.Folders[0], dir), true
	}
	return root
}

func agentRootsOf(all ...ports.Plugin) (roots []agentRoot) {
	for _, plugin := range all {
		for _, path := range plugin.Agents {
			root := agentRoot{path: path, source: ports.SourcePlugin, plugin: &plugin}
			if strings.EqualFold(filepath.Ext(path), ".md") {
				root.kind = pluginFile
			}
			roots = append(roots, root)
		}
	}
	return roots
}

// readable applies trust to a project's root.
func (s scanner) readable(root agentRoot) (allowed bool, notices []ports.Warning) {
	if !root.needsTrust {
		return true, nil
	}
	return s.config.Trust.Allows(s.config.Project, ports.PartAgents, root.path, s.config.Settings())
}

// projectPlaces joins each place to each of the project's folders, weakest first, less the user's own folders.
func (c *Config) projectPlaces(places ...string) (paths []string) {
	for _, folder := range c.Project.Folders {
		if folder == c.Deps.UserHome || c.Deps.Dir == c.Deps.Home {
			continue
		}
		for _, place := range places {
			if path := filepath.Join(folder, place); filepath.Dir(path) != c.Deps.Home {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
