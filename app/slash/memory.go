package slash

import (
	"context"
	"fmt"
	"strings"

	"icode/app/memory"
	rules "icode/domain/memory"
	"icode/ports"
)

// Memory is what /memory works with.
type Memory struct {
	// View gives the scopes of a session in a directory, with the persona of an id or none.
	View func(dir, persona string) (memory.View, error)
	// Delegated says that another agent drives this process, so that no command comes from the user.
	Delegated bool
}

func memoryCommand() command {
	return command{
		run: remember,
		SlashCommand: ports.SlashCommand{
			Name:  "memory",
			Cedes: []string{"memory"},
			Usage: "[action]",
			Hint:  "add TEXT, undo, or show, keep, discard, forget, pin or unpin and an id",
			Help:  "Show what is remembered, and keep or discard proposals",
			More:  "/memory add TEXT saves a note, and /memory undo takes the last change back.",
		},
	}
}

func remember(ctx context.Context, c call) (ports.SlashResult, error) {
	view, err := c.Memory.View(c.before.Info.Dir, c.before.Info.Persona.ID)
	if err != nil {
		return ports.SlashResult{}, err
	}
	action := append(strings.Fields(c.Argument), "list")[0]
	rest := strings.TrimSpace(strings.TrimPrefix(c.Argument, action))
	switch action {
	case "list", "review":
		listing := view.List(ports.MemoryPending, ports.MemoryActive)
		return ports.SlashResult{Text: memoryList(listing), View: ports.SlashView{Memory: &listing}}, nil
	case "show":
		entry, err := view.Find(rest)
		return ports.SlashResult{Text: memoryLine(entry) + quoted(entry)}, err
	}
	change, known := memoryChange(action, rest)
	switch {
	case !known:
		return fail(ports.CodeInvalidInput,
			"Write /memory alone, with add and a text, with undo, "+
				"or with show, keep, discard, forget, pin or unpin and an id.")
	case c.OneShot || c.Memory.Delegated:
		return fail(ports.CodeInvalidInput,
			"/memory %s works only in the chat or an editor. Use `icode memory`.", action)
	}
	var result ports.MemoryResult
	if change.Action == ports.MemoryUndo {
		result, err = view.Undo(ctx, rest)
	} else {
		result, err = view.Order(ctx, change)
	}
	return ports.SlashResult{Text: memory.Report(result), View: ports.SlashView{Remembered: &result}}, err
}

// memoryChange reads an action and what follows it. An id may end in "@" and the revision that the user saw.
func memoryChange(action, rest string) (change rules.Change, known bool) {
	change.Action = ports.MemoryAction(action)
	change.Target.ID, change.Target.Revision, _ = strings.Cut(rest, "@")
	switch action {
	case "add":
		return rules.Change{Action: ports.MemoryCreate, Body: rest}, rest != ""
	case "pin", "unpin":
		change.Action, change.Pinned = ports.MemoryUpdate, new(action == "pin")
		return change, rest != ""
	case "keep", "discard", "forget":
		return change, rest != ""
	}
	return change, change.Action == ports.MemoryUndo
}

// memoryList shows a proposal whole, so that nobody keeps what they have not read.
func memoryList(listing ports.MemoryListing) string {
	var text strings.Builder
	for _, e := range listing.Entries {
		text.WriteString(memoryLine(e))
		if e.Status == ports.MemoryPending {
			text.WriteString(quoted(e))
		}
	}
	switch {
	case len(listing.Entries) == 0:
		text.WriteString("Nothing is remembered yet. `/memory add TEXT` saves a note.")
	case listing.Entries[0].Status == ports.MemoryPending:
		text.WriteString("\n`/memory keep ID` keeps a proposal, and `/memory discard ID` drops it.")
	}
	return strings.TrimSpace(text.String()) + skippedFiles(listing.Skipped)
}

func memoryLine(e ports.MemoryEntry) string {
	return fmt.Sprintf("- `%s` (%s, %s): %s\n", e.ID, e.Scope, rules.Standing(e), e.Title)
}

// quoted is a code block in a list, in which no markup can hide a part of the text.
func quoted(e ports.MemoryEntry) string {
	text := strings.Join(append([]string{e.Body}, rules.Remarks(e)...), "\n")

	return "\n      " + strings.ReplaceAll(text, "\n", "\n      ") + "\n\n"
}
