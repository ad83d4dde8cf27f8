package chat

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/adapters/sqlite"
	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// storedChat gives a world a session of so many messages, which --continue finds.
func storedChat(b *testing.B, messages int) *harness.World {
	w := harness.New(b)
	w.Model(fake.Chat, fake.Say("Hello."))
	id := w.Run(e2e.Task("Hi", "--json")...).Answer().SessionID
	store := sqlite.New(w.Config, func(ports.Warning) {})
	defer store.Close()
	log, _, err := store.Claim(b.Context(), id)
	harness.Must(b, err)
	defer log.Close()
	stored, err := store.Items(b.Context(), id)
	harness.Must(b, err)
	answer := strings.Repeat("Some **prose** about the `code`, long enough to wrap. ", 10) + "\n\n```go\nfunc main() {\n\tfmt.Println(1)\n}\n```\n\nOver."
	for i := range messages {
		item := ports.Item{Seq: len(stored) + i + 1, Turn: i/2 + 2, At: time.Now(), User: &ports.UserMessage{Text: fmt.Sprint("Question ", i)}}
		if i%2 == 1 {
			item.User, item.Reply = nil, &ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: answer}}}
		}
		harness.Must(b, log.Append(b.Context(), item))
	}
	return w
}

func reportMedian(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms")
}

// timeLaunch times from starting the process until a text reaches the terminal.
func timeLaunch(b *testing.B, w *harness.World, text string, args ...string) {
	var times []time.Duration
	for b.Loop() {
		chat := w.Chat(args...)
		chat.Until(text, func() bool { return strings.Contains(chat.Raw(), text) })
		times = append(times, time.Since(chat.Started))
		chat.Type(harness.Ctrl('q'))
		chat.Wait().OK()
	}
	reportMedian(b, times)
}

func BenchmarkChatFirstFrame(b *testing.B) { timeLaunch(b, storedChat(b, 0), "Ask anything") }

func BenchmarkChatResume5000(b *testing.B) { timeLaunch(b, storedChat(b, 5000), "Over.", "--continue") }

func eachLength(b *testing.B, measure func(*testing.B, *harness.Terminal)) {
	for _, messages := range []int{50, 5000} {
		b.Run(fmt.Sprint(messages, " messages"), func(b *testing.B) {
			w := storedChat(b, messages)
			chat := w.OnTerminal(w.Command("--continue"), 200, 50)
			chat.See("Over.", "· main")
			measure(b, chat)
		})
	}
}

func BenchmarkChatKeyEcho(b *testing.B) {
	eachLength(b, func(b *testing.B, chat *harness.Terminal) {
		var times []time.Duration
		for b.Loop() {
			before, start := len(chat.Raw()), time.Now()
			chat.Type("¤")
			chat.Until("the echo", func() bool { return strings.Contains(chat.Raw()[before:], "¤") })
			times = append(times, time.Since(start))
			chat.SeeNo("Ask anything") // the whole frame, or the wait below would pass on the one before
			chat.Type(harness.Ctrl('u'))
			chat.See("Ask anything")
		}
		reportMedian(b, times)
	})
}

// BenchmarkChatIdle watches a chat that nobody touches, a second at a time.
func BenchmarkChatIdle(b *testing.B) {
	eachLength(b, func(b *testing.B, chat *harness.Terminal) {
		time.Sleep(3 * time.Second) // the time after which it counts as idle
		bytes, cpu := len(chat.Raw()), cpuTime(b, chat.Pid())
		for b.Loop() {
			time.Sleep(time.Second)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(len(chat.Raw())-bytes), "bytes-painted")
		b.ReportMetric((cpuTime(b, chat.Pid())-cpu).Seconds()*1000/float64(b.N), "cpu-ms/s")
		pages := procNumbers(b, fmt.Sprintf("/proc/%d/statm", chat.Pid()))[1]
		b.ReportMetric(float64(pages*os.Getpagesize())/1e6, "resident-MB")
	})
}

func cpuTime(b *testing.B, pid int) (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	harness.Must(b, err)
	for _, thread := range threads {
		total += time.Duration(procNumbers(b, thread)[0])
	}
	return total
}

func procNumbers(b *testing.B, path string) (numbers [2]int) {
	content, err := os.ReadFile(path)
	harness.Must(b, err)
	_, err = fmt.Sscan(string(content), &numbers[0], &numbers[1])
	harness.Must(b, err)
	return numbers
}

// BenchmarkChatBrowser times F1 over 500 sessions, one of them of 100 MB.
func BenchmarkChatBrowser(b *testing.B) {
	w := storedChat(b, 0)
	store := sqlite.New(w.Config, func(ports.Warning) {})
	defer store.Close()
	for n := range 499 {
		record := ports.SessionRecord{ID: fmt.Sprintf("%08x-0000-4000-8000-000000000000", n), Dir: w.Dir, Surface: ports.SurfaceTUI}
		log, err := store.Create(b.Context(), record, ports.Binding{})
		harness.Must(b, err)
		items, text := 1, "Question"
		if n == 0 {
			items, text = 1000, strings.Repeat("Ten bytes ", 10_000)
		}
		for i := range items {
			harness.Must(b, log.Append(b.Context(), ports.Item{Seq: i + 1, Turn: i + 1, At: time.Now(), User: &ports.UserMessage{Text: text}}))
		}
		harness.Must(b, log.Close())
	}
	chat := openChat(w)
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		chat.Type("\x1bOP")
		chat.See("499 of 500")
		times = append(times, time.Since(start))
		chat.Type(harness.Esc)
		chat.SeeNo("499 of 500")
	}
	reportMedian(b, times)
}
