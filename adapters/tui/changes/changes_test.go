package changes

import (
	"context"
	"fmt"
	"testing"

	"icode/adapters/tui/uitest"
	"icode/adapters/tui/widget"
	"icode/ports"
)

type shop struct{ ports.ChangeReader }

func (shop) Diff(_ context.Context, _ string, turn int) ([]ports.ChangedFile, error) {
	files := []ports.ChangedFile{
		{Name: "cart/total.go", Operation: ports.OpModify, DiffView: ports.DiffView{
			Path: "/shop/cart/total.go", Added: 1, Removed: 1,
			Unified: "@@ -3,3 +3,3 @@\n func Total(cents float64) int {\n-\treturn int(cents)\n+\treturn int(math.Round(cents))\n }\n",
		}},
		{Name: "logo.png", Operation: ports.OpCreate, Note: "binary"},
	}
	if turn > 0 {
		return files[turn-2 : turn-1], nil
	}
	return files, nil
}

func (shop) Preview(_ context.Context, _ string, command ports.Rollback) (report ports.RollbackReport, err error) {
	if command.Files && command.Keep == 0 {
		return report, ports.Errorf(ports.CodeInvalidInput, "The snapshots go back only to the end of turn 1.")
	}
	if report.Turns = 3 - command.Keep; command.Files {
		report.Files = []ports.RestoredFile{
			{Name: "cart/total.go", Outcome: ports.FileMerged}, {Name: "logo.png", Outcome: ports.FileLeft, Reason: "it has been changed since"},
		}
	}
	return report, nil
}

func stage(t *testing.T, width, height int) (*uitest.Screen, Deps) {
	s := uitest.New(t, width, height)
	s.Show(widget.NewForm())
	return s, Deps{Changes: shop{}, Log: ports.ChangeLog{Floor: 1, CanUndo: true, Turns: []ports.TurnChanges{
		{Turn: 1, Prompt: "Why is the total off?"},
		{Turn: 2, Prompt: "Fix the rounding\x1b[2J", Files: []string{"cart/total.go"}},
		{Turn: 3, Prompt: "Add a logo", Files: []string{"logo.png"}},
	}}}
}

func TestScreens(t *testing.T) {
	for _, size := range [][2]int{{60, 15}, {80, 24}, {140, 24}} {
		s, deps := stage(t, size[0], size[1])
		Pick(s.Env, deps, nil)
		s.Press("down")
		s.Golden(fmt.Sprint("picker", size[0]))
		s.Press("d")
		s.Want("Changes of turn 2")
		s.Press("left")
		s.Golden(fmt.Sprint("diff", size[0]))
		s.Press("down")
		s.Want("binary")
	}
}

func TestThePickerPreviewsWhatIsChosen(t *testing.T) {
	s, deps := stage(t, 80, 24)
	var chosen []ports.Rollback
	pick := func() { Pick(s.Env, deps, func(command ports.Rollback) { chosen = append(chosen, command) }) }
	pick()
	s.Press("down", "down")
	s.Want("go back only to")
	s.Click("Restore files")
	s.Want("3 turns are dropped. No file changes.")
	s.Press("enter")
	pick()
	s.Press("c", "enter")
	pick()
	s.Press("u")
	if got, want := fmt.Sprint(chosen), "[{0 0 true false [] [] [] false} {2 0 false true [] [] [] false} {0 0 false false [] [] [] true}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

type workshop struct{ ports.ChangeReader }

func (workshop) Preview(context.Context, string, ports.Rollback) (ports.RollbackReport, error) {
	return ports.RollbackReport{Files: []ports.RestoredFile{
		{Name: "edited.go", Path: "/edited.go", Outcome: ports.FileRestored},
		{Name: "notes.txt", Path: "/notes.txt", Outcome: ports.FileRemoved, Inferred: true},
		{Name: "go.sum", Path: "/go.sum", Outcome: ports.FileRestored, Inferred: true},
		{Name: "shared.go", Path: "/shared.go", Outcome: ports.FileLeft, Inferred: true, Unsure: true, Reason: "another session ran"},
	}}, nil
}

func TestInferredChangesCanBeUntickedAndUnsureOnesTicked(t *testing.T) {
	s, _ := stage(t, 80, 24)
	var chosen ports.Rollback
	Confirm(s.Env, Deps{Changes: workshop{}}, ports.Rollback{Drop: 1, Files: true}, func(command ports.Rollback) { chosen = command })
	s.Want("[✓] remove   notes.txt")
	s.Want("[ ] unsure   shared.go  another session ran")
	s.Press("space")
	s.Click("shared.go")
	s.Press("enter")
	if got, want := fmt.Sprint(chosen.Drop, chosen.Except, chosen.Also), "1 [/notes.txt] [/shared.go]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
