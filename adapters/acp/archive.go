package acp

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/clip"
	"icode/ports"
)

const pageSize = 50

type listParams struct {
	Cwd    string `json:"cwd"`
	Cursor string `json:"cursor"`
}

func (s *server) listSessions(ctx context.Context, params listParams) (response sdk.ListSessionsResponse, err error) {
	query := ports.SessionQuery{Dir: s.Defaults.Dir, Limit: pageSize + 1, ExtraDirs: true}
	if params.Cwd != "" {
		if !filepath.IsAbs(params.Cwd) { // it need not exist: sessions outlive their directories
			return response, invalid("cwd must be an absolute path, not %.200q.", params.Cwd)
		}
		query.Dir = filepath.Clean(params.Cwd)
	}
	if query.Offset, err = strconv.Atoi(cmp.Or(params.Cursor, "0")); err != nil || query.Offset < 0 {
		return response, invalid("The cursor %.80q did not come from session/list.", params.Cursor)
	}
	records, err := s.Store.List(ctx, query)
	if len(records) > pageSize {
		records, response.NextCursor = records[:pageSize], new(strconv.Itoa(query.Offset+pageSize))
	}
	for _, record := range records {
		response.Sessions = append(response.Sessions, sdk.SessionInfo{
			SessionId:             sdk.SessionId(record.ID),
			Cwd:                   record.Dir,
			AdditionalDirectories: record.ExtraDirs,
			Title:                 optional(record.Title),
			UpdatedAt:             new(record.Updated.Format(time.RFC3339Nano)),
		})
	}
	return response, err
}

// deleteIfStored takes a session that is gone already for a success, as the protocol asks.
func (s *server) deleteIfStored(ctx context.Context, params storedParams) (later, error) {
	return func() (any, error) {
		_, err := s.deleteSession(ctx, params)
		if err != nil && ports.AsError(err).Code == ports.CodeSessionNotFound {
			err = nil
		}
		return none{}, err
	}, nil
}

func (s *server) deleteSession(ctx context.Context, params storedParams) (none, error) {
	record, err := s.find(ctx, params.id(), params.Cwd)
	if err != nil {
		return none{}, err
	}
	if session, err := s.session(record.ID); err == nil {
		if err := session.end(); err != nil {
			return none{}, err
		}
	}
	return none{}, s.Hub.Delete(ctx, record.ID)
}

type titleParams struct {
	sessionParams
	Title string `json:"title"`
}

// setTitle names any stored session, and starts no agent for one that is not open.
func (s *server) setTitle(ctx context.Context, params titleParams) (object, error) {
	if strings.TrimSpace(params.Title) == "" {
		return nil, missing("title")
	}
	if session, err := s.session(params.id()); err == nil {
		err := session.do(ctx, ports.Rename{Title: params.Title})
		return object{"title": session.core.State().Info.Title}, err
	}
	record, err := s.find(ctx, params.id(), "")
	if err != nil {
		failure := rpcError(err)
		if ports.AsError(err).Code == ports.CodeSessionNotFound {
			failure.Code = rpcNotFound
		}
		return nil, failure
	}
	log, binding, err := s.Store.Claim(ctx, record.ID)
	if err != nil {
		return nil, err
	}
	record.Title, binding.TitleChosen = clip.Line(params.Title, titleChars), true
	return object{"title": record.Title}, errors.Join(log.Save(ctx, record, binding), log.Close())
}

// forkSession copies a session, and opens the copy.
func (s *server) forkSession(ctx context.Context, params openParams) (object, error) {
	options, err := s.openOptions(params)
	if err != nil {
		return nil, err
	}
	record, err := s.find(ctx, params.id(), options.Dir)
	if err != nil {
		return nil, err
	}
	if record, err = s.Archive.Fork(ctx, record.ID); err != nil {
		return nil, err
	}
	params.sessionParams = sessionParams{Camel: record.ID}
	result, err := s.resumeSession(ctx, params)
	if err == nil {
		result["sessionId"] = record.ID
	}
	return result, err
}

type searchParams struct {
	Text string `json:"text"`
	Cwd  string `json:"cwd"`
}

func (s *server) searchSessions(ctx context.Context, params searchParams) (object, error) {
	hits, err := s.Archive.Search(ctx, ports.SessionSearch{Text: params.Text, Dir: params.Cwd, Limit: pageSize, Excerpts: true})
	return object{"sessions": each(hits, func(hit ports.SessionHit) object {
		return object{"sessionId": hit.ID, "cwd": hit.Dir, "title": hit.Title, "updatedAt": hit.Updated, "turn": hit.Turn, "excerpt": hit.Excerpt}
	})}, err
}
