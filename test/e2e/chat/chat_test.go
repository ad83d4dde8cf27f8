//go:build unix

package chat

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	enter = harness.Enter
	// ready shows once a session is open.
	ready = "% context"
)

// openChat starts the chat and waits for its session.
func openChat(w *harness.World, args ...string) *harness.Terminal {
	chat := w.Chat(args...)
	chat.See(ready)
	return chat
}

// converse sends a prompt and waits for the end of the turn that shows an answer.
func converse(chat *harness.Terminal, prompt, answer string) {
	chat.Type(prompt, enter)
	chat.See(answer)
	chat.SeeNo("Esc interrupts")
}

// slash runs a command that takes no choice from the completion list.
func slash(chat *harness.Terminal, line string) {
	chat.Paste(line + " ")
	chat.Type(enter)
}

// leave quits, and returns the id of the session that the farewell names.
func leave(chat *harness.Terminal) string {
	chat.Type(harness.Ctrl('q'))
	chat.Wait().OK()
	chat.Restored()
	chat.See("icode -s ")
	return regexp.MustCompile(`icode -s (\w{12})`).FindStringSubmatch(chat.Screen())[1]
}

func TestChatAnswersAndCanBeResumed(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Reply(fake.Usage(1200, 34), fake.Say("It is **blue**.")), fake.Say("Still blue."))
	chat := openChat(w)
	chat.See("~/project · main", "manual", "Code Agent", "fake")

	converse(chat, "What colour is the sky?", "It is blue.")
	chat.See("1.2k tokens")
	id := leave(chat)

	chat = openChat(w, "-s", id)
	chat.See("It is blue.")
	converse(chat, "And now?", "Still blue.")
	harness.Contains(t, e2e.UserTexts(model), "What colour is the sky?", "And now?")
	leave(chat)

	chat = openChat(w, "--continue")
	chat.See("Still blue.")
	harness.Equal(t, "session", leave(chat), id)
}

func TestChatTakesAPromptBeforeItsSessionIsOpen(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Heard."))
	chat := w.Chat("--continue")
	chat.See("Ask anything")
	converse(chat, "Early", "Heard.")
}

func TestChatFlagsChooseAgentModelAndDirectory(t *testing.T) {
	w := harness.New(t)
	w.Profile("other", w.Serve().URL, fake.Chat)
	w.Write("sub/note.txt", "")
	openChat(w, "-a", "QA", "-m", "other", "-C", "sub").See("Q&A", "other", "~/project/sub")
}

func TestChatReportsBadFlagsInTheShell(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	for _, flag := range []string{"-s", "-a", "-m", "-C"} {
		chat := w.Chat(flag, "abcdef")
		chat.Wait().Exits(1)
		chat.Restored()
		chat.See("Error:", "abcdef")
	}
}

func TestChatWithoutATerminalPointsToRun(t *testing.T) {
	harness.Contains(t, harness.New(t).Run().Exits(1).Stderr, "needs a terminal", "icode -p")
}

func TestChatSteersATurnAndTakesTextBack(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "a")
	release := make(chan struct{})
	model := w.Model(fake.Chat, fake.Reply(fake.Say("Looking."), fake.Stall(release), e2e.ReadFile("a.txt")), fake.Say("Done."))
	chat := openChat(w)
	chat.Type("Go", enter)
	chat.See("Looking.")

	chat.Type("use tabs", enter)
	chat.See("Queued  use tabs")
	chat.Type(harness.Esc)
	chat.See("│ › use tabs")
	chat.SeeNo("Queued")
	chat.Type(harness.Ctrl('c'), "use spaces", enter)
	chat.See("Queued  use spaces")
	close(release)

	chat.See("Done.")
	harness.Contains(t, e2e.UserTexts(model), "use spaces")
	harness.Lacks(t, e2e.UserTexts(model), "use tabs")
}

func TestChatInterruptsAndRetries(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Reply(fake.Say("Half"), fake.Stall(nil)), fake.Say("Whole."))
	chat := openChat(w)
	chat.Type("Go", enter)
	chat.See("Half")
	slash(chat, "/clear")
	chat.See("Wait for the turn to end", "› /clear")

	chat.Type(harness.Ctrl('c'), harness.Esc)
	chat.See("Interrupted")
	slash(chat, "/retry")
	chat.See("Whole.")
}

func TestChatKeepsTheDraftThroughErrors(t *testing.T) {
	w := harness.New(t)
	model := w.Serve()
	w.Profile("small", model.URL, fake.Chat, "max_context_tokens: 2000", "max_output_tokens: 100")
	chat := openChat(w, "-m", "small")

	chat.Type("/sesions", enter) // the list offers what was meant, and runs nothing unseen
	chat.See("› /sessions")
	chat.SeeNo("Chat Sessions")
	chat.Type(enter)
	chat.See("Chat Sessions")
	chat.Type(harness.Esc)
	slash(chat, "/renmae this")
	chat.See("Did you mean /rename?", "› /renmae this")

	chat.Type(harness.Ctrl('c'))
	chat.Paste(strings.Repeat("word ", 4000) + "last")
	chat.Type(enter)
	chat.See("The prompt is about")
	chat.Type(harness.Ctrl('q'))
	chat.Wait().OK()
	chat.Until("the draft in the shell", func() bool { return strings.Contains(chat.Raw(), "word word last") })
	harness.Equal(t, "requests", len(model.Requests()), 0)
}

func TestChatAsksBeforeARiskyCommand(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("./build.sh"), fake.Say("Built."))
	harness.Must(t, os.Chmod(w.Write("build.sh", "#!/bin/sh\ntouch built\n"), 0o755))
	chat := openChat(w)
	chat.Type("Build", enter)
	chat.See("Approval Required", "./build.sh")
	harness.Equal(t, "ran unasked", w.Exists("built"), false)

	decide(chat, " Allow ")
	chat.See("Built.")
	harness.Equal(t, "ran", w.Exists("built"), true)
}

func TestChatQuestionClosesWithItsTurn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("./deploy.sh"))
	chat := openChat(w)
	chat.Type("Deploy", enter)
	chat.See("Approval Required")
	chat.Type(harness.Ctrl('b'))
	chat.SeeNo("Approval Required")
	chat.See("Interrupted")
}

func TestChatModes(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := openChat(w)
	for _, mode := range []string{"auto", "plan", "manual"} {
		chat.Type(harness.ShiftTab)
		chat.See("● " + mode)
	}
	harness.Lacks(t, w.Read(w.Config+"/settings.yaml"), "default_mode")

	slash(chat, "/approval bypass")
	chat.See("● bypass")
	chat.Until("the saved mode", func() bool { return strings.Contains(w.Read(w.Config+"/settings.yaml"), "default_mode: auto") })
	openChat(w).See("● auto")
}

func TestChatSwitchesSessions(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("First answer."), fake.Say("Second answer."))
	chat := openChat(w)
	converse(chat, "One", "First answer.")
	slash(chat, "/rename Alpha")
	chat.See("icode  Alpha")

	slash(chat, "/new")
	chat.SeeNo("First answer.")
	converse(chat, "Two", "Second answer.")
	slash(chat, "/resume")
	chat.See("First answer.", "icode  Alpha")

	slash(chat, "/clear")
	chat.See("Delete this session?")
	chat.Type("y")
	chat.See("What shall we work on?")
	harness.Lacks(t, w.Run("sessions").OK().Stdout, "Alpha")

	chat.Type(harness.F1)
	chat.See("Two")
	chat.Type(enter)
	chat.See("Second answer.")
}

func TestChatSwitchesModelAndAgent(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("From the first."))
	other := w.Serve(fake.Say("From the other."))
	w.Profile("other", other.URL, fake.Messages)
	chat := openChat(w)
	converse(chat, "One", "From the first.")

	chat.Type("$oth")
	chat.See("anthropic/other-model")
	chat.Type(enter)
	slash(chat, "/agent QA")
	chat.See("Q&A Agent · other")
	converse(chat, "Two", "From the other.")
	harness.Contains(t, e2e.UserTexts(other), "One", "Two")
}

func TestChatChangesDirectory(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Here."))
	w.Write("my lib/marker.txt", "")
	chat := openChat(w)

	slash(chat, "/cd nowhere")
	chat.See("does not exist")
	slash(chat, `/cd "my lib"`)
	chat.See("~/project/my lib · main")
	converse(chat, "!ls", "marker.txt")

	harness.Must(t, os.RemoveAll(w.Path("my lib")))
	chat.Type("Where?", enter)
	chat.See("no longer exists")
	chat.Type(harness.Esc)
	chat.See("› Where?")
	harness.Equal(t, "requests", len(model.Requests()), 0)
}

func TestChatWithNoModelOffersSetup(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fake.Say("Hello there."))
	chat := w.Chat()
	chat.See("Ollama")
	chat.Type(harness.Esc)
	chat.See("icode needs a model")
	chat.Resize(140, 40)
	chat.See("Context")
	chat.SeeNo("0 / 0")

	chat.Type("Hi", enter)
	chat.See("No session is open", "› Hi")
	w.Profile("late", model.URL, fake.Chat)
	chat.Type(harness.Ctrl('c'))
	slash(chat, "/model late")
	converse(chat, "Hi", "Hello there.")
}

func TestChatResumesASessionWhoseDirectoryIsGone(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("From before."))
	w.Write("old/a.txt", "")
	id := w.Run(e2e.Task("Hi", "-C", "old", "--json")...).Answer().SessionID
	harness.Must(t, os.RemoveAll(w.Path("old")))

	chat := w.Chat("-s", id)
	chat.See("no longer exists", "Use this folder")
	chat.Type(enter)
	chat.See("From before.", ready)
}

func TestChatLeavesABusySessionAlone(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Mine."), fake.Say("Still here."))
	converse(openChat(w), "Hi", "Mine.")

	w.Chat("--continue").Wait().Exits(1)
	second := openChat(w)
	slash(second, "/resume")
	second.See("another")
	converse(second, "Hi", "Still here.")
}

func TestChatOffersThePlanAndCarriesItOut(t *testing.T) {
	w := harness.New(t)
	write := fake.Call("write_file", fake.Args{"path": "a.txt", "content": "a"})
	w.Model(fake.Chat, write, fake.Say("# Proposed plan\nI will write a.txt."), write, fake.Say("Written."))
	chat := openChat(w)
	chat.Type(harness.ShiftTab, harness.ShiftTab, "Plan it", enter)
	chat.See("● plan", "Carry out this plan?")
	harness.Equal(t, "written in plan mode", w.Exists("a.txt"), false)

	chat.See("y accept")
	chat.Click(" Accept ")
	chat.See("Written.", "● manual")
	harness.Equal(t, "written", w.Exists("a.txt"), true)
}
