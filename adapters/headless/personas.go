package headless

import (
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

// PrintPersonas lists the usable cards, then those that are not.
func PrintPersonas(p Printer, cards []ports.Persona, skipped []ports.SkippedFile) {
	if p.JSON {
		writeJSON(p.Out, struct {
			Personas []ports.Persona     `json:"personas"`
			Skipped  []ports.SkippedFile `json:"skipped"`
		}{append([]ports.Persona{}, cards...), append([]ports.SkippedFile{}, skipped...)})
		return
	}
	rows := [][]string{{"ID", "Name", "Title", "Agent", "Model"}}
	for _, card := range cards {
		rows = append(rows, []string{
			card.ID, clip.Line(card.Name, 40), clip.Line(card.Title, 60), card.Profile, card.Model,
		})
	}
	if len(cards) > 0 {
		p.table(rows)
	} else {
		writeLine(p.Out, `No personas. Make one with: icode personas add scribe "You keep release notes short."`)
	}
	p.skipped(skipped)
}

func (p Printer) skipped(files []ports.SkippedFile) {
	if len(files) > 0 {
		writeLine(p.Out, "\nSkipped:")
	}
	for _, file := range files {
		writeLine(p.Out, "  "+termtext.SafeLine(file.Path+": "+file.Reason))
	}
}

// PrintPersona shows one card.
func PrintPersona(p Printer, card ports.Persona) {
	if p.JSON {
		writeJSON(p.Out, card)
		return
	}
	memory := []string{"its own"}
	for _, scope := range card.Shared {
		memory = append(memory, string(scope))
	}
	p.fields([][]string{
		{"ID", card.ID}, {"File", card.Path}, {"Name", card.Name}, {"Title", card.Title}, {"Job", card.Job},
		{"Notes", card.Notes}, {"Tags", strings.Join(card.Tags, ", ")},
		{"Agent", card.Profile}, {"Model", card.Model}, {"Effort", card.Effort},
		{"Skills", strings.Join(card.Skills, ", ")}, {"Memory", strings.Join(memory, ", ")},
		{"Greetings", strings.Join(card.Greetings, " | ")}, {"Room greeting", card.RoomGreeting},
		{"Delivery", string(card.Delivery)}, {"Home workspace", card.HomeWorkspace},
	})
	writeLine(p.Out, "\n"+card.Identity)
}

// fields writes the pairs of a label and a value, less those with no value.
func (p Printer) fields(pairs [][]string) {
	p.table(slices.DeleteFunc(pairs, func(pair []string) bool { return pair[1] == "" }))
}

// PrintPersonaDeleted confirms a deletion.
func PrintPersonaDeleted(p Printer, id string) {
	if p.JSON {
		writeJSON(p.Out, map[string]string{"deleted": id})
	} else {
		writeLine(p.Out, "Deleted "+id+" and its memory.")
	}
}
