package run

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// BenchmarkLongTurnMemory reports the peak resident memory of one turn, at its
// 500th step and at its 2,000th.
func BenchmarkLongTurnMemory(b *testing.B) {
	for b.Loop() {
		w := harness.New(b)
		model := w.Model(fake.Chat)
		w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 32000")
		read, step := reader(w, 2000, 20), 0
		reached, measured := make(chan int), make(chan struct{})
		model.Otherwise(fake.From(func(request fake.Request) fake.Step {
			if !wantsSummary(request) {
				if step++; step == 500 || step == 2000 {
					reached <- step
					<-measured
				}
			}
			return read(request)
		}))
		cmd := w.Command(e2e.Task("Read long.txt", "--json")...)
		run := w.Launch(cmd)
		for range 2 {
			at := <-reached
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			measured <- struct{}{}
			harness.Must(b, err)
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			var kilobytes float64
			_, err = fmt.Sscan(peak, &kilobytes)
			harness.Must(b, err)
			b.ReportMetric(kilobytes/1024, fmt.Sprintf("MB@%d", at))
		}
		run.Wait().OK()
	}
}
