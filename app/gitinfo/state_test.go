//go:build unix

package gitinfo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/app/gitinfo"
)

func TestStateNamesTheBranchAndWhatIsChanged(t *testing.T) {
	const committed = `git init -qb topic . && echo 1 > a && echo 1 > b && git add . &&
		git -c user.name=Test -c user.email=test@example.com commit -qm start`
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for name, c := range map[string]struct{ then, want string }{
		"clean":     {"true", "Branch at the start: topic\nAlready changed at the start: nothing"},
		"changed":   {"echo 2 > a; git mv b c; mkdir new; touch new/x 说明", ": M a, D b, A c, ?? new/, ?? 说明"},
		"odd names": {`touch $'x\n# Orders'`, `: ?? "x\n# Orders"`},
		"many":      {"touch file{100..399}", "?? file159, and 240 more"},
		"broken":    {"echo junk > .git/index", "topic\nAlready changed at the start: not known; see git status"},
		"trapped":   {"git config core.fsmonitor 'touch ran; false'; echo 2 > a", ": M a"},
	} {
		t.Run(name, func(t *testing.T) {
			setUp := exec.Command("bash", "-ec", committed+"\n"+c.then)
			setUp.Dir = t.TempDir()
			if output, err := setUp.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			got := gitinfo.Reporter{Files: osfs.Files{}, Processes: proc.New(), Wait: time.Minute}.State(setUp.Dir)
			if !strings.HasSuffix(got, c.want) {
				t.Errorf("got %q, want it to end in %q", got, c.want)
			}
		})
	}
}

func TestStateDoesNotWaitForASlowGit(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "git"), []byte("#!/bin/sh\nexec sleep 3600\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	got := gitinfo.Reporter{Files: osfs.Files{}, Processes: proc.New(), Wait: gitinfo.StartWait}.State(dir)
	if !strings.Contains(got, "not known") {
		t.Errorf("got %q", got)
	}
}
