//go:build interop && linux

package interop

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"icode/test/harness"
)

const (
	iCodeVersion = "0.29.1"
	// iCodeVariable names the bin folder of an iCode that is installed already.
	iCodeVariable = "ICODE_INTEROP_ICODE"
)

// TestBesideICode plays each scene with both programs, and compares what they were seen to do.
func TestBesideICode(t *testing.T) {
	bin, inside := onlyLoopback(t, func() string { return installICode(t) })
	if !inside {
		return
	}
	scenes := map[string]func(*side){
		"run": runScene, "mistakes": mistakesScene, "lists": listsScene,
		"acp": editorScene, "turns": turnsScene, "files": filesScene, "workflow": workflowScene,
	}
	var counts tally
	for _, name := range slices.Sorted(maps.Keys(scenes)) {
		theirs, ours := facts{}, facts{}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() { // once both have played
				if !t.Failed() {
					counts.judge(t, name, theirs, ours)
				}
			})
			t.Run("iCode", func(t *testing.T) { scenes[name](newSide(t, bin, true, theirs)) })
			t.Run("icode", func(t *testing.T) { scenes[name](newSide(t, bin, false, ours)) })
		})
	}
	t.Cleanup(func() { t.Log(counts.summary()) })
}

func TestEachDifferenceFromICodeHasItsReason(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "reference", "differences.md"))
	harness.Must(t, err)
	for _, known := range knownDifferences() {
		harness.Contains(t, string(page), "\n| "+known.topic+" |")
	}
}

// installICode returns the folder of its program, which is in .tools unless the variable names one.
func installICode(t *testing.T) string {
	own := filepath.Join("..", "..", ".tools", "icode-"+iCodeVersion, "bin")
	bin, err := filepath.Abs(cmp.Or(os.Getenv(iCodeVariable), own))
	harness.Must(t, err)
	if _, err := os.Stat(filepath.Join(bin, "icode")); err == nil {
		return bin
	} else if os.Getenv(iCodeVariable) != "" {
		t.Fatalf("%s must name the folder of iCode's program: %v", iCodeVariable, err)
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		t.Skipf("it needs micromamba to install iCode, or %s", iCodeVariable)
	}
	install := exec.Command(filepath.Join("..", "..", ".ci", "install-icode"), filepath.Dir(bin), iCodeVersion)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("installing iCode: %v\n%s", err, output)
	}
	return bin
}

// tally counts the facts of the scenes that have ended.
type tally struct {
	mu              sync.Mutex
	rows            []string
	same, different int
}

func (c *tally) add(scene string, same, different int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.rows = append(c.rows, fmt.Sprintf("%-8s %4d same, %3d different", scene, same, different))
	c.same, c.different = c.same+same, c.different+different
}

func (c *tally) summary() string {
	return fmt.Sprintf("Beside iCode %s: %d same, %d different\n%s",
		iCodeVersion, c.same, c.different, strings.Join(slices.Sorted(slices.Values(c.rows)), "\n"))
}

// judge fails for a difference that is not known, and for a known one that is gone.
func (c *tally) judge(t *testing.T, scene string, theirs, ours facts) {
	same, lines := theirs.compare(ours)
	c.add(scene, same, len(lines))
	unknown := slices.Clone(lines)
	for _, known := range knownDifferences() {
		matches := regexp.MustCompile("^(?:" + known.pattern + ")$").MatchString
		if known.scene == scene && !slices.ContainsFunc(lines, matches) {
			t.Errorf("this known difference is gone: %s", known.pattern)
		}
		unknown = slices.DeleteFunc(unknown, matches)
	}
	if len(unknown) > 0 {
		t.Errorf("new differences, as iCode -> icode:\n%s", strings.Join(unknown, "\n"))
	}
}
