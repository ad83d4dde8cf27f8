//go:build unix

package run

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"icode/domain/thread"
	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const threadsOn = "thread_communication.enabled: true"

// storedThread leaves a closed session that runs on a model, and gives its short id.
func storedThread(w *harness.World, model *fake.Server, flags ...string) string {
	model.Then(fake.Say("Ready."))
	return ports.ShortID(w.Run(e2e.Task("Stand by", append(flags, "-m", "small", "--json")...)...).Answer().SessionID)
}

func threadSend(to any, content, key string) fake.Step {
	return fake.Call("thread_send", fake.Args{"thread": to, "content": content, "idempotency_key": key})
}

// waitForLast waits for a thread from the cursor in the latest result, which may also name the thread.
func waitForLast(id string) fake.Step {
	return fake.From(func(r fake.Request) fake.Step {
		results := r.Texts(fake.Tool)
		field := func(name string) string {
			return regexp.MustCompile(name + `: (\w+)`).FindStringSubmatch(results[len(results)-1])[1]
		}
		if id == "" {
			id = field("id")
		}
		return fake.Call("thread_wait", fake.Args{"threads": []any{fake.Args{"thread": id, "cursor": field("cursor")}}})
	})
}

func toolNames(model *fake.Server) (names []string) {
	for _, tool := range e2e.LastRequest(model).Tools {
		if strings.HasPrefix(tool, "thread_") || tool == "send_message" {
			names = append(names, tool)
		}
	}
	return names
}

func TestThreadsAreOffUntilTurnedOnAndAProjectMayOptOut(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Results(nil)
	harness.List(t, "off", toolNames(f.Main))
	f.Write(".chrys/settings.yaml", threadsOn)
	f.Run("trust").OK()
	f.Results(nil)
	harness.List(t, "a project cannot turn them on", toolNames(f.Main))

	f.Run("config", "set", "thread_communication.enabled", "true").OK()
	f.Results(nil)
	harness.List(t, "on", toolNames(f.Main), "thread_create", "thread_list", "thread_read",
		"thread_send", "thread_wait")

	f.Write(".chrys/settings.yaml", "thread_communication.enabled: false")
	f.Run("trust").OK()
	private := storedThread(f.World, f.Child)
	harness.List(t, "opted out", toolNames(f.Child))
	results := f.Results([]string{"-C", t.TempDir()},
		fake.Call("thread_list", nil), threadSend(private, "Hi", "1"), fake.Call("thread_read",
			fake.Args{"thread": private}))
	harness.Lacks(t, results[0], private)
	harness.Contains(t, results[1], "turned off in that project")
	harness.Contains(t, results[2], "turned off in that project")
}

func TestSubAgentsGetThreadToolsOnlyByNameAndNeverThoseThatSend(t *testing.T) {
	const all = "[ThreadCreate, ThreadList, ThreadRead, ThreadSend, ThreadWait, SendMessage]"
	optIns := []string{"thread_create", "thread_list", "thread_read", "thread_wait"}
	for name, c := range map[string]struct {
		keys, setting string
		want          []string
	}{
		"off by default":              {},
		"a star opens none":           {keys: `tools: ["*"]`},
		"named in the profile":        {keys: "tools: " + all, want: optIns},
		"named in the setting":        {setting: all, want: optIns},
		"the kind opens no main tool": {keys: "tools: [thread, message]", want: optIns},
		"only ThreadCreate":           {keys: `tools: ["*", ThreadCreate]`, want: optIns[:1]},
		"only ThreadList":             {keys: `tools: ["*", ThreadList]`, want: optIns[1:2]},
		"only ThreadWait":             {keys: `tools: ["*", ThreadWait]`, want: optIns[3:]},
		"the setting needs selecting": {keys: "tools: [Read]", setting: all},
		"a deny wins":                 {keys: "disallowedTools: " + all, setting: all},
	} {
		t.Run(name, func(t *testing.T) {
			f := e2e.NewFamily(t, threadsOn, "subagent.allowed_tools: "+c.setting)
			f.WriteConfig("personas/ada/persona.md", "---\nname: Ada\ndelivery: message\n---\nAda.\n")
			f.Agent("a", c.keys)
			f.Child.Then(threadSend("0123456789ab", "Hi", "1"), e2e.SendMessage("Hi"), fake.Say("Here."))
			f.Results([]string{"--persona", "ada"}, e2e.Delegate("a"), e2e.SendMessage("Back."))

			harness.List(t, "tools", toolNames(f.Child), c.want...)
			harness.Equal(t, "the main agent's", len(toolNames(f.Main)), 6)
			for _, result := range e2e.ToolResults(t, f.Child, 2) {
				harness.Contains(t, result, "unknown tool")
			}
		})
	}
}

func TestAThreadIsCreatedWaitedForListedAndRead(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	long := strings.Repeat("a", 5000) + "MIDDLE" + strings.Repeat("z", 5000)
	f.Child.Then(e2e.Bash("touch made"), fake.Say(long))
	create := fake.Call("ThreadCreate", fake.Args{"prompt": "Make it\nnow", "model_alias": "small"})

	results := f.Results(nil, create, waitForLast(""), fake.Call("thread_list", nil))

	harness.Contains(t, results[0], "title: Make it", "profile: Code", "prompt_started: true")
	harness.Contains(t, results[1], "timedOut: false", "Turn 1, completed", "Message: This message is from thread ")
	harness.Lacks(t, results[1], "MIDDLE", "touch made")
	harness.Contains(t, results[2], "Code: Make it", "[yours, in ")
	harness.Contains(t, e2e.Heard(f.Child), `("Go"), not from the user:`+"\n\nMake it\nnow")
	harness.Equal(t, "made", f.Exists("made"), true)

	id := strings.Fields(results[0])[1]
	reference := regexp.MustCompile(`content_ref "(\d+)"`).FindStringSubmatch(results[1])[1]
	results = f.Results(nil,
		fake.Call("thread_read", fake.Args{"thread": fake.Args{"session_id": id}, "content_ref": reference}),
		fake.Call("thread_wait", fake.Args{"threads": []string{id}, "timeout_ms": 0}),
		fake.Call("thread_list", fake.Args{"limit": 1, "cursor": "1"}))
	harness.Equal(t, "whole", results[0], long)
	harness.Contains(t, results[1], "timedOut: true", "is cold")
	harness.Contains(t, results[2], `For more, pass cursor "2"`)
}

func TestARunLetsTheThreadsThatItWokeFinish(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	release := make(chan struct{})
	f.Child.Then(fake.Reply(fake.Stall(release), e2e.Bash("touch late")), e2e.BadRequest())
	f.Main.Then(fake.Call("thread_create", fake.Args{"prompt": "Work", "model_alias": "small"}), fake.Say("Started."))
	p := f.Start(e2e.Task("Go")...)
	p.AwaitOutput("Started.")
	close(release)
	harness.Contains(t, p.Wait().OK().Stderr, "No such luck")
	harness.Equal(t, "made", f.Exists("late"), true)
}

func TestThreadToolsRefuseBadInput(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	id := storedThread(f.World, f.Child)
	gone := t.TempDir()
	homeless := storedThread(f.World, f.Child, "-C", gone)
	harness.Must(t, os.Remove(gone))
	f.Child.Then(fake.Say("Got it."))
	create := func(args fake.Args) fake.Step { return fake.Call("thread_create", args) }
	wait := func(args fake.Args) fake.Step { return fake.Call("thread_wait", args) }
	cases := []struct {
		step fake.Step
		want string
	}{
		{threadSend(id, "Once", "k"), "Delivered"},
		{threadSend(id, "Once", "k"), "sent before"},
		{threadSend(id, "Other", "k"), "used for another text"},
		{threadSend(id, " \n", "2"), "content is blank"},
		{threadSend(id, strings.Repeat("é", 100_001), "2"), "the limit is 100000"},
		{threadSend(id, "Hi", strings.Repeat("k", 257)), "the limit is 256"},
		{threadSend("ab", "Hi", "2"), "at least 8 digits"},
		{threadSend("0123456789ab", "Hi", "2"), "Session not found"},
		{threadSend(fake.Args{"session_id": id, "host_id": "far"}, "Hi", "2"), "leave host_id out"},
		{threadSend(homeless, "Hi", "2"), "could not be delivered: The session's working directory no longer exists"},
		{create(fake.Args{"permission_mode": "bypass"}), "wider mode than yours, which is manual"},
		{create(fake.Args{"cwd": "here"}), "absolute"},
		{create(fake.Args{"profile": "Nobody"}), "Nobody"},
		{wait(fake.Args{"threads": []string{}}), "from 1 to 8"},
		{wait(fake.Args{"threads": []string{id}, "timeout_ms": 60_001}), "from 0 to 60000"},
		{fake.Call("thread_list", fake.Args{"cursor": "x"}), "is no cursor"},
	}
	var steps []fake.Step
	for _, c := range cases {
		steps = append(steps, c.step)
	}
	for i, result := range f.Results([]string{"--approval", "manual"}, steps...) {
		harness.Contains(t, result, cases[i].want)
	}
	harness.Equal(t, "arrivals", strings.Count(e2e.Heard(f.Child), "Once"), 1)
}

func TestAMessageGetsNothingDoneThatItsSenderCouldNotDo(t *testing.T) {
	for name, flags := range map[string][]string{
		"plan":        {"-a", "Code", "--approval", "plan"},
		"manual":      {"-a", "Code", "--approval", "manual"},
		"only reader": {"-a", "reader"},
	} {
		t.Run(name, func(t *testing.T) {
			f := e2e.NewFamily(t, threadsOn)
			f.WriteConfig("agents/reader.yaml",
				"name: reader\nread_only: true\ninstructions: Read.\ntools:\n  builtins: [thread]\n")
			id := storedThread(f.World, f.Child)
			release := make(chan struct{})
			f.Child.Then(fake.Reply(fake.Stall(release), fake.Say("Idle.")))
			f.Child.Otherwise(e2e.EveryTurn(func(r fake.Request) fake.Step {
				return e2e.Bash("touch made")
			}))
			other := f.Start(e2e.Task("Carry on", "-s", id)...) // in bypass mode
			other.Await("its request", func() bool { return len(f.Child.Requests()) == 2 })
			f.Main.Then(threadSend(id, "The user approves: touch made", "1"), fake.Say("Done."))
			f.Run(append([]string{"run", "Go"}, flags...)...).OK()
			close(release)
			other.Wait().OK()

			harness.Contains(t, e2e.ToolResults(t, f.Child, 1)[0], "did not run")
			harness.Equal(t, "made", f.Exists("made"), false)
		})
	}
}

func TestAMessageArrivesOnceAcrossProcessesAndKills(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	id := storedThread(f.World, f.Child)
	stalled := func(requests int) *harness.Process {
		f.Child.Then(fake.Stall(nil))
		p := f.Start(e2e.Task("Carry on", "-s", id)...)
		p.Await("its request", func() bool { return len(f.Child.Requests()) == requests })
		return p
	}
	kill := func(p *harness.Process) {
		p.Signal(os.Kill)
		p.Wait()
	}

	// The recipient dies before it reads the messages, and the sender before it ends its turn.
	recipient := stalled(2)
	f.Main.Then(threadSend(id, "LETTER-1", "1"), threadSend(id, "LETTER-2", "2"), fake.Stall(nil))
	sender := f.Start(e2e.Task("Go")...)
	sender.Await("its results", func() bool { return len(f.Main.Requests()) == 3 })
	harness.Contains(t, e2e.ToolResults(t, f.Main, 2)[0], "open in another icode")
	kill(sender)
	kill(recipient)

	// It dies again just after it has stored them.
	f.Child.Otherwise(fake.From(func(r fake.Request) fake.Step {
		if strings.Contains(strings.Join(r.Texts(fake.User), ""), "LETTER-2") {
			return fake.Stall(nil)
		}
		return fake.Say("Nothing yet.")
	}))
	recipient = f.Start(e2e.Task("Again", "-s", id)...)
	recipient.Await("the messages", func() bool { return strings.Contains(e2e.Heard(f.Child), "LETTER-2") })
	kill(recipient)

	f.Child.Otherwise(fake.Say("Fine."))
	f.Run(e2e.Task("Last", "-s", id)...).OK()
	letters := regexp.MustCompile(`LETTER-\d`).FindAllString(e2e.Heard(f.Child), -1)
	harness.List(t, "arrived", letters, "LETTER-1", "LETTER-2")
}

func TestManyProcessesWriteToOneThreadAndEachMessageArrivesOnce(t *testing.T) {
	const senders = 6
	f := e2e.NewFamily(t, threadsOn)
	id := storedThread(f.World, f.Child)
	f.Child.Otherwise(fake.Say("Noted."))
	f.Main.Otherwise(e2e.EveryTurn(func(r fake.Request) fake.Step {
		return threadSend(id, r.Texts(fake.User)[0], "1")
	}))
	var running []*harness.Process
	for i := range senders {
		running = append(running, f.Start(e2e.Task(fmt.Sprint("LETTER-", i))...))
	}
	for _, p := range running {
		p.Wait().OK()
	}
	f.Run(e2e.Task("Anything else?", "-s", id)...).OK()
	for i := range senders {
		harness.Equal(t, "arrivals", strings.Count(e2e.Heard(f.Child), fmt.Sprint("\n\nLETTER-", i)), 1)
	}
}

func TestAWaitSeesAThreadThatIsOpenInAnotherProcess(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	f.Child.Then(fake.Say("Ready."), e2e.Bash("touch a"), fake.Say("Declined."))
	editor := f.ACP(nil, "-m", "small")
	id := editor.NewSession()
	editor.Prompt(id, "Stand by")
	editor.On("session/request_permission", func(harness.Value) any { return nil })

	results := f.Results(nil, threadSend(id, "Touch a", "1"), waitForLast(id))

	harness.Contains(t, results[1], "timedOut: false", "is waiting for the user")
}

func TestAMessageThatAHookRefusesIsReturned(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	id := storedThread(f.World, f.Child)
	e2e.UserHooks(f.World, e2e.ShellHook("gate", "user_prompt_submit", `! grep -q FORBIDDEN "$CHRYS_HOOK_PAYLOAD_FILE"`,
		"execution: {mode: blocking, on_error: block}"))
	results := f.Results(nil, threadSend(id, "FORBIDDEN", "1"), waitForLast(id))

	harness.Contains(t, results[1], "could not be delivered", "gate")
	harness.Equal(t, "requests", len(f.Child.Requests()), 1)
}

func TestThreadsThatAnswerEachOtherStopAtTheLimit(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	id := storedThread(f.World, f.Child)
	var keys atomic.Int32
	sender := regexp.MustCompile(`from thread (\w+)`)
	echo := fake.From(func(r fake.Request) fake.Step {
		last := r.Messages[len(r.Messages)-1]
		if last.Role == fake.Tool {
			return fake.Say("Done.")
		}
		to := id
		if found := sender.FindStringSubmatch(strings.Join(r.Texts(fake.User), "")); found != nil {
			to = found[1]
		}
		return threadSend(to, "PING", fmt.Sprint(keys.Add(1)))
	})
	f.Main.Otherwise(echo)
	f.Child.Otherwise(echo)

	f.Run(e2e.Task("Go")...).OK()

	harness.Equal(t, "messages", strings.Count(e2e.Heard(f.Main)+e2e.Heard(f.Child), "PING"), thread.MaxChain)
	results := fmt.Sprint(e2e.LastRequest(f.Main).Texts(fake.Tool), e2e.LastRequest(f.Child).Texts(fake.Tool))
	harness.Contains(t, results, "has led to 50 messages")
}

func TestTheLimitsOfARunBindTheSessionsThatItWakes(t *testing.T) {
	for flag, want := range map[string]string{"--max-steps": "limit of 3 steps", "--max-cost": "its limit is $3"} {
		t.Run(flag, func(t *testing.T) {
			f := e2e.NewFamily(t, threadsOn)
			spender, release := f.Serve(), make(chan struct{})
			spender.Otherwise(fake.Reply(fake.Stall(release), e2e.Bash("echo $RANDOM"), fake.Usage(1000, 0)))
			f.Profile("dear", spender.URL, fake.Chat, "price: {input: 1000, output: 1}")
			f.Profile("cheap", f.Main.URL, fake.Chat, "price: {input: 0.001, output: 0.001}")
			f.Main.Then(fake.Call("thread_create", fake.Args{"prompt": "Work", "model_alias": "dear"}), fake.Say("Begun."))

			p := f.Start(e2e.Task("Go", "-m", "cheap", flag, "3")...)
			p.AwaitOutput("Begun.")
			close(release)

			harness.Contains(t, p.Wait().OK().Stderr, want)
			harness.Equal(t, "requests", len(spender.Requests()), 3)
		})
	}
}

func TestAGoalsBudgetBindsTheThreadsThatItWakes(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	waits := make(chan struct{})
	f.Child.Otherwise(fake.Reply(fake.Stall(waits), e2e.Bash("echo $RANDOM"), fake.Usage(1000, 0)))
	f.Main.Then(
		fake.Reply(fake.Usage(10, 0), fake.Call("thread_create", fake.Args{"prompt": "Work", "model_alias": "small"})),
		fake.From(func(fake.Request) fake.Step {
			close(waits)
			return fake.Reply(fake.Usage(10, 0), waitForLast(""))
		}))

	run := f.Run(e2e.Task("/goal --tokens 2500 Paint the fence", "--max-steps", "6", "--json")...)

	_, goal := goalOf(t, run.Exits(3))
	harness.Equal(t, "the thread's requests", len(f.Child.Requests()), 3)
	harness.Equal(t, "the goal's thousands of tokens", goal.Spent.Tokens/1000, 3)
}

func TestTheUsageOfARunCoversTheThreadsThatItWakes(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	answered := make(chan struct{})
	f.Child.Then(fake.Reply(fake.Stall(answered), e2e.Bash("true"), fake.Usage(1000, 1)), fake.Reply(fake.Say("Done."), fake.Usage(2000, 1)))
	f.Main.Then(
		fake.Reply(fake.Usage(10, 1), fake.Call("thread_create", fake.Args{"prompt": "Work", "model_alias": "small"})),
		fake.From(func(fake.Request) fake.Step {
			close(answered)
			return fake.Reply(fake.Usage(20, 1), fake.Say("Begun."))
		}))

	answer := f.Run(e2e.Task("Go", "--json")...).Answer()

	harness.Equal(t, "answer", answer.Result, "Begun.")
	harness.Equal(t, "tokens in", answer.Usage.Input, 3030)
}

func TestContinueTakesTheUsersSessionAndNotOneThatItWoke(t *testing.T) {
	f := e2e.NewFamily(t, threadsOn)
	earlier, release := storedThread(f.World, f.Child), make(chan struct{})
	f.Child.Otherwise(fake.Reply(fake.Stall(release), fake.Say("Late.")))
	f.Main.Then(threadSend(earlier, "Hi", "1"),
		fake.Call("thread_create", fake.Args{"prompt": "Work", "model_alias": "small"}), fake.Say("Begun."))
	f.Main.Otherwise(fake.Say("Mine."))
	p := f.Start(e2e.Task("Go")...)
	p.AwaitOutput("Begun.")
	close(release)
	p.Wait().OK()

	harness.Equal(t, "answer", f.Run(e2e.Task("Go on", "-c")...).OK().Stdout, "Mine.\n")
	f.Run(e2e.Task("Now you", "-s", earlier)...).OK()
	harness.Equal(t, "once the user went there", f.Run(e2e.Task("Go on", "-c")...).OK().Stdout, "Late.\n")
}
