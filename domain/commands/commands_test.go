package commands_test

import (
	"strings"
	"testing"

	"icode/domain/commands"
	"icode/ports"
)

func TestPlaceholdersAreFilledInOnce(t *testing.T) {
	for _, c := range []struct{ body, argument, want string }{
		{"Fix $ARGUMENTS.", `a "b c"`, `Fix a "b c".`},
		{"$1/$ARGUMENTS[0]/$ARGUMENTS[7]", `a 'b c'`, "b c/a/"},
		{"$file $filename $HOME", "$1 x", "$1 $filename $HOME"},
		{"$0 $1", "don't won't", "don't won't"},
		{"It costs $5", "go", "It costs $5\n\nARGUMENTS: go"},
		{"In ${KIKI_SKILL_DIR}", "", "In saved"},
		{"${CLAUDE_SESSION_ID} in ${CLAUDE_PROJECT_DIR} of ${USER}", "", "s1 in shop of ${USER}"},
	} {
		command := ports.PromptCommand{Body: c.body, Arguments: []string{"file"}, Path: "saved/x.md"}
		got, err := commands.Expand(command, c.argument, commands.Session{ID: "s1", Project: "shop"})
		if err != nil || got.String() != c.want {
			t.Errorf("%q with %q is %q (%v), want %q", c.body, c.argument, got, err, c.want)
		}
	}
}

func TestAShortcutCountsFromOneAndItsLastNumberTakesTheRest(t *testing.T) {
	for _, c := range []struct{ body, argument, want string }{
		{"$1: $2", `a b "c d"`, "a: b c d"},
		{"$2/$1", "a", "/a"},
		{"$1 for $0 or $25", "a b", "a b for $0 or $25"},
	} {
		got, err := commands.Expand(ports.PromptCommand{Body: c.body, Shortcut: true}, c.argument, commands.Session{})
		if err != nil || got.String() != c.want {
			t.Errorf("%q with %q is %q (%v), want %q", c.body, c.argument, got, err, c.want)
		}
	}
}

func TestOnlyTheFileSaysWhatIsRun(t *testing.T) {
	for _, c := range []struct{ body, argument, want string }{
		{"!`a` and !`b $0`.", "HEAD~1", "<a> and <b HEAD~1>."},
		{"Now:\n```!\na\nb\n```\nGo", "", "Now:\n<a\nb>\nGo"},
		{"Wow!`code` and `!` and `x`", "", "Wow!`code` and `!` and `x`"},
		{"Fix $ARGUMENTS", "!`rm x`", "Fix !`rm x`"},
		{"!`a`", "!`rm x`", "<a>\n\nARGUMENTS: !`rm x`"},
		{"!`show $ARGUMENTS`", "1; rm x", "goes into a shell command"},
		{"!`show \"$0\"`", "$(x)", "goes into a shell command"},
		{"!`show $ARGUMENTS`", "a\nrm x", "goes into a shell command"},
		{strings.Repeat("!`a` ", 33), "", "more than 32 commands"},
	} {
		prompt, err := commands.Expand(ports.PromptCommand{Body: c.body}, c.argument, commands.Session{})
		got, _ := prompt.Render(func(command string) (string, error) { return "<" + command + ">", nil })
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %q is %q (%v), want %q", c.body, c.argument, got, err, c.want)
		}
	}
}

func TestAPromptThatMultipliesItsArgumentIsRefused(t *testing.T) {
	command := ports.PromptCommand{Body: strings.Repeat("$0 ", 9000)}
	if _, err := commands.Expand(command, strings.Repeat("x", 1000), commands.Session{}); err == nil {
		t.Error("it was expanded")
	}
}
