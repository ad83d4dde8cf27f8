package approval

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"sync"

	"icode/ports"
)

// Unasked is the disk for whatever reaches the model without a tool call: instruction files,
// memory, skills, commands and mentions. Nobody can be asked about those, so in every mode it
// refuses to open what read_file would deny or ask about.
type Unasked struct {
	ports.Files
	// start is an empty review, of which each check uses a copy.
	start func() *review
}

// Unasked guards files with the policy's folders and denied paths. It reads nothing yet.
func (p Policy) Unasked(files ports.Files) Unasked {
	rule := Policy{DenyPaths: p.DenyPaths, Disk: files, SessionRoot: p.SessionRoot}
	rule.Dir, rule.ExtraDirs, rule.UserHome, rule.Home = p.Dir, p.ExtraDirs, p.UserHome, p.Home
	return Unasked{Files: files, start: sync.OnceValue(rule.review)}
}

// Check says why a file may not be read, by its path as spelled and after following links.
func (u Unasked) Check(path string) error {
	r := *u.start()
	r.touch(path, reading)
	switch {
	case r.denied != "":
		return errors.New(r.denied)
	case r.sensitive != "":
		return errors.New(r.sensitive + ", so it is read only with approval")
	}
	return nil
}

// Checkout is the top of the repository that holds the working directory, or else that directory.
func (u Unasked) Checkout() string { return u.start().project }

// Open implements ports.Files.
func (u Unasked) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	if err := u.Check(path); err != nil {
		return nil, err
	}
	return u.Files.Open(ctx, path)
}

// HidesChanges reports whether a diff must not show a file. A relative path may start at the
// working directory or at the project.
func (u Unasked) HidesChanges(path string) bool {
	r := u.start()
	for _, dir := range []string{r.Dir, r.project} {
		file := ports.AbsPath(dir, r.UserHome, filepath.FromSlash(path))
		if r.denyRule(file) != "" || r.holdsSecrets(file) {
			return true
		}
	}
	return false
}
