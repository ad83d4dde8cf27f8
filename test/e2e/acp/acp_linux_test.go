package acp

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACPEndsWithItsChildrenHoweverTheClientLeaves(t *testing.T) {
	for name, leave := range map[string]func(*harness.Editor){
		"input closed": func(e *harness.Editor) { e.Quit() },
		"terminated":   func(e *harness.Editor) { e.Signal(syscall.SIGTERM) },
		"output closed": func(e *harness.Editor) {
			e.StopReading()
			e.Send("session/list", nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, e2e.Bash(e2e.Sleeper), fake.Say("Back."))
			e := w.ACP(nil, "--approval", "bypass")
			session := e.NewSession()
			e.Send("session/prompt", harness.Says(session, "Go"))
			pid := e2e.SleeperID(t, w)

			leave(e)

			e.Wait().OK()
			e2e.AwaitDeath(t, pid)
			w.Run(e2e.Task("Again", "-s", session)...).OK()
			harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "nterrupted")
		})
	}
}

func TestOneScenarioIsStoredTheSameByEveryFrontEnd(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Messages)
	stored := func(drive func()) string {
		w.Write("a.txt", "old\n")
		model.Then(fake.Reply(fake.Think("Look."), fake.Say("Reading."), e2e.ReadFile("a.txt")), e2e.EditFile("a.txt", "old", "new"), e2e.Bash("cat a.txt"), fake.Say("All done."))
		drive()
		var list []struct{ ID string }
		w.Run("sessions", "--json").OK().Decode(&list)
		shown := w.Run("sessions", "show", list[0].ID, "--json").OK().Stdout
		_, items, found := strings.Cut(shown, `"items"`)
		harness.Equal(t, "items found", found, true)
		varying := regexp.MustCompile(`"(at|id|call_id|duration_ms|signature|\w+_tokens)": ?("[^"]*"|\d+)`)
		return varying.ReplaceAllString(items, "")
	}

	byRun := stored(func() { w.Run(e2e.Task("Change it")...).OK() })
	byACP := stored(func() {
		e := w.ACP(nil)
		e.Permit("allow")
		e.Prompt(e.NewSession(), "Change it")
		e.Quit().OK()
	})
	byChat := stored(func() {
		chat := w.Chat()
		chat.See("fake")
		chat.Type("Change it", harness.Enter)
		chat.See("All done.")
	})

	harness.Contains(t, byRun, "Look.", "edit_file", "All done.")
	harness.Equal(t, "through ACP", byACP, byRun)
	harness.Equal(t, "through the chat", byChat, byRun)
}

// BenchmarkACPStart times the way from exec to the reply to session/new.
func BenchmarkACPStart(b *testing.B) {
	w := harness.New(b)
	w.Model(fake.Chat)
	input := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":1}}
{"jsonrpc":"2.0","id":2,"method":"session/new","params":{"cwd":%q,"mcpServers":[]}}
`, w.Dir)
	var cpu float64
	for b.Loop() {
		cmd := w.Command("acp")
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.StdoutPipe()
		harness.Must(b, err)
		harness.Must(b, cmd.Start())
		for lines := bufio.NewScanner(output); !strings.Contains(lines.Text(), `"id":2,"result"`); {
			if !lines.Scan() {
				b.Fatal("session/new got no result")
			}
		}
		b.StopTimer()
		_ = cmd.Wait() // only its CPU time matters now
		cpu += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
		b.StartTimer()
	}
	b.ReportMetric(cpu*1000/float64(b.N), "cpu-ms/op")
}

// BenchmarkACPTwentySessions reports the peak memory of twenty turns at once, each with an edit and a command.
func BenchmarkACPTwentySessions(b *testing.B) {
	w := harness.New(b)
	peak := 0
	for b.Loop() {
		model, release := w.Model(fake.Chat), make(chan struct{})
		model.Otherwise(echoThroughAFile(release))
		e := w.ACP(nil, "--approval", "bypass")
		var prompts []string
		for range 20 {
			session := e.NewSession()
			prompts = append(prompts, e.Send("session/prompt", harness.Says(session, session)))
		}
		e.Await("all asking the model", func() bool { return len(model.Requests()) == len(prompts) })
		close(release)
		for _, prompt := range prompts {
			e.Result(prompt)
		}
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", e.Pid()))
		harness.Must(b, err)
		kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
		harness.Must(b, err)
		peak = max(peak, kilobytes)
		e.Quit().OK()
	}
	b.ReportMetric(float64(peak)/1024, "peak-MiB")
}
