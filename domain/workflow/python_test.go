package workflow_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"icode/domain/workflow"
)

func TestRequiresPython(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, ">=3.9": true, ">=3.9, <3.11": false, "==3.11.*": true, "==3.11": false, "!=3.11.*": false,
		"~=3.9": true, "~=3.10.0": false, "~=3.11.8": false, "> 3.11": true, "<=3.11.7": true, "==3.11.7.0": true,
	} {
		requirement, err := workflow.ParseRequirement(text)
		if err != nil || requirement.Allows("3.11.7") != want {
			t.Errorf("%q: %v, want %t", text, err, want)
		}
	}
	for _, text := range []string{"3.11", ">=3.*", "~=3", "===3.11", ">=3.12rc1", ">=3.9,", "^3.9", ">=+3"} {
		if _, err := workflow.ParseRequirement(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestTheScriptBlock(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1\n": "",
		"\uFEFF# /// script \r\n# a = 1\r\n#\r\n# b = 2\r\n# ///\r\n# more\r\n": "a = 1\n\nb = 2",
		"# /// script\n# a = 1\nx = 1\n# ///\n":                                 "not closed",
		"# /// script\n# ///\n\n# /// script\n# ///\n":                          "two script blocks",
	} {
		got, _, err := workflow.ScriptBlock(source)
		if err == nil && got != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %q and %v, want %q", source, got, err, want)
		}
	}
}

func TestImports(t *testing.T) {
	names := workflow.Imports("\uFEFFimport a as x,b.c\nfrom d import(y)\nif z: import \\\n e\n" +
		"load('_f'); import_module('g')  # import h\n'''Results from i come before an import of j'''")
	if got := strings.Join(slices.Sorted(maps.Keys(names)), " "); got != "_f a b d e g" {
		t.Errorf("got %s", got)
	}
}

func FuzzMetadata(f *testing.F) {
	f.Add("# /// script\n# requires-python = '>=3.9'\n# ///\n")
	f.Add("~=3.9, !=3.10.*")
	f.Fuzz(func(t *testing.T, text string) {
		if block, _, _ := workflow.ScriptBlock(text); len(block) > len(text) {
			t.Errorf("the block is longer than its file: %q", block)
		}
		workflow.Imports(text)
		if requirement, err := workflow.ParseRequirement(text); err == nil {
			requirement.Allows("3.12.1")
		}
	})
}
