package approval_test

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/domain/approval"
	"icode/ports"
)

func TestARuleAndACommandMeetInAnySpellingOfAPath(t *testing.T) {
	p := plainProject(t)
	folder := filepath.Join(p.UserHome, "other")
	drive, rooted := folder[:1], folder[2:]
	spellings := []string{
		folder, strings.ToUpper(folder), filepath.ToSlash(folder), rooted, folder + ".", `\\?\` + folder,
		"/" + strings.ToLower(drive) + filepath.ToSlash(rooted),
	}
	for _, rule := range spellings {
		p.DenyPaths = []string{rule}
		for _, path := range spellings {
			line := "cat '" + path + "/notes.txt'"
			expect(t, rule+" against "+line, decide(p, inShell(ports.GitBash, line), ports.ModeManual), approval.Deny)
		}
	}
	p.DenyPaths = []string{"main.go"}
	expectAll(t, p, "pwsh", "gc main.go.\ngc main.go:stream\ngc "+drive+":main.go", ports.ModeBypass, approval.Deny)
}
