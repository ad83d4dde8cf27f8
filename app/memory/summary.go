package memory

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"icode/app/crash"
	rules "icode/domain/memory"
	"icode/ports"
)

const (
	maxSummaryBytes = 1 << 20
	// summaryForm changes with the rules that a summary is made by, and so outdates the saved ones.
	summaryForm = "1"
)

// summary spares a session's start the reading of a scope. It holds for as long as
// the names, sizes and times of the entries' files give the same stamp.
type summary struct {
	Stamp string
	rules.Summary
	Skipped []ports.SkippedFile `json:",omitempty"`
}

// Briefing is what a session is told of the memory as it opens.
type Briefing struct {
	// Block is for the model. It may be empty though there are entries.
	Block            string
	Active, Proposed int
	Skipped          []ports.SkippedFile
}

// Brief reads no entry of a scope in which none has changed.
func (v View) Brief(budget int) (briefing Briefing) {
	summaries := make([]summary, len(v.places))
	var reading crash.Group
	for i, place := range v.places {
		reading.Go(func() { summaries[i] = v.store.summary(place) })
	}
	for _, place := range v.places {
		proposals, _ := v.store.markdownFiles(v.store.pathOf(place, inboxFolder))
		briefing.Proposed += len(proposals)
	}
	reading.Wait()
	scopes := make([]rules.Summary, len(summaries))
	for i, s := range summaries {
		scopes[i], briefing.Active = s.Summary, briefing.Active+s.Active
		briefing.Skipped = append(briefing.Skipped, s.Skipped...)
	}
	briefing.Block = rules.Block(scopes, budget, v.store.Clock.Now())
	return briefing
}

func (s Store) summary(place rules.Place) (saved summary) {
	stamp := s.stamp(place)
	if stamp == "" {
		return saved
	}
	if file, err := s.Files.Open(context.Background(), s.pathOf(place, summaryName)); err == nil {
		defer file.Close()
		if json.NewDecoder(io.LimitReader(file, maxSummaryBytes)).Decode(&saved) == nil && saved.Stamp == stamp {
			return saved
		}
	}
	return s.refresh(place)
}

// stamp is "" for a scope that has no folder of entries.
func (s Store) stamp(place rules.Place) string {
	dir := s.pathOf(place, entriesFolder)
	files, err := s.Files.StatDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	facts := append(make([]byte, 0, 64*len(files)), summaryForm+dir...)
	for _, file := range files {
		facts = append(facts, file.Name()...)
		if file.Mode()&fs.ModeSymlink != 0 {
			target, _ := s.Files.Stat(filepath.Join(dir, file.Name()))
			file = cmp.Or(target, file)
		}
		for _, fact := range []int64{file.Size(), file.ModTime().UnixNano(), int64(file.Mode())} {
			facts = binary.AppendVarint(facts, fact)
		}
	}
	sum := sha256.Sum256(facts)
	return hex.EncodeToString(sum[:])
}

// refresh reads a scope, and saves its summary and its index. It needs no lock: the stamp is
// taken first, so a summary that misses a change is never believed. Nor need the saving work.
func (s Store) refresh(place rules.Place) summary {
	fresh := summary{Stamp: s.stamp(place)}
	f := s.read(place)
	fresh.Summary = rules.Summarise(place.Scope(), f.shelf)
	for _, file := range f.skipped {
		if !ports.Within(s.pathOf(place, inboxFolder), file.Path) { // which the stamp does not cover
			fresh.Skipped = append(fresh.Skipped, file)
		}
	}
	content, _ := json.Marshal(fresh) // it is plain data
	_ = s.save(s.pathOf(place, summaryName), string(content))
	_ = s.save(s.pathOf(place, indexName), index(f.shelf))
	return fresh
}

// index is for people who look into the folder.
func index(shelf rules.Shelf) string {
	active := rules.WithStatus(shelf, ports.MemoryActive)
	rules.Sort(active)
	var text strings.Builder
	text.WriteString("<!-- icode rewrites this list. Edit the entries instead. -->\n")
	for _, e := range active {
		fmt.Fprintf(&text, "- [%s](%s)\n", e.Title, fileOf(e))
	}
	return text.String()
}
