package syntax

import (
	"strings"
	"testing"
)

func TestCheckGivesTheLineOfTheFirstError(t *testing.T) {
	const sound = 0
	for _, c := range []struct {
		path, text string
		line       int
	}{
		{"a.go", "package a\nfunc f[T any]() {}\n", sound},
		{"a.go", "package a\n\nvar = 1\n", 3},
		{"a.json", "[1,\n2]\n", sound},
		{"a.json", "[1,\n2,\n]\n", 3},
		{"a.json", "// no\n{}", 1},
		{"/p/tsconfig.base.json", "{ // yes\n\"a\": \"//,}\", /* too\n*/ }", sound},
		{"a.jsonc", "{ /* a\n*/\n\"a\" 1}", 3},
		{"a.yaml", "a: !Ref b\n---\nc: ${{ d }}\n", sound},
		{"a.yml", "a: 1\n---\nb: 1\nc: d: e\n", 4},
		{"chart.yaml", "a: 1\n{{- if .b }}\nc: 1\n", sound},
		{"chart.yaml", "a: 1\nb: {{ .c }}-x\n", sound},
		{"play.yaml", "a: \"{{ b }}\"\nc: d: e\n", 2},
		{"a.toml", "[a]\nb = 1\n", sound},
		{"a.toml", "[a]\nb = = 1\n", 2},
		{"a.sh", "a=(1 2)\n[[ -n $a ]]\n", sound},
		{"deploy", "#!/usr/bin/env bash\necho 'a\n", 2},
		{"a.sh", "#!/bin/zsh\nfor a (b c) d\n", sound},
		{"a.txt", "{", sound},
	} {
		for _, text := range []string{c.text, "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			line := sound
			if fault := (Checker{}).Check(c.path, text); fault != nil {
				line = fault.Line + 1
			}
			if line != c.line {
				t.Errorf("%s, %q: got line %d, want %d", c.path, text, line, c.line)
			}
		}
	}
}
