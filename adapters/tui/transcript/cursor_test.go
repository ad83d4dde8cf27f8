package transcript_test

import (
	"testing"

	"icode/adapters/tui/transcript"
	"icode/ports"
)

func folded(t *testing.T, width int, items ...ports.Item) *fixture {
	f := open(t, width, 24)
	f.do(func() {
		f.view.SetDisplay(transcript.Display{Folded: true})
		f.view.Load(ports.Snapshot{Items: items})
	})
	return f
}

func edited(name string, added, removed int) ports.Item {
	return result("edit", name, ports.Output{View: ports.View{Diff: &ports.DiffView{Path: "/p/" + name, Added: added, Removed: removed}}})
}

func TestAFoldedGroupTellsWhatChangedAndWhatDidNot(t *testing.T) {
	refused := edited("secret.go", 9, 9)
	refused.Result.Status = ports.CallDenied
	f := folded(t, 90, edited("invoice.go", 1, 1), edited("invoice.go", 2, 0), edited("invoice_test.go", 7, 0), refused,
		result("shell", "make", ports.Output{Problem: "exit 2"}), reply("Done."))
	f.Want("5 tool calls  1 failed  1 refused  invoice.go +3 -1  invoice_test.go +7  edit, shell")
	f.Resize(60, 15)
	f.Want("1 refused  2 files +10 -1")
}

func TestOneGroupAndOneCardOpenByKeyboard(t *testing.T) {
	read := func(name string) ports.Item { return result("read", name, ports.Output{Text: "inside " + name}) }
	f := folded(t, 80, read("a"), read("b"), reply("Between."), read("c"), read("d"), reply("Done."))
	f.do(func() { f.view.Browse() })
	f.Press("up", "enter", "down", "down", "space")
	f.Want("read a", "inside b")
	f.WantNot("inside a", "read c")
	f.Press("up", "up", "enter", "esc")
	f.WantNot("read a", "Esc back")
}

func TestThereIsNoCursorWithoutAnythingToOpen(t *testing.T) {
	if open(t, 80, 24, user("Hi"), reply("Hello.")).view.Browse() {
		t.Error("a cursor is showing")
	}
}

func TestShorteningAgainFoldsTheGroupsAgain(t *testing.T) {
	f := folded(t, 80, work()...)
	before := f.Text()
	f.do(f.view.ToggleDetail)
	f.Want("range xs")
	if f.do(f.view.ToggleDetail); f.Text() != before {
		t.Errorf("the screen has become:\n%s", f.Text())
	}
}

func TestTheUsersAnswersStayInView(t *testing.T) {
	asked := result("ask", "Which?", ports.Output{Text: "Q: Which?\nA: SQLite\n"})
	asked.Result.Kind = ports.KindAskUser
	folded(t, 80, asked, reply("Noted.")).Want("A: SQLite")
}
