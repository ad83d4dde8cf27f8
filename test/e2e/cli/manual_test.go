package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"icode/test/harness"
)

func TestHelpIsAlsoACommand(t *testing.T) {
	w := harness.New(t)
	harness.Equal(t, "help", w.Run("help").OK().Stdout, w.Run("--help").OK().Stdout)
	harness.Contains(t, w.Run("help", "sessions", "prune").OK().Stdout, "--older-than")
	harness.Contains(t, w.Run("run", "hi").Exits(2).Stderr, "-a Code")
}

func TestTheManualNamesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	w := harness.New(t)
	pages, err := filepath.Glob("../../../docs/*/*.md")
	harness.Must(t, err)
	// A command line opens a code span or a line of a code block.
	commandLine := regexp.MustCompile("(?m)(?:`|^\\$ |^ *)icode((?: [a-z]+){0,2})((?: [^`|#;(\n]*)?)")
	flag := regexp.MustCompile(` (--[a-z-]+|-[a-zA-Z])\b`)
	helps := map[string]string{}
	for _, page := range append(pages, "../../../README.md") {
		text, err := os.ReadFile(page)
		harness.Must(t, err)
		for i, part := range strings.Split(string(text), "```") {
			for _, line := range commandLine.FindAllStringSubmatch(part, -1) {
				if prose := i%2 == 0 && !strings.HasPrefix(line[0], "`"); prose || line[1]+line[2] == "" || line[1] == "" && !strings.HasPrefix(line[2], " -") {
					continue
				}
				command := commandOf(line[1], line[2])
				if helps[command] == "" {
					help := w.Run(append(strings.Fields(command), "--help")...).OK().Stdout
					helps[command] = regexp.MustCompile(`--\[no-\](\S+)`).ReplaceAllString(help, "--$1 --no-$1")
				}
				ours, _, _ := strings.Cut(line[2], " -- ")
				for _, name := range flag.FindAllStringSubmatch(ours, -1) {
					if !strings.Contains(helps[command], " "+name[1]) {
						t.Errorf("%s: icode %s has no flag %s", page, command, name[1])
					}
				}
			}
		}
	}
}

// commandOf is the command that a line names, or else the one that its flags stand for.
func commandOf(words, flags string) string {
	switch {
	case words != "":
		return words
	case strings.HasPrefix(flags, " -p"):
		return "run"
	}
	return "chat"
}
