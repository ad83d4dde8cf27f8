package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ApplyHunks makes all the changes of an update, or none. Loose is set if a hunk
// matched only with whitespace or the style of quotes and dashes ignored.
func ApplyHunks(text string, hunks []Hunk) (Result, error) {
	// Hunks speak of whole lines, so the last one borrows an ending if it has none.
	open := text != "" && !strings.HasSuffix(text, "\n")
	if open && strings.HasSuffix(text, "\r") {
		text += "\r\n"
	} else if open {
		text += usualEnding(text)
	}
	file := newLineIndex(viewOf(text))
	places, err := file.placeAll(hunks)
	if err != nil {
		return Result{}, err
	}
	result := Result{Count: len(hunks)}
	var changes []lineChange
	for i, place := range places {
		added, err := file.addedLines(hunks[i], place)
		if err != nil {
			return Result{}, hunkError(i, err)
		}
		changes = append(changes, changesOf(i, hunks[i], place.line, added)...)
		result.Loose = result.Loose || place.loose
	}
	if result.Text, err = file.splice(text, changes); err != nil {
		return Result{}, err
	}
	if kept, ended := strings.CutSuffix(result.Text, "\n"); open && ended {
		result.Text = strings.TrimSuffix(kept, "\r")
	}
	if len(result.Text) > MaxBytes {
		return Result{}, fmt.Errorf("the result would be over %d MiB", MaxBytes>>20)
	}
	return result, nil
}

func hunkError(index int, err error) error { return fmt.Errorf("hunk %d %w", index+1, err) }

// lineChange is a run of removed and added lines.
type lineChange struct {
	hunk     int
	from, to int // the lines that go, from 0
	added    []string
}

// changesOf leaves out a hunk's kept lines, which therefore keep their bytes.
func changesOf(index int, hunk Hunk, line int, added []string) (changes []lineChange) {
	running := false
	for _, written := range hunk.Lines {
		if written[0] == ' ' {
			line, running = line+1, false
			continue
		}
		if !running {
			changes, running = append(changes, lineChange{hunk: index, from: line, to: line}), true
		}
		if last := &changes[len(changes)-1]; written[0] == '+' {
			last.added, added = append(last.added, added[0]+"\n"), added[1:]
		} else {
			line++
			last.to = line
		}
	}
	return changes
}

// addedLines returns a hunk's new lines, indented as the file is where the hunk's own lines are not.
func (f *lineIndex) addedLines(hunk Hunk, at place) (added []string, err error) {
	after := hunk.After()
	if before, actual := hunk.Before(), f.lines(at.line, at.count); at.loose && indentedOtherwise(hunk, actual) {
		var nested bool
		// reindent wants a line to work on, and the hunk may leave none.
		if after, nested = reindent(before, actual, append(after, ""), f.view); !nested {
			return nil, fmt.Errorf("is indented otherwise than the file, which has:\n%s", numbered(actual, at.line+1))
		}
	}
	for _, line := range hunk.Lines {
		if line[0] == '+' {
			added = append(added, after[0])
		}
		if line[0] != '-' {
			after = after[1:]
		}
	}
	if pastedNumbers(f.view, strings.Join(added, "\n")) {
		return nil, errLineNumbers()
	}
	return added, nil
}

// indentedOtherwise forgives a kept line whose sign was left out, so that its first space was read as one.
func indentedOtherwise(hunk Hunk, actual []string) bool {
	expected := slices.DeleteFunc(slices.Clone(hunk.Lines), func(line string) bool { return line[0] == '+' })
	for i, line := range expected {
		indent, rest := splitIndent(line[1:])
		inFile, _ := splitIndent(actual[i])
		if rest != "" && indent != inFile && (line[0] != ' ' || " "+indent != inFile) {
			return true
		}
	}
	return false
}

func errLineNumbers() error {
	return errors.New(strings.TrimSpace(numbersError("").Error()))
}

func (f *lineIndex) splice(text string, changes []lineChange) (string, error) {
	slices.SortStableFunc(changes, func(a, b lineChange) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	splicer, previous := newSplicer(text), lineChange{}
	for _, change := range changes {
		if change.from < previous.to {
			overlap := fmt.Errorf("changes lines that hunk %d changes too; join the two", previous.hunk+1)
			return "", hunkError(change.hunk, overlap)
		}
		done, from, to := f.exact.starts[previous.to], f.exact.starts[change.from], f.exact.starts[change.to]
		if err := splicer.replace(from-done, to-from, strings.Join(change.added, "")); err != nil {
			return "", hunkError(change.hunk, fmt.Errorf("cannot be applied: %w", err))
		}
		previous = change
	}
	return splicer.finish(), nil
}
