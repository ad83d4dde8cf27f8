package acp

import (
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

func diffs(view ports.View) (content []sdk.ToolCallContent) {
	for _, diff := range view.Diffs() {
		content = append(content, fileDiff(diff)...)
	}
	return content
}

// fileDiff shows a change as whole texts where it has them. The store keeps only
// hunks, each of which then becomes a diff of its own.
func fileDiff(diff ports.DiffView) (content []sdk.ToolCallContent) {
	if diff.MovedFrom != "" {
		content = verbatim(diff.MovedFrom + " → " + diff.Path)
	}
	changes := hunks(diff.Unified)
	if diff.Whole != nil {
		changes = []ports.FileChange{*diff.Whole}
	}
	for _, change := range changes {
		if diff.Created {
			content = append(content, sdk.ToolDiffContent(diff.Path, change.After))
		} else {
			content = append(content, sdk.ToolDiffContent(diff.Path, change.After, change.Before))
		}
	}
	return content
}

func hunks(unified string) (changes []ports.FileChange) {
	for _, hunk := range strings.Split("\n"+unified, "\n@@")[1:] {
		_, body, _ := strings.Cut(strings.TrimSuffix(hunk, "\n")+"\n", "\n")
		changes = append(changes, ports.FileChange{Before: side(body, '-'), After: side(body, '+')})
	}
	return changes
}

// side is the text of a hunk's shared lines and those with one mark.
func side(hunk string, mark byte) string {
	var text []byte
	taken := false
	for line := range strings.Lines(hunk) {
		if line[0] == '\\' && taken { // the line before has no end
			text = text[:len(text)-1]
		}
		if taken = line[0] == ' ' || line[0] == mark; taken {
			text = append(text, line[1:]...)
		}
	}
	return string(text)
}

// firstChange is the number of the first line that differs, or 0.
func firstChange(unified string) (number int64) {
	header, body, _ := strings.Cut(unified, "\n")
	_, start, _ := strings.Cut(header, "+")
	if _, err := fmt.Sscanf(start, "%d", &number); err != nil {
		return 0
	}
	for line := range strings.Lines(body) {
		if line[0] != ' ' {
			break
		}
		number++
	}
	return number
}
