package shellparse_test

import (
	"strings"
	"testing"

	"icode/adapters/shellparse"
	"icode/ports"
)

// Nothing that expands, escapes or ends a line is ever taken for plain.
func FuzzPlain(f *testing.F) {
	for _, seed := range []string{`git log --format="%h" 2>&1 | select -First 1; dir`, `type "a b" & echo 'c' 2>nul`, "a `b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for dialect, special := range map[ports.Dialect]string{
			ports.DialectCmd: "%!\"\r\n", ports.DialectPowerShell: "`\"\r\n‘’“”–",
		} {
			script, _ := shellparse.Parser{}.Parse(dialect, line) // what is refused has no commands
			for _, command := range script.Commands {
				for _, word := range command.Words {
					if word.Text == "" || strings.ContainsAny(word.Text, special) {
						t.Fatalf("%q gave the word %q", line, word.Text)
					}
				}
			}
		}
	})
}
