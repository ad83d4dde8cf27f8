package headless

import (
	"fmt"

	"icode/domain/termtext"
	"icode/ports"
)

// PrintImportPlan shows what an import would do, and what it leaves.
func PrintImportPlan(p Printer, plan ports.ImportPlan) {
	section := func(heading string, lines []string) {
		writeLine(p.Out, "\n"+termtext.SafeLine(heading))
		for _, line := range lines {
			writeLine(p.Out, "   "+termtext.SafeLine(line))
		}
	}
	summary := "From " + plan.Agent + ":"
	if len(plan.Steps) == 0 {
		summary = plan.Agent + " has nothing new to import."
	}
	if plan.Present > 0 {
		summary += fmt.Sprintf(" (Already in icode: %d.)", plan.Present)
	}
	writeLine(p.Out, summary)
	for i, step := range plan.Steps {
		section(fmt.Sprintf("%d. The %s, %s", i+1, step.What, step.Where), step.Lines)
	}
	if len(plan.Left) > 0 {
		section("Not imported", plan.Left)
	}
}
