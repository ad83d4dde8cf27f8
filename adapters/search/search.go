// Package search finds files and lines on the local disk, in this process. Work
// is spread over all cores but gathered in path order, so a search always gives
// the same results.
package search

import (
	"context"

	"icode/adapters/search/ignore"
	"icode/ports"
)

// New returns a Searcher. The user's home folder and environment lead to git's
// configuration, which each search reads afresh.
func New(home string, getenv func(string) string) ports.Searcher {
	return &searcher{git: ignore.Git{Home: home, Getenv: getenv}}
}

type searcher struct {
	git ignore.Git
}

func (s *searcher) Files(ctx context.Context, query ports.FileQuery) (ports.Found, error) {
	tree, err := s.open(query)
	if err != nil {
		return ports.Found{}, err
	}
	work, stop := context.WithCancel(ctx)
	defer stop()
	found := &tally{query: ports.GrepQuery{FileQuery: query}, stop: stop}
	for file := range tree.files(work, &found.Skipped) {
		found.add(ports.FoundFile{Path: file.path}, file.aside)
	}
	return found.close(work.Err()), ctx.Err()
}

func addSkipped(total *ports.Skipped, more ports.Skipped) {
	total.Hidden += more.Hidden
	total.Ignored += more.Ignored
	total.Links += more.Links
	total.Withheld += more.Withheld
	total.Binary += more.Binary
	total.Unreadable += more.Unreadable
}
