package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp/chrys"
	"icode/domain/clip"
	"icode/ports"
)

const pageSize = 50

// archive answers the requests about stored sessions, which need not be open.
type archive struct{ server *server }

type listParams struct {
	Cwd    string `json:"cwd"`
	Cursor string `json:"cursor"`
}

func (a archive) listSessions(ctx context.Context, params listParams) (response sdk.ListSessionsResponse, err error) {
	query := ports.SessionQuery{Dir: a.server.Defaults.Dir, Limit: pageSize + 1, ExtraDirs: true}
	if params.Cwd != "" {
		if !filepath.IsAbs(params.Cwd) { // it need not exist: sessions outlive their directories
			return response, invalid("cwd must be an absolute path, not %.200q.", params.Cwd)
		}
		query.Dir = filepath.Clean(params.Cwd)
	}
	if query.Offset, err = strconv.Atoi(cmp.Or(params.Cursor, "0")); err != nil || query.Offset < 0 {
		return response, invalid("The cursor %.80q did not come from session/list.", params.Cursor)
	}
	records, err := a.server.Store.List(ctx, query)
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
			Meta:                  listMeta(record),
		})
	}
	return response, err
}

// listMeta is what iCode's clients show beside a session's title.
func listMeta(record ports.SessionRecord) sdk.Meta {
	agent, _ := json.Marshal(record.Agent) // a string always marshals
	return sdk.Meta{"agent_profile": agent}
}

// deleteIfStored takes a session that is gone already for a success, as the protocol asks.
func (a archive) deleteIfStored(ctx context.Context, params storedParams) (later, error) {
	return func() (any, error) {
		_, err := a.deleteSession(ctx, params)
		if err != nil && ports.AsError(err).Code == ports.CodeSessionNotFound {
			err = nil
		}
		return none{}, err
	}, nil
}

func (a archive) deleteSession(ctx context.Context, params storedParams) (none, error) {
	record, err := a.server.find(ctx, params.id(), params.Cwd)
	if err != nil {
		return none{}, err
	}
	if session, err := a.server.session(record.ID); err == nil {
		if err := session.end(); err != nil {
			return none{}, err
		}
	}
	return none{}, a.server.Hub.Delete(ctx, record.ID)
}

type titleParams struct {
	sessionParams
	Title string `json:"title"`
}

// setTitle names any stored session, and starts no agent for one that is not open.
func (a archive) setTitle(ctx context.Context, params titleParams) (object, error) {
	if strings.TrimSpace(params.Title) == "" {
		return nil, missing("title")
	}
	if session, err := a.server.session(params.id()); err == nil {
		err := session.do(ctx, ports.Rename{Title: params.Title})
		return object{"title": session.core.State().Info.Title}, err
	}
	record, err := a.server.find(ctx, params.id(), "")
	if err != nil {
		failure := rpcError(err)
		if ports.AsError(err).Code == ports.CodeSessionNotFound {
			failure.Code = rpcNotFound
		}
		return nil, failure
	}
	log, binding, err := a.server.Store.Claim(ctx, record.ID)
	if err != nil {
		return nil, err
	}
	record.Title, binding.TitleChosen = clip.Line(params.Title, titleChars), true
	return object{"title": record.Title}, errors.Join(log.Save(ctx, record, binding), log.Close())
}

type searchParams struct {
	Text string `json:"text"`
	Cwd  string `json:"cwd"`
}

func (a archive) searchSessions(ctx context.Context, params searchParams) (object, error) {
	search := ports.SessionSearch{Text: params.Text, Dir: params.Cwd, Limit: pageSize, Excerpts: true}
	hits, err := a.server.Archive.Search(ctx, search)
	return object{"sessions": each(hits, func(hit ports.SessionHit) object {
		return object{
			"sessionId": hit.ID, "cwd": hit.Dir, "title": hit.Title, "updatedAt": hit.Updated,
			"turn": hit.Turn, "excerpt": hit.Excerpt,
		}
	})}, err
}

func (a archive) history(ctx context.Context, params storedParams) (object, error) {
	record, err := a.server.find(ctx, params.id(), params.Cwd)
	if err != nil {
		return nil, err
	}
	items, err := a.server.Store.Items(ctx, record.ID)
	messages := []object{}
	for _, item := range items {
		if message := chrys.Message(item); message != nil {
			message["turn"] = item.Turn
			messages = append(messages, message)
		}
	}
	return object{"sessionId": record.ID, "messages": messages}, err
}
