//go:build unix

package e2e

import (
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const Poem = "one\ntwo\nthree\nfour\nfive\n"

// TwoTurns scripts an edit by a file tool, and then changes by a command.
func TwoTurns(w *harness.World) *fake.Server {
	w.Write("poem.txt", Poem)
	w.Write("old.txt", "old\n")
	model := w.Model(fake.Chat,
		ReadFile("poem.txt"), EditFile("poem.txt", "one", "ONE"), fake.Say("Edited."),
		Bash("mv old.txt new.txt; echo six >> poem.txt"), fake.Say("Moved."))
	model.Otherwise(fake.Say("Noted."))
	return model
}

func RunTwoTurns(w *harness.World) (id string) {
	id = StoreSession(w, "Edit it")
	w.Run(Task("Move it", "-s", id)...).OK()
	return id
}
