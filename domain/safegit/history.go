package safegit

import (
	"path/filepath"
	"strings"
)

// History implements ports.Repositories. Comparing names needs no file's content, and so no driver.
func (i Inspector) History(dir string, each func(path string)) error {
	v := visit{Inspector: i}
	at, err := v.locate(dir)
	if err != nil || at.root == "" {
		return err
	}
	names := records{each: func(name []byte) { each(filepath.Join(at.root, string(name))) }}
	return v.git(at.root, Argv("log", "--all", "--reflog", "--root", "--format=", "--name-only", "-z",
		"--diff-filter=AD", "--no-renames", "--no-show-signature", "--no-ext-diff", "--no-textconv"), &names)
}

// IsFile implements ports.Repositories.
func (i Inspector) IsFile(dir, object string) bool {
	var kind strings.Builder
	_, err := i.Run(dir, Argv("cat-file", "-t", object), &kind)
	return err != nil || strings.TrimSpace(kind.String()) == "blob"
}
