//go:build interop && unix

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const repository = "../.."

// goWorld has gopls on its PATH, and this machine's Go caches.
func goWorld(b *testing.B) *harness.World {
	w := harness.New(b)
	bin := installGopls(b)
	w.Setenv("GOPLSCACHE", filepath.Join(bin, "..", "cache"))
	w.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, name := range []string{"GOMODCACHE", "GOCACHE", "CGO_ENABLED"} {
		value, err := exec.Command("go", "env", name).Output()
		harness.Must(b, err)
		w.Setenv(name, strings.TrimSpace(string(value)))
	}
	files, err := exec.Command("git", "-C", repository, "ls-files").Output()
	harness.Must(b, err)
	for name := range strings.Lines(string(files)) {
		if content, err := os.ReadFile(filepath.Join(repository, strings.TrimSpace(name))); err == nil {
			w.Write(strings.TrimSpace(name), string(content))
		}
	}
	w.Run("trust").OK()
	return w
}

// BenchmarkWarmEdit times a step that edits a copy of this repository, from the model's
// call to the request with its error. Each edit introduces an error.
func BenchmarkWarmEdit(b *testing.B) {
	const probe, warmUp, timed, maxSteps = "app/turn/probe.go", 3, 15, 600
	for name, source := range map[string]string{
		"body":      "package turn\n\nfunc Probe() { _ = missing0 }\n",
		"signature": "package turn\n\nfunc Probe(missing0) {}\n",
	} {
		b.Run(name, func(b *testing.B) {
			w := goWorld(b)
			w.Write(probe, source)
			var took []time.Duration
			var sent time.Time
			edits := 0
			model := w.Model(fake.Chat)
			model.Otherwise(fake.From(func(r fake.Request) fake.Step {
				current := fmt.Sprint("missing", edits)
				results, report := r.Texts(fake.Tool), "undefined: "+current
				switch {
				case edits == 0:
				case strings.Contains(results[len(results)-1], report):
					took = append(took, time.Since(sent))
				case strings.Contains(allSaid(r), "not checked"), len(results) > maxSteps:
					return fake.Say("Giving up.")
				case !strings.Contains(allSaid(r), report):
					return e2e.PassTime(r)
				case len(took) > warmUp: // a late one counts too
					took = append(took, time.Since(sent))
				}
				if len(took) == warmUp+timed {
					return fake.Say("Done.")
				}
				edits++
				sent = time.Now()
				return e2e.EditFile(probe, current, fmt.Sprint("missing", edits))
			}))
			harness.Must(b, w.Command(e2e.Task("Edit")...).Run())
			if len(took) < warmUp+timed {
				b.Fatalf("only %d edits were checked in time:\n%s", len(took), allSaid(e2e.LastRequest(model)))
			}
			b.ReportMetric(float64(slices.Sorted(slices.Values(took[warmUp:]))[timed/2].Microseconds())/1000, "ms")
		})
	}
}

// BenchmarkUnusedServer runs a task that needs no server, where one could be used and with servers off.
func BenchmarkUnusedServer(b *testing.B) {
	for _, enabled := range []string{"true", "false"} {
		b.Run(enabled, func(b *testing.B) {
			w := goWorld(b)
			w.Model(fake.Chat).Otherwise(fake.Say("Done."))
			w.Run("config", "set", "lsp.enabled", enabled).OK()
			w.Run(e2e.Task("Hi")...).OK()
			for b.Loop() {
				harness.Must(b, w.Command(e2e.Task("Hi")...).Run())
			}
		})
	}
}
