package approval

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"icode/app/textfile"
	"icode/ports"
)

const (
	storeName     = "approvals.txt"
	maxStoreBytes = 1 << 20
	storeHeading  = "# What icode may do unasked, below the [folder] of each project. Delete a line to revoke it."
)

// Store keeps the rules of every project in one text file in icode's own folder.
// It reads the file each time, so a revoked rule ends in running sessions too.
type Store struct {
	Home   string
	Files  ports.Files
	Writer ports.FileUpdater
}

// line is one line of the file, which is written back as it was read.
type line struct {
	text            string
	ports.SavedRule // with no Rule for a heading, a comment or a blank
}

func (s Store) path() string { return filepath.Join(s.Home, storeName) }

// List returns every rule, in the file's order.
func (s Store) List(ctx context.Context) ([]ports.SavedRule, error) {
	lines, err := s.read(ctx)
	rules := []ports.SavedRule{}
	for _, l := range lines {
		if l.Rule != "" {
			rules = append(rules, l.SavedRule)
		}
	}
	return rules, err
}

// Rules returns the rules below the headings of some folders.
func (s Store) Rules(ctx context.Context, folders ...string) (rules []string, err error) {
	all, err := s.List(ctx)
	for _, saved := range all {
		if slices.Contains(folders, saved.Project) {
			rules = append(rules, saved.Rule)
		}
	}
	return rules, err
}

// Add saves rules for a project.
func (s Store) Add(ctx context.Context, project string, rules []string) error {
	if strings.ContainsFunc(project, unicode.IsControl) {
		return ports.Errorf(ports.CodeInvalidInput, "Rules cannot be saved for %q, whose name holds a control character.", project)
	}
	return s.update(ctx, func(lines []line) ([]line, error) {
		if len(lines) == 0 {
			lines = []line{{text: storeHeading}}
		}
		at := slices.IndexFunc(lines, func(l line) bool { return l.Project == project })
		if at < 0 {
			lines = append(lines, line{}, line{text: "[" + project + "]"})
			at = len(lines) - 1
		}
		for _, rule := range slices.Backward(rules) {
			if added := (line{rule, ports.SavedRule{Project: project, Rule: rule}}); !slices.Contains(lines, added) {
				lines = slices.Insert(lines, at+1, added)
			}
		}
		return lines, nil
	})
}

// Revoke removes a rule of a project and its worktrees, or with "" all of them, and returns what it removed.
func (s Store) Revoke(
	ctx context.Context, project, rule string, worktrees ...string,
) (revoked []ports.SavedRule, err error) {
	revoked = []ports.SavedRule{}
	err = s.update(ctx, func(lines []line) ([]line, error) {
		lines = slices.DeleteFunc(lines, func(l line) bool {
			ours := l.Project == project || slices.Contains(worktrees, l.Project)
			match := ours && l.Rule != "" && (rule == "" || l.Rule == rule)
			if match {
				revoked = append(revoked, l.SavedRule)
			}
			return match
		})
		if len(revoked) == 0 && rule != "" {
			return nil, ports.Errorf(ports.CodeInvalidInput,
				"No rule %q is saved for %s. Run `icode approval list` and give the rule in quotes.", rule, project)
		}
		return lines, nil
	})
	return revoked, err
}

func (s Store) update(ctx context.Context, change func([]line) ([]line, error)) error {
	return s.Writer.Update(ctx, s.path(), func() ([]byte, error) {
		lines, err := s.read(ctx)
		if err == nil {
			lines, err = change(lines)
		}
		var content []byte
		for _, l := range lines {
			content = append(append(content, l.text...), '\n')
		}
		return content, err
	})
}

func (s Store) read(ctx context.Context) (lines []line, err error) {
	text, err := s.load(ctx)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, ports.Errorf(ports.CodeStorage, "Cannot read the saved approvals in %s: %w. Mend or delete the file.", s.path(), err)
	}
	project := ""
	for written := range strings.Lines(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)) {
		l := line{text: strings.TrimSuffix(written, "\n")}
		switch plain := strings.TrimSpace(written); {
		case plain == "" || plain[0] == '#':
		case plain[0] == '[' && strings.HasSuffix(plain, "]") && filepath.IsAbs(plain[1:len(plain)-1]):
			project = filepath.Clean(plain[1 : len(plain)-1])
		case plain[0] == '[' || project == "":
			return nil, ports.Node{File: s.path(), Line: len(lines) + 1}.Errorf(
				"no saved approval applies until this line is a project's absolute folder in brackets, such as [/home/me/project].")
		default:
			l.Rule = plain
		}
		l.Project = project
		lines = append(lines, l)
	}
	return lines, nil
}

func (s Store) load(ctx context.Context) (string, error) {
	file, err := s.Files.Open(ctx, s.path())
	if err != nil {
		return "", err
	}
	defer file.Close()
	return textfile.Decode(file, maxStoreBytes)
}
