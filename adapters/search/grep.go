package search

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"sync"

	"icode/adapters/search/match"
	"icode/ports"
)

const (
	// batchSize is how many files a worker takes at once, to keep hand-overs rare.
	batchSize = 32
	// batchesPerWorker bounds how far the workers run ahead of the slowest file.
	batchesPerWorker = 8
)

// batch is a run of files, and what was found in each once done is closed.
type batch struct {
	files   []entry
	found   []ports.FoundFile
	skipped ports.Skipped
	done    chan struct{}
}

func (s *searcher) Grep(ctx context.Context, query ports.GrepQuery) (ports.Found, error) {
	pattern, err := match.Compile(query.Pattern)
	if err != nil {
		return ports.Found{}, ports.Errorf(ports.CodeInvalidInput, "invalid regular expression: %w", err)
	}
	tree, err := s.open(query.FileQuery)
	if err != nil {
		return ports.Found{}, err
	}

	work, stop := context.WithCancel(ctx)
	defer stop()
	workers := runtime.GOMAXPROCS(0)
	todo, inOrder := make(chan *batch, workers*batchesPerWorker), make(chan *batch, workers*batchesPerWorker)
	var passed ports.Skipped
	go func() {
		defer close(todo)
		defer close(inOrder)
		for b := range batches(tree.files(work, &passed)) {
			inOrder <- b
			todo <- b
		}
	}()
	found := &tally{query: query, stop: stop}
	var running sync.WaitGroup
	defer running.Wait()
	for range workers {
		running.Go(func() {
			scanner := &scanner{matcher: pattern.Matcher(), context: query.ContextLines}
			for b := range todo {
				wanted := 0
				if found.wantsLines() && !found.full.Load() {
					wanted = query.Offset + query.Limit + 1 // one extra ends the context of the last
				}
				b.scan(work, scanner, wanted)
			}
		})
	}
	gather(inOrder, found)
	addSkipped(&found.Skipped, passed)
	return found.close(work.Err()), ctx.Err()
}

func batches(files iter.Seq[entry]) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		fresh := func() *batch { return &batch{files: make([]entry, 0, batchSize), done: make(chan struct{})} }
		b := fresh()
		for file := range files {
			if b.files = append(b.files, file); len(b.files) == batchSize {
				if !yield(b) {
					return
				}
				b = fresh()
			}
		}
		yield(b)
	}
}

// scan counts the batch's matches, and keeps the lines of as many as are wanted.
func (b *batch) scan(ctx context.Context, s *scanner, wanted int) {
	defer close(b.done)
	b.found = make([]ports.FoundFile, 0, len(b.files))
	for _, file := range b.files {
		if ctx.Err() != nil {
			return
		}
		found := excerpt{context: s.context}
		if !file.aside {
			found.wanted = wanted
		}
		switch err := s.scan(ctx, file.path, &found); {
		case errors.Is(err, errBinary):
			b.skipped.Binary++
		case err != nil && ctx.Err() == nil:
			b.skipped.Unreadable++
		}
		if !file.aside {
			wanted = found.wanted
		}
		b.found = append(b.found, ports.FoundFile{Path: file.path, Matches: found.matches, Lines: found.lines})
	}
}

func gather(batches <-chan *batch, found *tally) {
	for b := range batches {
		<-b.done
		addSkipped(&found.Skipped, b.skipped)
		found.Searched += len(b.found)
		for i, file := range b.found {
			if file.Matches > 0 {
				found.add(file, b.files[i].aside)
			}
		}
	}
}
