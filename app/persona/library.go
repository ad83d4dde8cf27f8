// Package persona finds and reads the cards of personas.
package persona

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/frontmatter"
	"icode/app/textfile"
	"icode/app/userfile"
	"icode/domain/clip"
	"icode/domain/persona"
	"icode/ports"
)

// The names in a home, and in a persona's folder.
const (
	folderName   = "personas"
	cardName     = "persona.md"
	examplesName = "examples.md"
	stateName    = "state.json"
)

// Library implements ports.Personas.
type Library struct {
	Files ports.Files
	YAML  ports.YAML
	// Home is icode's folder. Its cards hide those in KikiHome, which is empty if that is not read.
	Home, KikiHome string
	UserHome       string
}

func (l Library) roots() []string {
	roots := []string{filepath.Join(l.Home, folderName)}
	if l.KikiHome != "" {
		roots = append(roots, filepath.Join(l.KikiHome, folderName))
	}
	return roots
}

// List implements ports.Personas.
func (l Library) List() (cards []ports.Persona, skipped []ports.SkippedFile) {
	seen := map[string]bool{}
	for _, root := range l.roots() {
		folders, err := l.Files.ReadDir(root)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			skipped = append(skipped, userfile.Skipped(root, userfile.ReadError(root, err)))
		}
		for _, folder := range folders {
			id := folder.Name()
			path := filepath.Join(root, id, cardName)
			if seen[id] || !l.exists(path) {
				continue
			}
			seen[id] = true
			if card, err := l.read(id, path); err == nil {
				cards = append(cards, card)
			} else {
				skipped = append(skipped, userfile.Skipped(path, err))
			}
		}
	}
	slices.SortFunc(cards, func(a, b ports.Persona) int { return strings.Compare(a.ID, b.ID) })
	return cards, skipped
}

// Load implements ports.Personas. It takes an id in any letter case.
func (l Library) Load(id string) (ports.Persona, error) {
	id = strings.ToLower(id)
	if path := l.find(id); path != "" {
		return l.read(id, path)
	}
	return ports.Persona{}, errNotFound(id)
}

func errNotFound(id string) error {
	return ports.Errorf(ports.CodePersonaNotFound, "There is no persona %.80q. `icode personas` lists them.", id)
}

// find gives the path of a persona's card, or "".
func (l Library) find(id string) string {
	for _, root := range l.roots() {
		if path := filepath.Join(root, id, cardName); persona.ValidID(id) && l.exists(path) {
			return path
		}
	}
	return ""
}

func (l Library) exists(path string) bool {
	_, err := l.Files.Lstat(path)
	return err == nil
}

func (l Library) read(id, path string) (card ports.Persona, err error) {
	if !persona.ValidID(id) {
		return card, ports.Node{File: path}.Errorf(
			"its folder's name is no id; use a-z, 0-9 and single dashes, as in release-notes")
	}
	text, err := l.text(path, persona.MaxCardBytes)
	if err != nil {
		return card, err
	}
	document, err := frontmatter.Parse(l.YAML, path, []byte(text))
	if err != nil {
		return card, err
	}
	if card, err = persona.Decode(document.Fields, document.Body()); err != nil {
		return card, err
	}
	folder := filepath.Dir(path)
	card.ID, card.Path, card.Archived = id, path, l.archived(folder)
	if card.HomeWorkspace != "" {
		card.HomeWorkspace = ports.AbsPath(folder, l.UserHome, card.HomeWorkspace)
	}
	if examples := filepath.Join(folder, examplesName); l.exists(examples) {
		text, err = l.text(examples, persona.MaxExamplesBytes)
		card.Examples = firstExamples(text)
	}
	return card, err
}

// firstExamples is the start of a sample dialogue that fits in the prompt, cut at a line's end if it can be.
func firstExamples(text string) string {
	const exampleTokens = 1500
	text = strings.TrimSpace(text)
	head := clip.Head(text, exampleTokens*ports.BytesPerToken)
	if end := strings.LastIndexByte(head, '\n'); head != text && end > len(head)/2 {
		return strings.TrimSpace(head[:end])
	}
	return head
}

func (l Library) text(path string, limit int) (string, error) {
	text, err := textfile.ReadProse(context.Background(), l.Files, path, limit)
	if err != nil {
		return "", userfile.TextError(path, err)
	}
	return text, nil
}

// archived takes a state that cannot be read for none, which only leaves the persona in the lists.
func (l Library) archived(folder string) bool {
	var state struct{ Archived bool }
	text, _ := l.text(filepath.Join(folder, stateName), persona.MaxExamplesBytes)
	return json.Unmarshal([]byte(text), &state) == nil && state.Archived
}
