package transcript_test

import (
	"testing"

	"icode/adapters/tui/transcript"
	"icode/ports"
)

func TestAFoldedGroupShowsItsDiffsUnlessTheyAreOff(t *testing.T) {
	f := open(t, 80, 30)
	f.do(func() {
		f.view.SetDisplay(transcript.Display{Folded: true, Diffs: true})
		f.view.Load(ports.Snapshot{Items: work()})
	})
	f.Want("4 tool calls", "for i := range xs {", "n += xs[i]")
	f.WantNot("case 9 failed")
	f.do(func() { f.view.SetDisplay(transcript.Display{Folded: true}) })
	f.Want("sum.go +1 -1")
	f.WantNot("n += xs[i]")
}

func TestAFailedEditStaysInViewAndNamesItsFileOnce(t *testing.T) {
	failed := result("edit_file", "a.go", ports.Output{Problem: "a.go: old_string was not found"})
	failed.Result.Kind = ports.KindWrite
	f := open(t, 80, 24)
	f.do(func() {
		f.view.SetDisplay(transcript.Display{Folded: true, Diffs: true})
		f.view.Load(ports.Snapshot{Items: []ports.Item{result("read", "b.go", ports.Output{}), failed}})
	})
	f.Want("✗ edit_file a.go  old_string was not found")
}

func TestThePartsOfAPatchAreNamedSoThatNamesakesDiffer(t *testing.T) {
	files := []ports.DiffView{{Path: "/p/api/index.ts", Created: true}, {Path: "/p/web/index.ts", Deleted: true}}
	f := open(t, 80, 24, result("edit", "two", ports.Output{View: ports.View{Patch: &ports.PatchView{Files: files}}}))
	f.Want("  api/index.ts", "  web/index.ts")
}

func TestTabsInWhatWasReadCountFromTheStartOfTheCode(t *testing.T) {
	read := ports.Output{Text: "9|if a {\n10|\tb()\n11|\t\tc()", View: ports.View{Locations: &ports.LocationsView{}}}
	f := open(t, 80, 24, result("read", "a.go", read))
	f.do(f.view.ToggleDetail)
	f.Want("│  9|if a {", "│ 10|    b()", "│ 11|        c()")
}
