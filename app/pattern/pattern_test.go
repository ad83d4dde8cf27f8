package pattern

import (
	"strings"
	"testing"
)

func TestPythonsFormsMatchAsTheyDoThere(t *testing.T) {
	for _, c := range [][3]string{ // the pattern, a text that matches and one that does not
		{`^(?!src/)`, "lib/a", "src/a"},
		{`(?<!\.example)\.env\Z`, "a/.env", "a/.env\n"},
		{`\.env\Z`, ".env", ".env\n"},
		{`\\Z`, `a\Z`, "a"},
		{`[\u4e00-\u9fff]`, "a世", "abc"},
		{`(?=.)[\u4e00-\u9fff\U0001F600]`, "😀", "abc"},
		{`(?P<q>['"])x(?P=q)`, `'x'`, `'x"`},
		{`(\w+) \1`, "rm rm", "ab cd"},
		{`^a{,2}$`, "aa", "aaa"},
		{`(?a)^\w+$`, "abc", "é"},
		{`(?x) git \s+ push  # any remote`, "git  push", "gitpush"},
	} {
		matches, err := Compile(c[0])
		if err != nil || !matches(c[1]) || matches(c[2]) {
			t.Errorf("%s should match %q and not %q (%v)", c[0], c[1], c[2], err)
		}
	}
}

func TestAMatchThatRunsOutOfTimeCountsAsFound(t *testing.T) {
	matches, err := Compile(`^(?=a)(a|aa|\1a)+$`)
	if err != nil || !matches(strings.Repeat("a", 200)+"!") {
		t.Errorf("it did not (%v)", err)
	}
}
