package web

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"icode/domain/egress"
	"icode/domain/websearch"
	"icode/ports"
)

const retryPause = 250 * time.Millisecond

// tryChain returns the first answer. Each provider gets an equal share of the time left.
func (s *searcher) tryChain(ctx context.Context, query websearch.Query, left func() time.Duration) (answer, error) {
	var failures []string
	for i, provider := range s.chain {
		found, err := s.try(ctx, provider, query, left()/time.Duration(len(s.chain)-i))
		failure, coded := errors.AsType[*ports.WebError](err)
		if !coded {
			found.Provider = provider.ID
			return found, err
		}
		failures = append([]string{fmt.Sprintf("%v [provider %s]", provider.Advise(failure), provider.ID)}, failures...)
		if provider.Stops(failure) {
			break
		}
	}
	return answer{}, errors.New(strings.Join(failures, "\nBefore that: "))
}

// try asks one provider, and once more after a failure that may pass.
func (s *searcher) try(ctx context.Context, provider websearch.Provider, query websearch.Query, share time.Duration) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, share)
	defer cancel()
	left := s.countdown(share)
	found, err := s.ask(ctx, provider, query)
	if failure, ok := errors.AsType[*ports.WebError](err); ok && websearch.Transient(failure) {
		select {
		case <-time.After(min(max(failure.RetryAfter, retryPause), left()/2)):
			found, err = s.ask(ctx, provider, query)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = ports.WebErrorf(ports.WebTimeout, "there was no whole answer within %v", share.Round(100*time.Millisecond))
	}
	return found, err
}

func (s *searcher) ask(ctx context.Context, provider websearch.Provider, query websearch.Query) (answer, error) {
	request, err := provider.Request(query, s.secrets, egress.MaxURLBytes)
	if err != nil {
		return answer{}, err
	}
	response, err := s.send(ctx, s.policy, request)
	if err == nil {
		err = response.Err()
	}
	var results []ports.WebResult
	switch {
	case err != nil:
	case provider.Type.Keyless():
		results, err = s.deps.Web.Results(provider.Type, response)
	default:
		results, err = provider.Results(response.Text)
	}
	if err != nil {
		return answer{}, err
	}
	found, err := s.sift(results, query)
	found.Note = provider.Caveat(response.Text)
	return found, err
}

// countdown returns what tells how much is left of a time that begins now.
func (s *searcher) countdown(whole time.Duration) (left func() time.Duration) {
	end := s.deps.Clock.Now().Add(whole)
	return func() time.Duration { return end.Sub(s.deps.Clock.Now()) }
}
