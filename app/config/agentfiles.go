package config

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"icode/app/crash"
	"icode/app/frontmatter"
	"icode/app/plugins"
	"icode/app/userfile"
	"icode/domain/approval"
	"icode/domain/profile"
	"icode/domain/stack"
	"icode/ports"
)

// The limits of one root. The first also ends a cycle of links.
const (
	maxAgentDepth   = 8
	maxAgentEntries = 10000
)

// scanner finds and reads the files of agents.
type scanner struct {
	config  *Config
	unasked approval.Unasked
}

func (c *Config) scanner() scanner { return scanner{c, c.unasked()} }

// agentScan is one reading of all the roots.
type agentScan struct {
	set        profile.Set
	explicit   profile.Entry   // the file of --agent-file, if there is one
	files      [][]agentRead   // by root: every file, also those that lose to another
	unread     []ports.Warning // of folders
	withheld   []ports.Warning // of folders that are not trusted
	generation int64
	warnings   []ports.Warning
}

// agentRead is what came of one file.
type agentRead struct {
	profile.Entry
	// ignored marks a file that is no profile at all, and so holds no name.
	ignored bool
	// lenient says that it is not strictly YAML, which only a check need mention.
	lenient []ports.Warning
	stamp   fileStamp
}

func (s scanner) scanRoots(roots []agentRoot) *agentScan {
	scan := &agentScan{}
	s.watch(scan, s.config.Trust.File())
	var layers [][]profile.Entry
	for _, root := range roots {
		s.watch(scan, root.path)
		allowed, notices := s.readable(root)
		scan.withheld = append(scan.withheld, notices...)
		if !allowed {
			continue
		}
		files := s.readAgents(root, s.list(scan, root))
		scan.warnings = append(scan.warnings, s.config.Deps.Reloader.keepGood(root.path, files)...)
		layer := make([]profile.Entry, 0, len(files))
		for i := range files {
			if file := &files[i]; !file.ignored {
				layer = append(layer, file.Entry)
			} else if file.Err != nil {
				scan.warnings = append(scan.warnings, profile.Skipped(file.Err))
			}
		}
		if root.kind == explicitFile {
			scan.explicit = layer[0]
		}
		layers, scan.files = append(layers, layer), append(scan.files, files)
	}
	set, warnings := profile.NewSet(s.config.Deps.Builtins, layers...)
	scan.set, scan.warnings = set, slices.Concat(scan.withheld, scan.unread, scan.warnings, warnings)
	return scan
}

// list finds a root's files, level by level.
func (s scanner) list(scan *agentScan, root agentRoot) (paths []string) {
	if root.kind == systemFile || root.kind == explicitFile || root.kind == pluginFile {
		return []string{root.path}
	}
	seen, count := map[string]bool{}, 0
	level := []string{root.path}
	for depth := 0; len(level) > 0; depth++ {
		var next []string
		for _, dir := range level {
			s.watch(scan, dir)
			entries, err := s.config.Files.Files.ReadDir(dir)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				scan.unread = append(scan.unread, ports.Warnf("invalid_file", "%v", userfile.ReadError(dir, err)))
			}
			if err != nil {
				continue
			}
			target := s.config.Files.Real(dir)
			if seen[target] {
				continue
			}
			count += len(entries)
			if depth > maxAgentDepth || count > maxAgentEntries {
				scan.unread = append(scan.unread, ports.Node{File: dir}.Warnf("invalid_file",
					"not read: agents may lie %d folders deep, among %d files; move the rest elsewhere",
					maxAgentDepth, maxAgentEntries))
				return paths
			}
			seen[target] = true
			files, folders := s.sortOut(root, dir, entries)
			paths, next = append(paths, files...), append(next, folders...)
		}
		level = next
	}
	return paths
}

func (s scanner) sortOut(root agentRoot, dir string, entries []fs.DirEntry) (files, folders []string) {
	top := dir == root.path
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		switch {
		case name[0] == '.', name == "node_modules", top && name == copiesFolder && root.hasCopies():
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".md"),
			top && root.kind == homeFolder && userfile.IsYAML(name):
			files = append(files, path)
		case entry.IsDir():
			folders = append(folders, path)
		case entry.Type()&fs.ModeSymlink != 0:
			if info, err := s.config.Files.Files.Stat(path); err == nil && info.IsDir() {
				folders = append(folders, path)
			}
		}
	}
	return files, folders
}

func (r agentRoot) hasCopies() bool { return r.kind == homeFolder || r.kind == kikiFolder }

// readAgents uses every processor, since hundreds of files stand before the first request.
func (s scanner) readAgents(root agentRoot, paths []string) []agentRead {
	files := make([]agentRead, len(paths))
	workers := min(runtime.GOMAXPROCS(0), 8, len(paths))
	earlier := s.config.Deps.Reloader.lastGood(root.path)
	var reading crash.Group
	for worker := range workers {
		reading.Go(func() {
			stack.Reserve()
			var buffer bytes.Buffer
			for i := worker; i < len(paths); i += workers {
				stamp := s.stamp(root, paths[i])
				if last := earlier[paths[i]]; last != nil && last.stamp == stamp && stamp != (fileStamp{}) {
					files[i] = *last
				} else {
					files[i] = s.readAgent(root, paths[i], &buffer)
					files[i].stamp = stamp
				}
			}
		})
	}
	reading.Wait()
	return files
}

func (s scanner) readAgent(root agentRoot, path string, buffer *bytes.Buffer) agentRead {
	if userfile.IsYAML(path) {
		document, err := s.config.Files.Parse(path)
		file := profile.FromYAML(s.config.Tools, document)
		file.Profile.Source, file.Err = root.source, cmp.Or(err, file.Err)
		return agentRead{Entry: file}
	}
	content, err := s.config.Files.ReadInto(buffer, path)
	own := root.source == ports.SourceExplicit ||
		root.source != ports.SourceProject && ports.Within(s.config.Deps.Home, path)
	if content != nil && !own {
		if refusal := s.unasked.Check(path); refusal != nil {
			content, err = nil, ports.Node{File: path}.Errorf("%v", refusal)
		}
	}
	if content == nil && err == nil && root.kind != systemFile {
		err = ports.Node{File: path}.Errorf("no such file; check the path")
	}
	document := frontmatter.Document{Fields: ports.Node{File: path}}
	if err == nil {
		document, err = frontmatter.Parse(s.config.Files.YAML, path, content)
	}
	if err != nil {
		document.Fields = s.config.Files.Identity(path, content[:min(len(content), frontmatter.MaxChars)])
	}
	return decodeMarkdown(s.config.Tools, root, path, document, err)
}

// decodeMarkdown takes the error of reading the document, and then uses only its name.
func decodeMarkdown(
	tools ports.ToolCatalog, root agentRoot, path string, document frontmatter.Document, err error,
) agentRead {
	markdown := profile.Markdown{Source: root.source, Fields: document.Fields, Body: document.Body()}
	markdown.Fields.File = path
	if root.plugin != nil {
		markdown.Plugin, markdown.Body = root.plugin.Name, plugins.Fill(markdown.Body, *root.plugin)
	}
	var file agentRead
	if root.kind == systemFile {
		file.Entry = profile.FromSystemFile(tools, markdown)
		file.ignored = err == nil && !document.Present && markdown.Body == ""
	} else {
		file.Entry = profile.FromMarkdown(tools, markdown)
	}
	if err == nil && !document.Present && root.kind != systemFile {
		file.ignored = root.kind != explicitFile
		file.Err = nil
		if !file.ignored || !isNote(path) {
			err = markdown.Fields.Errorf(
				`no frontmatter; start the file with "---", "description: what the agent is for" and "---"`)
		}
	}
	file.Err, file.lenient = cmp.Or(err, file.Err), document.Warnings
	return file
}

// isNote recognises what lies beside the profiles in a published collection.
func isNote(path string) bool {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	name := strings.ToLower(stem)
	return (stem == strings.ToUpper(stem) && stem != name) || strings.Contains(name, "readme") ||
		slices.Contains([]string{"license", "changelog", "contributing", "agents", "claude", "index"}, name)
}
