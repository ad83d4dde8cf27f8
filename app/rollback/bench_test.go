//go:build unix

package rollback_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func (b *bench) fill(files int) {
	for i := range files {
		path := filepath.Join(b.dir, fmt.Sprintf("p%d/q%d/f%d.go", i/1000, i/20%50, i))
		b.must(os.MkdirAll(filepath.Dir(path), 0o755))
		b.must(os.WriteFile(path, fmt.Appendf(nil, "package p%d\n", i%100), 0o644))
	}
}

// BenchmarkWarmSnapshot alternates with git status, so that both meet the same load.
func BenchmarkWarmSnapshot(t *testing.B) {
	b := newBench(t, t.TempDir())
	b.fill(100_000)
	b.sh(
		"git init -q && git add -A && git -c user.name=T -c user.email=t@example.com -c gc.auto=0 commit -qm all && git gc -q",
	)
	started := time.Now()
	b.begin()
	b.shell("echo changed > p0/q0/f0.go")
	b.tracker.Settle()
	cold := time.Since(started)
	var git, own time.Duration
	for t.Loop() {
		started = time.Now()
		b.sh("git status")
		git, started = git+time.Since(started), time.Now()
		b.restart()
		b.begin()
		b.tool("p0/q0/f1.go", "") // waits for the snapshot
		own += time.Since(started)
	}
	t.ReportMetric(float64(cold.Milliseconds()), "first-ms")
	t.ReportMetric(float64(own.Milliseconds())/float64(t.N), "snapshot-ms")
	t.ReportMetric(float64(git.Milliseconds())/float64(t.N), "git-status-ms")
	t.ReportMetric(float64(own)/float64(git), "x-git-status")
}

// BenchmarkAroundACommand is what a command that writes one file pays for being covered.
func BenchmarkAroundACommand(t *testing.B) {
	for _, size := range []struct {
		files    int
		scanOnly bool
	}{{20, false}, {50_000, false}, {300_000, false}, {1000, true}} {
		t.Run(fmt.Sprint(size.files), func(t *testing.B) {
			b := newBench(t, t.TempDir())
			b.disk.ScanOnly = size.scanOnly
			b.fill(size.files)
			b.begin()
			b.shell("true")
			for step := 0; t.Loop(); step++ {
				done := b.command("")
				b.must(os.WriteFile(filepath.Join(b.dir, "log"), fmt.Append(nil, step), 0o644))
				done(nil)
			}
		})
	}
}
