package gitinfo

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"icode/domain/safegit"
)

// ListWait is as long as a search may wait for git.
const ListWait = 5 * time.Second

// TrackedHidden lists the files below dir that git tracks and that have a name with a leading dot
// on their way from there. Without git or a repository there are none.
func (r Reporter) TrackedHidden(ctx context.Context, dir string) (paths []string) {
	ctx, cancel := context.WithTimeout(ctx, r.Wait)
	defer cancel()
	listed, _ := r.output(ctx, dir, safegit.Argv("ls-files", "-z", "--", ".*", "*/.*"))
	for name := range strings.SplitSeq(string(listed), "\x00") {
		if name != "" {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
