package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// The folders that hold the scopes.
const (
	GlobalFolder     = "global"
	WorkspacesFolder = "workspaces"
	PersonasFolder   = "personas"
)

// Place is the folder of one scope: that of a project and a persona, of either, or of neither.
type Place struct{ Workspace, Persona string }

// Scope is the kind of place that it is.
func (p Place) Scope() ports.MemoryScope {
	switch {
	case p.Persona == "" && p.Workspace == "":
		return ports.ScopeGlobal
	case p.Persona == "":
		return ports.ScopeWorkspace
	case p.Workspace == "":
		return ports.ScopePersona
	}
	return ports.ScopePersonaWorkspace
}

// Folder is its path below the folder of all memory.
func (p Place) Folder() string {
	folder := GlobalFolder
	if p.Workspace != "" {
		folder = filepath.Join(WorkspacesFolder, p.Workspace)
	}
	if p.Persona != "" {
		folder = filepath.Join(folder, PersonasFolder, p.Persona)
	}
	return folder
}

// Places lists all that a session with a persona, or with none, may use. New entries go to the first.
func Places(workspace string, persona ports.Persona) []Place {
	shared := []Place{{Workspace: workspace}, {}}
	if persona.ID == "" {
		return shared
	}
	shared = slices.DeleteFunc(shared, func(p Place) bool { return !slices.Contains(persona.Shared, p.Scope()) })
	return append([]Place{{Persona: persona.ID}, {Workspace: workspace, Persona: persona.ID}}, shared...)
}

// WorkspaceID names a project's folder as Kiki does, so that its files can be imported.
func WorkspaceID(path string) string {
	const slugBytes, hashBytes = 40, 6
	path = strings.TrimRight(filepath.ToSlash(path), "/")
	foreign := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789._-", r) }
	slug := strings.Join(strings.FieldsFunc(strings.ToLower(path[strings.LastIndex(path, "/")+1:]), foreign), "-")
	sum := sha256.Sum256([]byte(path))
	return "wd_" + slug[:min(len(slug), slugBytes)] + "_" + hex.EncodeToString(sum[:hashBytes])
}
