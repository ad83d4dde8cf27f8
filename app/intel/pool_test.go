package intel

import (
	"context"
	"strings"
	"testing"
	"time"

	"icode/adapters/lsp"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/search"
	rules "icode/domain/lsp"
	"icode/ports"
	"icode/test/fakelsp"
)

func TestMain(m *testing.M) {
	fakelsp.ServeIfAsked()
	m.Run()
}

func TestAServerThatHangsIsStopped(t *testing.T) {
	dir := t.TempDir()
	pool := NewPool(Machine{
		Servers: lsp.Servers{}, Files: osfs.Files{}, Searcher: search.New(dir, func(string) string { return "" }),
	})
	pool.hangLimit = 300 * time.Millisecond
	defer pool.Close()
	specs, _ := rules.Servers([]string{fakelsp.Entry("hang", dir)})
	server := pool.server(specs[0], dir, Launcher{Processes: proc.New()})

	err := server.Use(t.Context(), func(ctx context.Context, r *Running) error {
		_, err := r.check(ctx, []ports.Revision{{Path: dir + "/a.toy", After: "use x"}})
		return err
	})

	info := server.info()
	if err == nil || info.State != ports.ServerFailed || !strings.Contains(info.Problem, "300ms") {
		t.Errorf("got %v, and %+v", err, info)
	}
}
