package headless

import (
	"cmp"
	"fmt"
	"strings"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

// PrintHits lists the sessions that a search found.
func PrintHits(p Printer, hits []ports.SessionHit) {
	if p.JSON {
		writeJSON(p.Out, hits)
		return
	}
	if len(hits) == 0 {
		writeLine(p.Out, "No session matches.")
	}
	for _, hit := range hits {
		writeLine(p.Out, termtext.SafeLine(strings.Join([]string{ports.ShortID(hit.ID), localMinute(hit.Updated), listedTitle(hit.Title), hit.Dir}, "  ")))
		if hit.Excerpt != "" {
			writeLine(p.Out, fmt.Sprintf("  turn %d: %s", hit.Turn, hit.Excerpt))
		}
	}
}

func listedTitle(title string) string { return cmp.Or(clip.Line(title, listedTitleChars), "-") }

// PrintForked names a new copy of a session.
func PrintForked(p Printer, record ports.SessionRecord) {
	if p.JSON {
		writeJSON(p.Out, record)
		return
	}
	writeLine(p.Out, fmt.Sprintf("Forked as %[1]s. Continue it with: icode -s %[1]s", ports.ShortID(record.ID)))
}

// PrintExported names the file that a session was written to.
func PrintExported(p Printer, path string) {
	if p.JSON {
		writeJSON(p.Out, map[string]string{"path": path})
		return
	}
	writeLine(p.Out, "Exported to "+path)
}

// Tally prints the outcomes of a prune, a migration or an import as they come, and counts them.
type Tally struct {
	Printer
	// Of names what is counted, if that is not sessions.
	Of     string
	fates  []ports.Fate
	counts map[ports.Fate]int
}

func (t *Tally) count(fate ports.Fate) {
	if t.counts == nil {
		t.counts = map[ports.Fate]int{}
	}
	t.counts[fate]++
	if t.counts[fate] == 1 {
		t.fates = append(t.fates, fate)
	}
}

// Add prints one outcome.
func (t *Tally) Add(o ports.SessionOutcome) {
	t.count(o.Fate)
	if t.JSON {
		writeJSON(t.Out, o)
		return
	}
	writeLine(t.Out, termtext.SafeLine(fmt.Sprintf("%s  %-15s  %s", ports.ShortID(o.ID), fateWords(o.Fate), listedTitle(o.Title))))
	if o.Note != "" {
		writeLine(t.Out, "  "+o.Note)
	}
}

// Sum prints the counts, and fails if any session did.
func (t *Tally) Sum() error {
	var counts []string
	things := cmp.Or(t.Of, "sessions")
	for _, fate := range t.fates {
		counts = append(counts, fmt.Sprintf("%d %s", t.counts[fate], fateWords(fate)))
	}
	if !t.JSON {
		writeLine(t.Out, cmp.Or(strings.Join(counts, ", "), "No "+things)+".")
	}
	if failed := t.counts[ports.FateFailed]; failed > 0 {
		return ports.Errorf(ports.CodeStorage,
			"%d of the %s failed. Mend the cause and run the command again.", failed, things)
	}
	return nil
}

// Advise prints a next step, for people only.
func (p Printer) Advise(text string) {
	if !p.JSON {
		writeLine(p.Err, text)
	}
}

func fateWords(fate ports.Fate) string { return strings.ReplaceAll(string(fate), "_", " ") }
