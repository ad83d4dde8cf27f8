//go:build unix

package chat

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	dashboardKey = "\x1b[24~" // F12
	nextKey      = "\x1d"     // Ctrl+]
	onDashboard  = "icode  Dashboard"
)

// byTask gives each session the script of the task in its first message.
func byTask(w *harness.World, scripts map[string][]fake.Step) *fake.Server {
	model := w.Model(fake.Chat)
	model.Otherwise(fake.From(func(request fake.Request) fake.Step {
		for task, steps := range scripts {
			if regexp.MustCompile(`(?m)` + task + `$`).MatchString(request.Texts(fake.User)[0]) {
				return steps[min(len(request.Texts(fake.Assistant)), len(steps)-1)]
			}
		}
		return fake.Say("No such task.")
	}))
	return model
}

// seeRow waits for texts in the two lines of a session on the dashboard.
func seeRow(chat *harness.Terminal, title string, texts ...string) {
	row := regexp.MustCompile(`(?m)^[ ▌] \S ` + title + `.*\n.*`)
	for _, text := range texts {
		chat.Until(text+" beside "+title, func() bool { return strings.Contains(row.FindString(chat.Screen()), text) })
	}
}

func TestASessionThatIsLeftGoesOnAndKeepsItsDraftAndPlace(t *testing.T) {
	w := harness.New(t)
	release, long := make(chan struct{}), "Top.\n\n"+strings.Repeat("Filler.\n\n", 40)+"Half"
	byTask(w, map[string][]fake.Step{
		"Alpha": {fake.Reply(fake.Say(long), fake.Stall(release), fake.Say(" and whole."))},
		"Beta":  {fake.Say("Beta is ready.")},
	})
	chat := openChat(w)
	chat.Type("Alpha", enter)
	chat.See("Half")
	chat.Type("/new \rBeta\r") // at once: the text is for the session that is still opening
	chat.See("Beta is ready.", "1 working")
	chat.Type("second draft", harness.F1)
	chat.See("Chat Sessions", "2 of 2")
	chat.Type("Alpha")
	chat.See("1 of 2")
	chat.Type(enter)
	chat.See("Half", "Ask anything")
	chat.Type("first draft", "\x1b[1;5H") // Ctrl+Home
	chat.See("Top.")

	chat.Type(dashboardKey)
	seeRow(chat, "Alpha", "Half", "main")
	chat.Type(harness.Down, enter)
	chat.See("› second draft")
	close(release)
	chat.See("“Alpha” is done.")
	chat.Type(nextKey)
	chat.See("› first draft", "Top.")
	chat.Type("\x1b[1;5F") // Ctrl+End
	chat.See("Half and whole.")
}

func TestAHiddenSessionAsksWithoutTakingTheScreen(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	byTask(w, map[string][]fake.Step{
		"Alpha": {fake.Reply(fake.Say("Soon."), fake.Stall(release), e2e.Bash("./one; touch one")), fake.Say("Alpha ran.")},
		"Beta":  {e2e.Bash("./two; touch two"), fake.Say("Beta ran.")},
	})
	chat := openChat(w)
	chat.Type("Alpha", enter)
	chat.See("Soon.")
	slash(chat, "/new")
	chat.See("What shall we work on?", "1 working")
	close(release)
	chat.See("“Alpha” needs you. Ctrl+] goes there.", "● 1 waiting")
	harness.Lacks(t, chat.Screen(), "Approval Required")
	chat.Type("y Beta", enter)
	chat.See("$ ./two", "y allow")

	chat.Type(nextKey + "y") // a key that follows a switch so closely was not meant for what comes up
	chat.See("$ ./one", "y allow")
	harness.Equal(t, "ran unread", w.Exists("one"), false)
	chat.Type("y")
	chat.See("Alpha ran.")
	chat.SeeNo("Esc interrupts") // a turn that ends out of sight needs the user too
	harness.List(t, "ran", []bool{w.Exists("one"), w.Exists("two")}, true, false)
	chat.Type(nextKey)
	chat.See("$ ./two", "y allow")
	chat.Type("n")
	chat.See("Beta ran.")
	chat.Type(nextKey)
	chat.See("No other session needs you.")
	harness.Equal(t, "declined", w.Exists("two"), false)
}

func TestTheDashboardStartsTasksAndAnswersThem(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "one\ntwo\n")
	model := byTask(w, map[string][]fake.Step{
		"Alpha": {
			fake.Reply(fake.Usage(100_000, 0), e2e.ReadFile("a.txt")), e2e.EditFile("a.txt", "two", "2\n3"),
			e2e.Bash("./check; echo new > b.txt"), fake.Say("**Alpha** is ready.\n\nMore."),
		},
		"Beta":  {e2e.BadRequest()},
		"Gamma": {askDatabase(), fake.Say("Noted.")},
	})
	w.Profile("priced", model.URL, fake.Chat, "price: {input: 10, output: 0}")
	chat := w.Chat("-m", "priced", "--start", "Alpha", "--start", "Beta")
	chat.See(onDashboard, "1 waiting", "1 failed")
	seeRow(chat, "Alpha", "Allow: shell ./check", "+2 -1", "$1.0", "main")
	seeRow(chat, "Beta", "rejected the request for")

	chat.Type(harness.Tab)
	chat.See("Approval Required", "Esc back")
	chat.Type(harness.Esc)
	chat.See("Tab Answer")
	chat.Type(harness.Tab)
	chat.See("y allow")
	chat.Type("y")
	seeRow(chat, "Alpha", "Alpha is ready.", "+3 -1")

	chat.Type("Gamma", enter)
	seeRow(chat, "Gamma", "Which database?")
	chat.Type(harness.Tab)
	chat.See("Postgres", "Esc back")
	chat.Type("2", enter, "shop", enter)
	chat.See("Submit answers")
	chat.Type(enter)
	seeRow(chat, "Gamma", "Noted.")
	harness.Contains(t, string(e2e.LastRequest(model).Body), "A: Postgres", "A: shop")
}

func TestLeavingWithTurnsRunningAsksAndAllCanBeResumed(t *testing.T) {
	w := harness.New(t)
	stalls := []fake.Step{fake.Reply(fake.Say("Begun"), fake.Stall(nil)), fake.Say("Taken up.")}
	byTask(w, map[string][]fake.Step{"Alpha": stalls, "Beta": stalls})
	chat := w.Chat("--start", "Alpha", "--start", "Beta")
	seeRow(chat, "Alpha", "Begun")
	seeRow(chat, "Beta", "Begun")
	chat.Type("half a task", harness.Ctrl('q'))
	chat.See("Leaving interrupts 2 turns", "· Alpha", "· Beta")
	chat.Type("n")
	chat.SeeNo("Leaving interrupts")
	chat.Type(harness.Ctrl('q'))
	chat.See("Leaving interrupts")
	chat.Type("y")
	chat.Wait().OK()
	chat.See("half a task", "To continue “Beta”")

	ways := regexp.MustCompile(`icode -s (\w{12})`).FindAllStringSubmatch(chat.Screen(), -1)
	harness.Equal(t, "ways back", len(ways), 2)
	for _, way := range ways {
		again := openChat(w, "-s", way[1])
		again.See("Begun", "Interrupted")
		converse(again, "Go on", "Taken up.")
	}
}

func TestClosingASessionOnTheDashboardFreesIt(t *testing.T) {
	w := harness.New(t)
	byTask(w, map[string][]fake.Step{
		"Alpha": {fake.Reply(fake.Say("Begun"), fake.Stall(nil)), fake.Say("Elsewhere.")},
		"Beta":  {fake.Say("Beta is ready.")},
		"Gamma": {fake.Say("Gamma is ready.")},
	})
	chat := w.Chat("--start", "Alpha", "--start", "Beta", "--start", "Gamma")
	seeRow(chat, "Alpha", "Begun")
	chat.See("2 done")
	chat.Type(harness.Ctrl('x'))
	chat.See("Leaving interrupts 1 turn")
	chat.Type("y")
	chat.SeeNo("Alpha")
	records := e2e.StoredSessions(w)
	alpha := records[slices.IndexFunc(records, func(r ports.SessionRecord) bool { return r.Title == "Alpha" })]
	var run harness.Result
	chat.Until("the session to be free", func() bool {
		run = w.Run(e2e.Task("Go on", "-s", alpha.ID)...)
		return !strings.Contains(run.Stderr, "another")
	})
	harness.Equal(t, "answer", run.OK().Stdout, "Elsewhere.\n")

	chat.Type(harness.F1)
	chat.See("Chat Sessions")
	chat.Type("Beta")
	chat.See("1 of 3")
	chat.Type(harness.Ctrl('d'))
	chat.See("Delete this session?")
	chat.Type("y")
	chat.See("0 of 2")
	chat.Type(harness.Esc)
	chat.SeeNo("Beta")
	chat.Type(harness.Ctrl('x'))
	chat.See("This is the only session.")
}

func TestASessionThatCannotOpenLeavesTheUserWhereTheyWere(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("First answer."))
	chat := openChat(w)
	converse(chat, "One", "First answer.")
	chat.Type("/resume ffffffff \rtyped ahead")
	chat.See("ffffffff", "First answer.", "typed ahead")

	chat.Type(harness.Ctrl('c'), "/new \r/new \r") // a session in which nothing was said is not kept
	chat.See("What shall we work on?", ready)
	chat.Type(dashboardKey)
	chat.See("New 1", "Done 1")
}

func TestTheUsersOwnKeysComeBeforeTheDashboards(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.WriteConfig("keys.yaml", "man: f12\n")
	chat := openChat(w)
	chat.Type(dashboardKey)
	chat.See("Commands and keys")
	chat.Type(harness.Esc)
	slash(chat, "/dashboard")
	chat.See(onDashboard)
	harness.Lacks(t, chat.Raw(), "default keys")
}

func TestOneKeyStartsATaskInAWorktree(t *testing.T) {
	w := harness.New(t)
	write := []fake.Step{fake.Call("write_file", fake.Args{"path": "new.txt", "content": "new\n"}), fake.Say("Written.")}
	byTask(w, map[string][]fake.Step{"Alpha": write, "Beta": write})
	chat := openChat(w)
	chat.Type(dashboardKey, "Alpha", harness.Ctrl('t'))
	chat.See("commit", "› Alpha") // there is none yet, so the task comes back

	w.Git("commit", "--allow-empty", "--message=Start")
	chat.Type(harness.Ctrl('t'))
	seeRow(chat, "Alpha", "Written.", "+1", "icode/")
	harness.Equal(t, "in the checkout", w.Exists("new.txt"), false)

	chat.Type(enter)
	chat.See(ready)
	chat.Type(dashboardKey, "Beta", enter) // a task never moves into the worktree of another
	seeRow(chat, "Beta", "Written.", "main")
	harness.Equal(t, "in the checkout", w.Exists("new.txt"), true)
}

func TestAThreadIsAnsweredOnTheDashboard(t *testing.T) {
	w := harness.New(t)
	byTask(w, map[string][]fake.Step{
		"Alpha": {fake.Call("thread_create", fake.Args{"prompt": "Beta", "title": "Helper"}), fake.Say("Asked.")},
		"Beta":  {e2e.Bash("./build; touch built"), fake.Say("Built.")},
	})
	e2e.AddSettings(w, "thread_communication.enabled: true")
	chat := w.Chat("--start", "Alpha")
	seeRow(chat, "Helper", "Allow: shell ./build")
	chat.Type(harness.Tab)
	chat.See("y allow")
	chat.Type("y")
	seeRow(chat, "Helper", "Built.")
	harness.Equal(t, "ran", w.Exists("built"), true)
	chat.Type(enter)
	chat.See("Built.", ready)
}
