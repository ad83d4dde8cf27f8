// Package trust keeps the user's trust in projects, and says what of a project may be loaded.
package trust

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"icode/app/userfile"
	"icode/domain/project"
	rules "icode/domain/trust"
	"icode/ports"
)

// grants is the trust file. A grant under a project's ID covers the whole
// repository; one under any other real path covers that folder alone.
type grants map[string]rules.Grant

// Store is the trust file. It is read at each call, so that a change reaches running sessions.
type Store struct {
	Home, UserHome string
	Files          userfile.Reader
	Writer         ports.FileUpdater
}

// File is the path of the trust file.
func (s Store) File() string { return filepath.Join(s.Home, "trust.json") }

// Grant trusts a project as it is now.
func (s Store) Grant(ctx context.Context, p project.Project) (ports.TrustedDir, error) {
	digests := map[string]string{}
	for _, found := range s.contents(p) {
		if !found.part.Pinned {
			continue
		}
		digest, err := digest(s.Files.Files, found.path())
		if err != nil {
			return ports.TrustedDir{}, ports.Errorf(ports.CodeInvalidInput, "Nothing was trusted: %w", err)
		}
		digests[s.digestKey(p, found)] = digest
	}
	var all grants
	err := s.update(ctx, func(stored grants) {
		grant := rules.Grant{Digests: map[string]string{}}
		maps.Copy(grant.Digests, stored[p.ID].Digests) // those of its other folders and worktrees
		maps.Copy(grant.Digests, digests)
		stored[p.ID], all = grant, stored
	})
	return s.describe(p.ID, p, all), err
}

// Revoke ends the trust that holds in a directory, which need not exist any
// more. It returns the folder that was trusted, or "".
func (s Store) Revoke(ctx context.Context, dir string) (revoked string, err error) {
	p := project.Find(s.Files.Files, dir, s.UserHome)
	err = s.update(ctx, func(all grants) {
		for _, key := range slices.Concat([]string{s.Files.Real(dir)}, p.Folders, []string{p.ID}) {
			if _, granted := all[key]; granted {
				delete(all, key)
				revoked = key
			}
		}
	})
	return revoked, err
}

// List gives the trusted directories by path.
func (s Store) List() ([]ports.TrustedDir, error) {
	all, err := s.read()
	list := []ports.TrustedDir{}
	for _, dir := range slices.Sorted(maps.Keys(all)) {
		p := project.Find(s.Files.Files, dir, s.UserHome)
		p.Folders = []string{dir}
		list = append(list, s.describe(dir, p, all))
	}
	return list, err
}

func (s Store) describe(dir string, p project.Project, all grants) ports.TrustedDir {
	trusted := ports.TrustedDir{Dir: dir, Found: []string{}, Changed: []string{}}
	for _, found := range s.contents(p) {
		name := s.nameBelow(p.Folders[0], found)
		trusted.Found = append(trusted.Found, name)
		if s.standing(p, found, all) == changed {
			trusted.Changed = append(trusted.Changed, name)
		}
	}
	return trusted
}

func (s Store) read() (grants, error) {
	content, err := s.Files.Read(s.File())
	all := grants{}
	if len(content) > 0 && (json.Unmarshal(content, &all) != nil || all == nil) {
		return nil, ports.Node{File: s.File()}.Errorf("the file is damaged; delete it and run `icode trust` again")
	}
	return all, err
}

func (s Store) update(ctx context.Context, change func(grants)) error {
	return s.Writer.Update(ctx, s.File(), func() ([]byte, error) {
		all, err := s.read()
		if err != nil {
			return nil, err
		}
		change(all)
		content, err := json.MarshalIndent(all, "", "  ")
		return append(content, '\n'), err
	})
}
