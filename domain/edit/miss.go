package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// These bound the search for the nearest match, and what is shown of it.
const (
	nearLines    = 40
	nearColumns  = 300
	nearRepeats  = 3   // lines of old_string that one trigram may vote for
	nearLikeness = 0.4 // the share of trigrams below which nothing is near
)

// notFound explains why from is not in view.
func notFound(view, from, to string) error {
	if pastedNumbers(view, from) {
		return numbersError("old_string")
	}
	message := "old_string was not found"
	if lines := linesWith(view, to); len(lines) == 1 && strings.TrimSpace(to) != "" && !strings.Contains(from, to) {
		message += fmt.Sprintf(", but new_string is at line %d, so the edit may be made already", lines[0])
	}
	return nearMiss(message, view, from)
}

// nearMiss adds to a message the part of view that is most like from.
func nearMiss(message, view, from string) error {
	wanted := strings.SplitN(strings.Trim(from, "\n"), "\n", nearLines+1)
	wanted = wanted[:min(len(wanted), nearLines)]
	first := nearest(view, wanted)
	if first == 0 {
		return errors.New(message + ". Nothing in the file is like it; read the file again")
	}
	_, lines := linesAt(view, first, len(wanted))
	for i := range lines {
		if lines[i] == wanted[i] {
			continue
		}
		if characters := spellDifference(lines[i], wanted[i]); len(lines) > 1 || characters != "" {
			message += fmt.Sprintf(". It first differs at line %d%s", first+i, characters)
		}
		break
	}
	return fmt.Errorf("%s. The nearest text is:\n%s", message, numbered(lines, first))
}

// nearest returns the line at which view is most like wanted, or 0. In one pass,
// each trigram that a line shares with a wanted line votes for the start that
// would put the two side by side.
func nearest(view string, wanted []string) int {
	index, total := indexTrigrams(wanted)
	var votes [nearLines]float64 // a ring of the starts that can still gain
	best, most, number := 0, nearLikeness*float64(total), 0
	for line := range strings.Lines(view) {
		number++
		votes[number%nearLines] = 0
		line = gist(line)
		for at := range len(line) - 2 {
			entry := index[line[at:at+3]]
			if entry == nil || entry.votedOn == number {
				continue
			}
			entry.votedOn = number
			for _, offset := range entry.lines {
				start := max(number-offset, 1)
				// A line of another length counts for less, or long lines would win by chance.
				a, b := float64(len(line)), float64(len(wanted[offset]))
				if votes[start%nearLines] += 0.75 + 0.25*min(a/b, b/a); votes[start%nearLines] > most {
					best, most = start, votes[start%nearLines]
				}
			}
		}
	}
	return best
}

type trigram struct {
	lines   []int
	votedOn int
}

func indexTrigrams(lines []string) (index map[string]*trigram, total int) {
	index = map[string]*trigram{}
	for i, line := range lines {
		line = gist(line)
		for at := range len(line) - 2 {
			entry := index[line[at:at+3]]
			if entry == nil {
				entry = &trigram{}
				index[line[at:at+3]] = entry
			}
			if len(entry.lines) < nearRepeats && !slices.Contains(entry.lines, i) {
				entry.lines = append(entry.lines, i)
				total++
			}
		}
	}
	return index, total
}

// gist is the part of a line that is compared.
func gist(line string) string {
	line = strings.TrimSpace(line)
	return strings.ToLower(line[:min(len(line), nearColumns)])
}

// numbered shows lines as read_file does.
func numbered(lines []string, first int) string {
	shown := make([]string, min(len(lines), nearLines))
	for i := range shown {
		shown[i] = fmt.Sprintf("%d|%.*s", first+i, nearColumns, lines[i])
		if !strings.HasSuffix(shown[i], lines[i]) {
			shown[i] += "…"
		}
	}
	return strings.Join(shown, "\n")
}

// pastedNumbers reports whether every line of text starts like "12|", in a file
// where no line does.
func pastedNumbers(view, text string) bool {
	for line := range strings.Lines(text) {
		if !hasNumber(line) {
			return false
		}
	}
	for line := range strings.Lines(view) {
		if hasNumber(line) {
			return false
		}
	}
	return text != ""
}

func hasNumber(line string) bool {
	number, _, found := strings.Cut(line, "|")
	if !found {
		return false
	}
	_, err := strconv.ParseUint(strings.TrimLeft(number, " "), 10, 32)
	return err == nil
}

func numbersError(parameter string) error {
	return fmt.Errorf(`%s has line numbers such as "12|" from read_file, which are not in the file; send it without them`, parameter)
}
