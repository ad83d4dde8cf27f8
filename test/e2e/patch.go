package e2e

import (
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const EveryChange = "*** Update File: a.txt\n-one\n+two\n*** Add File: new.txt\n+fresh\n" +
	"*** Update File: from.txt\n*** Move to: to.txt\n*** Delete File: old.txt"

func Envelope(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch" }

func ApplyPatch(body string) fake.Step {
	return fake.Call("apply_patch", fake.Args{"input": Envelope(body)})
}

func WritePatchable(w *harness.World) {
	w.Write("a.txt", "one\n")
	w.Write("from.txt", "moving\n")
	w.Write("old.txt", "stale\n")
}
