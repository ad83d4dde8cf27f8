package worktree

import (
	"strings"
	"testing"
)

func FuzzParseApply(f *testing.F) {
	f.Add("3f9a1c undo skip")
	f.Add("../x overwrite")
	f.Fuzz(func(t *testing.T, text string) {
		if selector, _, _ := ParseApply(text); strings.ContainsAny(selector, `/\.`) {
			t.Errorf("%q is taken for an id", selector)
		}
	})
}
