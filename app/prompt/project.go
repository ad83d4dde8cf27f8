package prompt

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"icode/domain/approval"
	identity "icode/domain/project"
	"icode/ports"
)

// Project is a working directory and the instruction files that apply in it.
type Project struct {
	Dir   string
	Root  string // of the Git repository; empty outside one
	Files []MemoryFile
	// GitState is the branch, and the files that were changed before the session began.
	GitState string
	// ExtraDirs are the other folders of the workspace.
	ExtraDirs []string
	Plugins   []ports.Plugin

	listing func() string
}

// MemoryFile is a file whose text joins the system prompt.
type MemoryFile struct {
	Path, Text string
}

// LoadProject reads the user's own AGENTS.md, then each one from the repository
// root down to dir, then what the agent's memory lists. At each step, the files of other agents come first.
func LoadProject(
	ctx context.Context, files approval.Unasked, machine Machine, dir string,
	others ports.InstructionFiles, memory ports.MemoryPaths,
) (Project, []ports.Warning) {
	project := Project{Dir: dir, Root: identity.Root(files, dir), listing: lister(files, dir)}
	loader := newMemoryLoader(files, machine.UserHome, dir)
	for _, path := range others.User {
		loader.loadWithImports(ctx, path, "")
	}
	loader.guide(ctx, machine.Home, "")
	folders := project.foldersFromRoot()
	for _, folder := range folders {
		for _, path := range others.Project {
			if loader.resolved(filepath.Dir(filepath.Dir(path))) == loader.resolved(folder) {
				loader.loadWithImports(ctx, path, folders[0])
			}
		}
		loader.guide(ctx, folder, folders[0])
	}
	for _, path := range memory.Files {
		loader.listedFile(ctx, path)
	}
	for _, path := range memory.Folders {
		loader.listedFolder(ctx, path)
	}
	project.Files = loader.loaded
	return project, loader.warnings
}

func (p Project) foldersFromRoot() []string {
	folders := []string{p.Dir}
	for p.Root != "" && folders[0] != p.Root {
		folders = append([]string{filepath.Dir(folders[0])}, folders...)
	}
	return folders
}

// Instructions is the project's section of the system prompt, or "" with no files.
func (p Project) Instructions() string {
	if len(p.Files) == 0 {
		return ""
	}
	return "# Project instructions\n" +
		"Follow these files. A later one overrides an earlier one, and the user overrides both." + quoteFiles(p.Files)
}

func quoteFiles(files []MemoryFile) string {
	var text strings.Builder
	for _, file := range files {
		fmt.Fprintf(&text, "\n\n<file path=%q>\n%s\n</file>", filepath.ToSlash(file.Path), file.Text)
	}
	return text.String()
}

// pluginSections is what plugins add to the system prompt.
func (p Project) pluginSections() string {
	var sections []string
	for _, plugin := range p.Plugins {
		if plugin.Prompt != "" {
			sections = append(sections, "# From the plugin "+plugin.Name+"\n"+plugin.Prompt)
		}
	}
	return strings.Join(sections, "\n\n")
}

// Digest changes whenever Instructions does.
func (p Project) Digest() string {
	sum := sha256.Sum256([]byte(p.Instructions()))
	return hex.EncodeToString(sum[:16])
}
