package action

import (
	"fmt"
	"strings"
	"testing"

	"icode/adapters/yamldoc"
)

func TestRebind(t *testing.T) {
	table := Table{
		{Name: "find", Keys: []string{"ctrl+s"}},
		{Name: "exit", Aliases: []string{"quit"}, Keys: []string{"ctrl+q"}},
		{ID: "mode", Keys: []string{"shift+tab"}},
		{Keys: []string{"esc"}},
	}
	for text, want := range map[string]string{
		"# nothing":                     "[[ctrl+s] [ctrl+q] [shift+tab] [esc]]",
		"find: Shift + Ctrl + PageUp":   "[[ctrl+shift+pgup] [ctrl+q]",
		"/find: [f12, alt+shift+f]":     "[[f12 alt+F] ",
		"find: none":                    "[[] ",
		"quit: f12":                     " [f12 ctrl+q] ",
		"find: shift+tab\nmode: ctrl+s": "[[shift+tab] [ctrl+q] [ctrl+s] ",
		"fnd: f12":                      "did you mean find?",
		"find: ctrl-f":                  "is not a key",
		"find: cmd+f":                   "is not a key",
		"find: f99":                     "is not a key",
		"find: x":                       "is needed for typing",
		"find: enter":                   "is needed for typing",
		"find: ctrl+m":                  "reaches icode as",
		"find: Escape":                  "esc is fixed",
		"find:":                         "name a key",
		"find: {a: b}":                  "name a key",
		"- find":                        "write an action and its key",
		"mode: ctrl+s":                  "ctrl+s is also the key of find",
		"find: f12\nmode: f12":          "f12 is also the key of find",
		"exit: f11\nquit: f12":          "line 1 has set this action already",
	} {
		file, err := yamldoc.YAML{}.Parse("keys.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		rebound, faults := table.Rebind(file)
		var keys [][]string
		for _, a := range rebound {
			keys = append(keys, a.Keys)
		}
		got := fmt.Sprint(keys, faults)
		if !strings.Contains(got, want) || len(faults) > 1 || len(faults) == 1 && rebound.KeyLabel("find") != "Ctrl+S" {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
