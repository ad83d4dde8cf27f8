package search

import (
	"sync/atomic"
	"time"

	"icode/ports"
)

// maxNamed is how many of the hidden files that match are named.
const maxNamed = 10

// tally takes a search's files in order, keeps the page that its query asks for and counts them all.
type tally struct {
	ports.Found
	query ports.GrepQuery
	stop  func()      // ends the search
	full  atomic.Bool // no more lines are needed
	timer *time.Timer
}

func (t *tally) add(file ports.FoundFile, aside bool) {
	if aside {
		if t.HiddenTotal++; len(t.Hidden) < maxNamed {
			t.Hidden = append(t.Hidden, file.Path)
		}
		return
	}
	t.TotalFiles++
	t.TotalMatches += file.Matches
	seen, end := t.TotalFiles, t.query.Offset+t.query.Limit
	shown := t.query.Offset < seen && seen <= end
	if t.wantsLines() {
		before := t.TotalMatches - file.Matches
		file.Lines = matchesBetween(file.Lines, t.query.Offset-before, end-before, t.query.ContextLines)
		seen, shown = t.TotalMatches, len(file.Lines) > 0
	}
	if shown {
		t.Files = append(t.Files, file)
	}
	if seen > end && !t.More {
		t.More = true
		t.full.Store(true)
		t.timer = time.AfterFunc(t.query.CountFor, t.stop)
	}
}

func (t *tally) wantsLines() bool { return t.query.Pattern != "" && !t.query.FilesOnly }

// close takes the error of the context that stop ends.
func (t *tally) close(stopped error) ports.Found {
	if t.timer != nil {
		t.timer.Stop()
	}
	t.Partial = stopped != nil
	return t.Found
}

// matchesBetween keeps a file's matches from one index up to another, with their context.
func matchesBetween(lines []ports.FoundLine, from, to, context int) []ports.FoundLine {
	start, end, index, reach := 0, 0, 0, 0
	for i, line := range lines {
		if line.Match {
			switch {
			case index >= to:
				return lines[start:max(start, end)]
			case index < from:
				start = i + 1
			case reach == 0:
				for lines[start].Number < line.Number-context {
					start++
				}
				fallthrough
			default:
				reach = line.Number + context
			}
			index++
		}
		if line.Number <= reach {
			end = i + 1
		}
	}
	return lines[start:max(start, end)]
}
