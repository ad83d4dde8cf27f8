package acp

import (
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// BenchmarkACPPromptAfterCompaction times a tiny prompt in a long session: just after
// its compaction, and after it was opened again. The two should cost the same.
func BenchmarkACPPromptAfterCompaction(b *testing.B) {
	for _, name := range []string{"compacted", "reopened"} {
		b.Run(name, func(b *testing.B) {
			w := harness.New(b)
			model, long := w.Serve(), strings.Repeat("word ", 6000)
			w.Profile("wide", model.URL, fake.Chat, "max_context_tokens: 2000000")
			w.Activate("wide")
			e := w.ACP(nil)
			session := e.NewSession()
			model.Otherwise(fake.Say("Noted."))
			for range 60 {
				e.Prompt(session, long+long)
			}
			e.Prompt(session, "/compact")
			if name == "reopened" {
				e.Call("session/close", of(session))
				e.Call("session/resume", in(w.Dir, session))
			}
			for b.Loop() {
				e.Prompt(session, "Hi")
			}
		})
	}
}
