package slash

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"icode/ports"
)

func personaCommand() command {
	return command{
		run: persona,
		SlashCommand: ports.SlashCommand{
			Name:  "persona",
			Cedes: []string{"persona"},
			Usage: "[id]",
			Hint:  "list, a persona's id, or off",
			Help:  "List the personas, or start a session with one",
			More:  "/persona scribe starts a new session with that persona, and /persona off one with none.",
		},
	}
}

func persona(ctx context.Context, c call) (ports.SlashResult, error) {
	personas := c.Profiles(c.before.Info.Dir).Personas()
	id := strings.TrimSpace(strings.TrimPrefix(c.Argument, "switch "))
	switch {
	case c.Argument == "" || c.Argument == "list":
		return ports.SlashResult{Text: personaList(personas, c.before.Info.Persona.ID)}, nil
	case c.OneShot:
		return fail(ports.CodeInvalidInput, "A persona is chosen as a session starts. Use --persona.")
	case c.before.Running:
		return ports.SlashResult{}, errRunning()
	case c.Argument == "off":
		id = ports.NoPersona
	default:
		card, err := personas.Load(id)
		if err != nil {
			return ports.SlashResult{}, err
		}
		id = card.ID
	}
	if c.InPerson {
		return ports.SlashResult{View: ports.SlashView{StartWith: id}}, nil
	}
	// An editor opens its sessions itself, so this one changes, if it has not begun.
	_, err := c.session.Do(ctx, ports.Reconfigure{Persona: id})
	info := c.session.State().Info
	text := fmt.Sprintf("Persona: %s\n\n%s", cmp.Or(info.Persona.Name, "none"), info.Persona.Greeting)
	return ports.SlashResult{Text: strings.TrimSpace(text), View: ports.SlashView{Switched: &info}}, err
}

func personaList(personas ports.Personas, current string) string {
	cards, skipped := personas.List()
	var lines []string
	for _, card := range cards {
		line := strings.TrimSuffix(fmt.Sprintf("- `%s`: %s, %s", card.ID, card.Name, card.Title), ", ")
		if card.ID == current {
			lines = append(lines, line+" (this session)")
		} else if !card.Archived {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		lines = append(lines, "There are no personas. `icode personas add` makes one.")
	}
	return strings.Join(lines, "\n") + skippedFiles(skipped)
}

func skippedFiles(skipped []ports.SkippedFile) string {
	var text strings.Builder
	for _, file := range skipped {
		fmt.Fprintf(&text, "\n\nSkipped `%s`: %s", file.Path, file.Reason)
	}
	return text.String()
}
