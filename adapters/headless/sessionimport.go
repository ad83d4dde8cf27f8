package headless

import (
	"cmp"
	"fmt"

	"icode/domain/foreign"
	"icode/domain/termtext"
	"icode/ports"
)

// AddImported prints the outcome for one source. For people, those already present are only counted.
func (t *Tally) AddImported(o foreign.Outcome) {
	t.count(o.Fate)
	if t.JSON {
		writeJSON(t.Out, o)
		return
	}
	if o.Fate == ports.FatePresent {
		return
	}
	name := o.Path
	if o.ID != "" {
		name = listedTitle(o.Title)
	}
	writeLine(t.Out, termtext.SafeLine(fmt.Sprintf("%-12s  %-8s  %s", cmp.Or(ports.ShortID(o.ID), "-"), o.Fate, name)))
	if o.Note != "" && o.ID != "" {
		writeLine(t.Out, "  "+termtext.SafeLine(o.Path))
	}
	if o.Note != "" {
		writeLine(t.Out, "  "+termtext.SafeLine(o.Note))
	}
}
