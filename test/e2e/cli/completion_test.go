//go:build unix

package cli

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestCompletionFollowsTheCommandTable(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Hi."))
	session := w.Run(e2e.Task("Hello", "--json")...).Answer().SessionID
	w.Write(".chrys/agents/Quiet.md", "---\ndescription: Untrusted\n---\nHush.\n")
	for line, want := range map[string]string{
		"doc":                      "words doctor",
		"--cont":                   "words --continue",
		"sessions --json ro":       "words rollback",
		"sessions --lim":           "words --limit",
		"sessions export x --j":    "words --json",
		"sessions show ":           "words " + session,
		"sessions show x ":         "words",
		"run sessions --max-c":     "words --max-cost",
		"run -a Q":                 "words QA",
		"run -q -m ":               "words fake",
		"run --sandbox=":           "words off workspace read-only",
		"run --task ":              "files",
		"-C ":                      "dirs",
		"config get sandbox.mo":    "words sandbox.mode",
		"completion ":              "words bash zsh fish",
		"mcp add db -- server --j": "files",
	} {
		var got []string
		for answer := range strings.Lines(w.Run(strings.Split("__complete "+line, " ")...).OK().Stdout) {
			word, _, _ := strings.Cut(strings.TrimSpace(answer), "\t")
			got = append(got, word)
		}
		harness.Equal(t, line, strings.Join(got, " "), want)
	}
	harness.Contains(t, w.Run("completion", "tcsh").Exits(2).Stderr, `"bash","zsh","fish"`)
}

func TestTabCompletesInRealShells(t *testing.T) {
	t.Parallel()
	for name, shell := range map[string]struct{ flags, load string }{
		"bash": {"--norc", `eval "$(icode completion bash)"`},
		"zsh":  {"-f", `autoload compinit; compinit -u; eval "$(icode completion zsh)"`},
		"fish": {"--no-config", `set fish_autosuggestion_enabled 0; icode completion fish | source`},
	} {
		t.Run(name, func(t *testing.T) {
			path, err := exec.LookPath(name)
			if err != nil {
				t.Skip(name + " is not installed")
			}
			w := harness.New(t)
			w.Write("my task.md", "")
			w.Write("library/code.go", "")
			w.Write("licence.txt", "")
			w.Profile("odd;touch oops", "http://127.0.0.1:1", fake.Chat)
			command := w.Command(shell.flags)
			binary := command.Path
			command.Path, command.Args[0] = path, name
			command.Env = append(command.Env, "PATH="+filepath.Dir(binary)+":/usr/bin:/bin")
			terminal := w.OnTerminal(command, 120, 50)
			terminal.Type(shell.load + "; printf 'load%s\\n' ed\r")
			terminal.See("loaded")

			for typed, want := range map[string]string{
				"icode sess\tro\t":        "icode sessions rollback",
				"icode run --sandbox=w\t": "icode run --sandbox=workspace",
				"icode run -a Q\t":        "icode run -a QA",
				"icode run --ta\tmy\t":    `icode run --task my\ task.md`,
				"icode -C li\t":           "icode -C library/",
				"icode -m od\t":           `icode -m odd\;touch\ oops`,
			} {
				terminal.Type(typed)
				terminal.See(want)
				terminal.Type(harness.Ctrl('u'))
			}
		})
	}
}
