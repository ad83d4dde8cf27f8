package approval

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

// typed judges the lines that are typed into a job. No one can tell which program
// will read them, so they never count as only reading, and a rule allows just the
// same text for the same command. What would refuse them as a command refuses them here.
func (s *shell) typed(job ports.Typing, text string) {
	before, changes := len(s.needs), s.changes
	dialect, _ := dialectOf(job.Shell)
	for _, line := range append([]string{job.Command}, job.Earlier...) {
		s.followFolders(dialect, line)
	}
	plain := s.withoutKeys(text)
	if s.parses(dialect, plain) {
		s.line(dialect, plain)
	} else {
		for line := range strings.Lines(plain) {
			if s.parses(dialect, line) {
				s.line(dialect, line)
			}
		}
	}
	// Other languages reach the shell too, as in os.system("ls") or !ls.
	s.guesser.foreign(job.Shell, strings.ReplaceAll(plain, "!", " "))

	s.needs, s.changes = s.needs[:before], changes
	s.change(exactly(
		fmt.Sprintf("input: %q to %q", text, job.Command),
		fmt.Sprintf("it types into `%s`: %q", brief(job.Command), brief(strings.TrimSuffix(text, "\n"))),
	))
}

func (s *shell) parses(dialect ports.Dialect, text string) bool {
	_, err := s.Parser.Parse(dialect, text)
	return err == nil
}

// followFolders adds the folders that a line may have changed to.
func (s *shell) followFolders(dialect ports.Dialect, line string) {
	if !strings.Contains(line, "cd") && !strings.Contains(line, "pushd") {
		return
	}
	script, _ := s.Parser.Parse(dialect, line) // what is no command changes no folder
	for _, command := range script.Commands {
		if words := s.expand(command.Words...); len(words) > 0 && isOneOf(words[0].Text, "cd pushd") {
			s.enter(words[1:], false, false)
		}
	}
}

// withoutKeys drops arrows, Tab, Backspace and the like. Alone they work a menu,
// but among text they may edit it into anything.
func (s *shell) withoutKeys(text string) string {
	keys := regexp.MustCompile(`\x1b(\[[0-9;]*[A-Z~]|O[A-Z])?|[\x00-\x09\x0b-\x1f\x7f]`)
	edited := func(line string) bool {
		line = strings.TrimRight(strings.TrimLeft(line, " \t"), "\n\x03\x04") // indentation, and keys that end a line
		return keys.MatchString(line) && strings.TrimSpace(keys.ReplaceAllString(line, "")) != ""
	}
	if slices.ContainsFunc(slices.Collect(strings.Lines(text)), edited) {
		s.bans.unreadable("keys such as Tab or Backspace may change what is typed")
	}
	return keys.ReplaceAllString(text, "")
}
