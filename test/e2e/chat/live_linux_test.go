package chat

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// fiftyStreaming starts 50 sessions that each get 50 pieces of Markdown a second, and shows the dashboard.
func fiftyStreaming(b *testing.B) *harness.Terminal {
	w := harness.New(b)
	passage := strings.Repeat("Some **prose** about the `code`, long enough to wrap. ", 10) +
		"\n\n```go\nfunc main() {\n\tfmt.Println(1)\n}\n```\n\n"
	reply := fake.Reply(slices.Repeat([]fake.Step{fake.Say(passage)}, 300)...) // for five minutes
	w.Model(fake.Chat).Otherwise(fake.Reply(fake.Pace(20*time.Millisecond), reply))
	var args []string
	for n := range 50 {
		args = append(args, "--start", fmt.Sprint("Task ", n))
	}
	chat := w.OnTerminal(w.Command(args...), 200, 50)
	chat.See("50 working")
	time.Sleep(10 * time.Second) // by then each has more than a screen of text
	return chat
}

// timeKey times from a key until a text reaches the terminal.
func timeKey(chat *harness.Terminal, key, text string) time.Duration {
	before, start := len(chat.Raw()), time.Now()
	chat.Type(key)
	chat.Until(text, func() bool { return strings.Contains(chat.Raw()[before:], text) })
	return time.Since(start)
}

func BenchmarkFiftySessions(b *testing.B) {
	chat := fiftyStreaming(b)
	echo := func(placeholder string) func(*testing.B) {
		return func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				times = append(times, timeKey(chat, "¤", "¤"))
				chat.SeeNo(placeholder)
				chat.Type(harness.Ctrl('u'))
				chat.See(placeholder)
			}
			reportMedian(b, times)
		}
	}
	b.Run("dashboard echo", echo("Start a task"))
	b.Run("switch", func(b *testing.B) {
		var times []time.Duration
		for n := 0; b.Loop(); n = (n + 1) % 50 {
			chat.See(fmt.Sprintf("╭─ Task %d ", n))
			times = append(times, timeKey(chat, enter, "%")) // of the context, which only a chat shows
			chat.See("49 working")
			chat.Type(dashboardKey, harness.Down)
			if n == 49 {
				chat.Type(strings.Repeat(harness.Up, 49))
			}
		}
		reportMedian(b, times)
	})
	chat.Type(enter)
	chat.See("49 working")
	b.Run("echo", echo("Ask anything"))
	b.Run("memory", func(b *testing.B) {
		chat.See("49 working", "Esc interrupts") // all streamed to the end of the measuring
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", chat.Pid()))
		harness.Must(b, err)
		peak, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
		harness.Must(b, err)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
	})
}
