package gitinfo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"icode/app/crash"
	"icode/domain/clip"
	"icode/domain/safegit"
	"icode/ports"
)

const (
	// StartWait is as long as the start of a session may wait for git.
	StartWait      = 100 * time.Millisecond
	maxListBytes   = 600
	maxBranchChars = 100
)

// Reporter tells a model where a repository stands.
type Reporter struct {
	Files     ports.Files
	Processes ports.Processes
	// Wait bounds the time that git gets to list the changes.
	Wait time.Duration
}

// State gives lines for a prompt: the branch, and the files with uncommitted changes.
func (r Reporter) State(root string) string {
	var text string
	if branch := Branch(context.Background(), r.Files, root); branch != "" {
		text = "Branch at the start: " + asData(clip.Line(branch, maxBranchChars)) + "\n"
	}
	ctx, cancel := context.WithTimeout(context.Background(), r.Wait)
	defer cancel()
	run := func(argv []string) ([]byte, error) { return r.output(ctx, root, argv) }
	status, err := safegit.Status(run, "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	if err != nil {
		return text + "Already changed at the start: not known; see git status"
	}
	return text + "Already changed at the start: " + changes(string(status))
}

func (r Reporter) output(ctx context.Context, dir string, argv []string) ([]byte, error) {
	var output bytes.Buffer
	process, err := r.Processes.Start(ports.ProcessSpec{
		Argv: argv, Dir: dir, Env: safegit.Env(), Alone: true, Stdout: &output, Stderr: io.Discard,
	})
	if err != nil {
		return nil, err
	}
	select {
	case <-process.Exited():
	case <-ctx.Done():
		go process.Stop()
		return nil, ctx.Err()
	}
	if code := process.Exit().Code; code != 0 {
		return nil, fmt.Errorf("git exited with %d", code)
	}
	return output.Bytes(), nil
}

// changes lists the entries of git status, as far as they fit.
func changes(status string) string {
	if status == "" {
		return "nothing"
	}
	entries := strings.Split(strings.TrimSuffix(status, "\x00"), "\x00")
	var listed []string
	size := 0
	for i, entry := range entries {
		code, path, _ := strings.Cut(strings.TrimSpace(entry), " ")
		line := code + " " + asData(strings.TrimLeft(path, " "))
		if size += len(line); size > maxListBytes {
			listed = append(listed, fmt.Sprintf("and %d more", len(entries)-i))
			break
		}
		listed = append(listed, line)
	}
	return strings.Join(listed, ", ")
}

// asData quotes a name that could pass for a part of the prompt.
func asData(name string) string {
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` || strings.ContainsAny(name, " ,<") {
		return quoted
	}
	return name
}

// Ahead starts on the State of a root, so that git runs beside the rest of a start.
// It returns a State whose first answer for that root is this one.
func (r Reporter) Ahead(root string) func(root string) string {
	early := make(chan string, 1)
	go func() {
		defer close(early) // after a panic the prompt goes without the state
		_ = crash.Catch("Reading the Git state", func() { early <- r.State(root) })
	}()
	runtime.Gosched() // start git on this thread now: waking another takes a millisecond
	var taken atomic.Bool
	return func(asked string) string {
		if asked == root && !taken.Swap(true) {
			return <-early
		}
		return r.State(asked)
	}
}
