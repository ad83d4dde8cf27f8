// Package sessionimport copies other agents' stored sessions into icode's store. It only ever reads the sources.
package sessionimport

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"icode/domain/foreign"
	"icode/domain/secrets"
	"icode/ports"
)

// Store is what an import needs of the session store.
type Store interface {
	// ImportedCopy says what has become of an earlier import.
	ImportedCopy(ctx context.Context, id string) (foreign.Copy, error)
	// Import stores a whole session or none of it, provided that its copy is still as it was seen.
	Import(ctx context.Context, id string, session foreign.Session, seen foreign.Copy) error
}

// Service imports sessions.
type Service struct {
	Store  Store
	Files  ports.Files
	Tools  ports.ToolCatalog
	Masker secrets.Masker
	// RestoreDeleted also imports the sessions that were imported before and deleted.
	RestoreDeleted bool
}

// Import reports on each source as it goes. One that fails does not stop the others.
func (v Service) Import(ctx context.Context, sources []Source, report func(foreign.Outcome)) error {
	for _, source := range sources {
		outcome, err := v.importOne(ctx, source)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			outcome.Fate, outcome.Note = explain(err)
		}
		report(outcome)
	}
	return nil
}

func (v Service) importOne(ctx context.Context, source Source) (foreign.Outcome, error) {
	outcome := foreign.Outcome{Path: source.Path}
	session, err := v.read(ctx, source)
	if err != nil {
		return outcome, err
	}
	session.Title = v.title(session)
	outcome.ID, outcome.Title = sessionID(session), session.Title
	earlier, err := v.Store.ImportedCopy(ctx, outcome.ID)
	if err != nil {
		return outcome, err
	}
	outcome.Fate, outcome.Note = earlier.Decide(outcome.ID, session.Version(), v.RestoreDeleted)
	if outcome.Fate != foreign.FateImported && outcome.Fate != foreign.FateUpdated {
		return outcome, nil
	}
	v.prepare(&session)
	outcome.Note = strings.Join(session.Losses, " ")
	return outcome, v.Store.Import(ctx, outcome.ID, session, earlier)
}

// sessionID is the same for every import of a session. It is not the source's own id,
// since iCode keeps its folders beside icode's, and deleting a session removes its folder.
func sessionID(session foreign.Session) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("icode:import:"+string(session.Agent)+":"+session.ID)).String()
}

func explain(err error) (ports.Fate, string) {
	if _, unwanted := errors.AsType[foreign.Unwanted](err); unwanted {
		return foreign.FateSkipped, fmt.Sprintf("Not imported: %v.", err)
	}
	coded, isCoded := errors.AsType[*ports.Error](err)
	switch {
	case !isCoded:
		return ports.FateFailed, fmt.Sprintf("Not imported: %v.", err)
	case coded.Code == ports.CodeSessionBusy:
		return ports.FateBusy, coded.Message
	}
	return ports.FateFailed, coded.Message
}
