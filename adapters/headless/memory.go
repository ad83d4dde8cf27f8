package headless

import (
	"fmt"
	"strings"
	"time"

	"icode/domain/clip"
	"icode/domain/memory"
	"icode/ports"
)

// PrintMemory lists entries, a line to each.
func PrintMemory(p Printer, listing ports.MemoryListing) {
	if p.JSON {
		writeJSON(p.Out, listing)
		return
	}
	rows := [][]string{{"ID", "Scope", "State", "Title"}}
	for _, e := range listing.Entries {
		rows = append(rows, []string{e.ID, memoryScope(e), memory.Standing(e), clip.Line(e.Title, 80)})
	}
	if len(listing.Entries) > 0 {
		p.table(rows)
	} else {
		writeLine(p.Out, `No entries. Save one with: icode memory add "Run the tests with just check."`)
	}
	p.skipped(listing.Skipped)
}

func memoryScope(e ports.MemoryEntry) string {
	return strings.TrimSpace(string(e.Scope) + " " + e.Persona)
}

// PrintMemoryEntry shows one entry whole.
func PrintMemoryEntry(p Printer, e ports.MemoryEntry) {
	if p.JSON {
		writeJSON(p.Out, e)
		return
	}
	when := func(moment time.Time) string {
		if moment.IsZero() {
			return ""
		}
		return moment.Local().Format(time.DateTime)
	}
	p.fields([][]string{
		{"ID", e.ID}, {"Title", e.Title}, {"Scope", memoryScope(e)}, {"State", memory.Standing(e)}, {"Type", e.Type},
		{"Written by", strings.TrimSpace(e.Source.Writer + " " + ports.ShortID(e.Source.Session))},
		{"Updated", when(e.Updated)}, {"Reason", e.Reason},
		{"Basis", strings.TrimSpace(strings.Join(append([]string{e.Basis.Kind, e.Basis.Note}, e.Basis.Refs...), " "))},
		{"Check", e.Validity.Check}, {"Until", when(e.Validity.Until)},
		{"Replaced by", e.SupersededBy}, {"Covered by", e.CoveredBy.ID}, {"File", e.Path},
	})
	writeLine(p.Out, "\n  "+strings.ReplaceAll(e.Body, "\n", "\n  "))
}

// PrintMemoryProposals shows each proposal whole, with the entry that it would change.
func PrintMemoryProposals(p Printer, all ports.MemoryListing) {
	proposals := memory.WithStatus(all.Entries, ports.MemoryPending)
	if p.JSON {
		writeJSON(p.Out, ports.MemoryListing{Entries: proposals, Skipped: all.Skipped})
		return
	}
	for _, proposal := range proposals {
		PrintMemoryEntry(p, proposal)
		if old, found := memory.Shelf(all.Entries).Find(proposal.Supersedes); found {
			writeLine(p.Out, "\nIn force now: "+old.Title+"\n\n  "+strings.ReplaceAll(old.Body, "\n", "\n  "))
		}
		writeLine(p.Out, "")
	}
	if len(proposals) == 0 {
		writeLine(p.Out, "No proposals wait.")
	} else {
		writeLine(p.Out, "Decide with: icode memory review --keep ID --discard ID")
	}
	p.skipped(all.Skipped)
}

// PrintMemoryChanged reports a change: its result as JSON, or else a line.
func PrintMemoryChanged(p Printer, result ports.MemoryResult, line string) {
	if p.JSON {
		writeJSON(p.Out, result)
	} else {
		writeLine(p.Out, line)
	}
}

// PrintMemoryImported reports an import.
func PrintMemoryImported(p Printer, report ports.MemoryImported) {
	if p.JSON {
		writeJSON(p.Out, report)
		return
	}
	writeLine(p.Out, fmt.Sprintf("Added: %d. Here already: %d.", report.Added, report.Present))
	p.skipped(report.Skipped)
}
