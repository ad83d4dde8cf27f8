package acp

import (
	"context"

	"icode/ports"
)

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
