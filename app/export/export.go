// Package export writes a stored session as a document for people or for programs.
package export

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// Service implements ports.SessionExporter.
type Service struct {
	Store    ports.SessionStore
	Files    ports.Files
	UserHome string
	// Version is that of icode.
	Version string
}

// Export implements ports.SessionExporter.
func (s Service) Export(ctx context.Context, id string, format ports.ExportFormat) ([]byte, error) {
	return s.encode(ctx, id, format, &atifWriter{version: s.Version})
}

func (s Service) encode(ctx context.Context, id string, format ports.ExportFormat, atif *atifWriter) ([]byte, error) {
	tree, err := Read(ctx, s.Store, id)
	switch {
	case err != nil:
		return nil, err
	case format == ports.ExportJSON:
		return Indented(tree)
	case format == ports.ExportATIF:
		return Indented(atif.trajectory(tree))
	}
	return []byte(markdown(tree)), nil
}

// Indented is JSON that people can read too.
func Indented(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// Read loads a session and all that belongs to it. It takes an id, or a unique start of one.
func Read(ctx context.Context, store ports.SessionStore, id string) (ports.SessionTree, error) {
	record, err := store.Find(ctx, id)
	if err != nil {
		return ports.SessionTree{}, err
	}
	return read(ctx, store, record)
}

func read(ctx context.Context, store ports.SessionStore, record ports.SessionRecord) (ports.SessionTree, error) {
	items, err := store.Items(ctx, record.ID)
	if err != nil {
		return ports.SessionTree{}, err
	}
	children, err := store.List(ctx, ports.SessionQuery{Parent: record.ID})
	slices.SortStableFunc(children, func(a, b ports.SessionRecord) int { return a.Created.Compare(b.Created) })
	tree := ports.SessionTree{Session: record, Items: items, SubAgents: make([]ports.SessionTree, len(children))}
	for i := 0; i < len(children) && err == nil; i++ {
		tree.SubAgents[i], err = read(ctx, store, children[i])
	}
	return tree, err
}

// Save implements ports.SessionExporter.
func (s Service) Save(ctx context.Context, id string, format ports.ExportFormat, dir, path string) (string, error) {
	record, err := s.Store.Find(ctx, id)
	if err != nil {
		return "", err
	}
	if format == "" && strings.EqualFold(filepath.Ext(path), ".json") {
		format = ports.ExportJSON
	}
	path = ports.AbsPath(dir, s.UserHome, path)
	if info, err := s.Files.Stat(path); err == nil && info.IsDir() {
		extension := ".md"
		if format == ports.ExportJSON || format == ports.ExportATIF {
			extension = ".json"
		}
		path = filepath.Join(path, "session-"+ports.ShortID(record.ID)+extension)
	}
	if _, err := s.Files.Lstat(path); err == nil {
		return "", ports.Errorf(ports.CodeInvalidInput, "%s exists already. Remove it, or name another file.", path)
	}
	atif := &atifWriter{version: s.Version, imageDir: filepath.Base(path) + ".images", images: map[string][]byte{}}
	content, err := s.encode(ctx, record.ID, format, atif)
	if err != nil {
		return "", err
	}
	for name, image := range atif.images {
		if err := s.write(ctx, filepath.Join(filepath.Dir(path), name), image); err != nil {
			return "", err
		}
	}
	if err := s.write(ctx, path, content); err != nil {
		return "", err
	}
	return path, nil
}

// write makes a private file, as the store is: tool output may hold secrets.
func (s Service) write(ctx context.Context, path string, content []byte) error {
	if err := s.Files.Write(ctx, path, content, 0o600); err != nil {
		return ports.Errorf(ports.CodeStorage, "Cannot write the export to %s: %w.", path, err)
	}
	return nil
}
