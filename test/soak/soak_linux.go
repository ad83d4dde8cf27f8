package soak

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	sessionsAtOnce  = 12
	turnsPerSession = 3
	latestCancel    = 800 * time.Millisecond
	// watchdogs is the one child that stays: it ends the others if icode is killed.
	watchdogs = 1
	// settling is how long what is ending may take to go. It only matters when something leaks.
	settling = 30 * time.Second
)

type soak struct {
	t       *testing.T
	world   *harness.World
	editor  *harness.Editor
	dice    *rand.Rand
	model   model
	counted bool // the process reports its goroutines

	prompts []string       // their request ids
	endings map[string]int // of the turns
	goals   int
}

// Run soaks the world's binary for one round, or for as long as ICODE_SOAK says.
// With countGoroutines, that binary must call ReportGoroutines.
func Run(t *testing.T, w *harness.World, countGoroutines bool) {
	length, seed := wanted(t)
	s := &soak{
		t: t, world: w, dice: rand.New(rand.NewPCG(seed, 0)), counted: countGoroutines, endings: map[string]int{},
		model: model{dice: map[string]*rand.Rand{}, moves: map[string]int{}},
	}
	w.Setenv("CHRYS_MAX_TRANSIENT_RETRIES", "1")
	w.Model(fake.Chat)
	w.WriteConfig("agents/apart.md", "---\nname: apart\ndescription: Works apart.\nisolation: worktree\n---\nWork.\n")
	startProject(w)
	s.editor = w.ACP(nil, "--approval", "bypass")

	s.round(1, 0)
	before := s.idle()
	rounds := 0
	for end := time.Now().Add(length); !t.Failed() && (rounds == 0 || time.Now().Before(end)); rounds++ {
		s.round(sessionsAtOnce, turnsPerSession)
		s.awaitNoMoreThan(before)
	}
	after := s.holdings()
	s.editor.Quit().OK()
	for _, process := range after.processes {
		harness.Eventually(t, process+" to end with icode", func() bool { return ended(process) })
	}
	s.checkOneEndEach()
	w.Run("worktrees", "prune", "--force").OK()
	checkNoWorktree(t, w)
	t.Logf("seed %d: %d sessions, %d turns, %d goals\nendings: %v\nmoves: %v\nbefore: %v\nafter: %v",
		seed, rounds*sessionsAtOnce, len(s.prompts), s.goals, s.endings, s.model.moves, before, after)
}

// wanted reads how long to soak, and the seed.
func wanted(t *testing.T) (length time.Duration, seed uint64) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("ICODE_SOAK"), "0s"))
	harness.Must(t, err)
	seed, err = strconv.ParseUint(cmp.Or(os.Getenv("ICODE_SOAK_SEED"), "1"), 10, 64)
	harness.Must(t, err)
	return length, seed
}

// startProject makes a trusted project with a commit, and with a file for the language server.
func startProject(w *harness.World) {
	w.Write("main.toy", "def total = 1\nuse total\n")
	w.Git("add", ".")
	w.Git("commit", "-qm", "Start")
	w.Run("trust").OK()
}

// round takes new sessions through rough turns, shows that they go on, and closes them.
// It has a server of its own, so that no connection has a reason to outlive it.
func (s *soak) round(count, turns int) {
	server := s.world.Serve()
	defer server.Close()
	server.Otherwise(fake.From(s.model.answer))
	s.world.Profile("fake", server.URL, fake.Chat)
	for _, format := range fake.Formats() {
		s.world.Profile(string(format), server.URL, format, "http_read_timeout: 0.5", "http_max_retries: 1", fmt.Sprint("stream: ", s.dice.IntN(4) > 0))
	}
	habits := []string{"pull", "pull", "push", "crash", "garbage"}
	e2e.ToyServer(s.world, habits[s.dice.IntN(len(habits))])
	sessions := make([]string, count)
	for i := range sessions {
		sessions[i] = s.editor.Call("session/new", s.opening()).Text("sessionId")
	}
	for turn := range turns {
		s.roughTurns(sessions, turn == turns-1)
	}
	for _, session := range sessions {
		s.calmTurn(session)
		s.editor.Call("session/close", harness.Object{"sessionId": session})
	}
	stored := s.opening()
	stored["sessionId"] = sessions[0]
	s.editor.Call("session/load", stored)
	s.calmTurn(sessions[0])
	s.editor.Call("session/close", harness.Object{"sessionId": sessions[0]})
}

func (s *soak) opening() harness.Object {
	self, err := os.Executable()
	harness.Must(s.t, err)
	args := fakemcp.Config{Tools: fakemcp.Tools("query", "long", "crash", "hang")}.Args()
	return harness.Object{"cwd": s.world.Dir, "mcpServers": []harness.Object{{"name": "local", "command": self, "args": args, "env": []string{}}}}
}

func (s *soak) prompt(session, model, text string) string {
	s.editor.Call("session/set_model", harness.Object{"sessionId": session, "modelId": model})
	id := s.editor.Send("session/prompt", harness.Says(session, text))
	s.prompts = append(s.prompts, id)
	return id
}

func (s *soak) calmTurn(session string) {
	harness.Equal(s.t, "a calm turn's end", s.editor.Result(s.prompt(session, "fake", calm)).Text("stopReason"), "end_turn")
	s.endings["calm"]++
}

// roughTurns runs a turn in each session at once, and cancels about half at random moments.
// With goals, some pursue one over several turns.
func (s *soak) roughTurns(sessions []string, goals bool) {
	var cancels sync.WaitGroup
	defer cancels.Wait() // so that none hits the next turn
	var ids []string
	for _, session := range sessions {
		kind, formats := []string{rough, doomed}[s.dice.IntN(2)], fake.Formats()
		text := fmt.Sprint(kind, " ", s.dice.Uint64())
		if goals && s.dice.IntN(3) == 0 {
			text = "/goal --turns 2 " + text
			s.goals++
		}
		ids = append(ids, s.prompt(session, string(formats[s.dice.IntN(len(formats))]), text))
		if kind == doomed {
			moment := time.After(time.Duration(s.dice.Float64() * s.dice.Float64() * float64(latestCancel)))
			cancels.Go(func() {
				<-moment
				s.editor.Notify("session/cancel", harness.Object{"sessionId": session})
			})
		}
	}
	for _, id := range ids {
		reply := s.editor.Reply(id)
		s.endings[cmp.Or(reply.Text("result.stopReason"), "failed: "+reply.Text("error.data.code"))]++
	}
}

func (s *soak) checkOneEndEach() {
	replies := map[string]int{}
	for _, message := range s.editor.Received() {
		if message.Text("method") == "" {
			replies[message.Text("id")]++
		}
		if strings.Contains(message.String(), "panic") {
			s.t.Errorf("something panicked: %s", message)
		}
	}
	for _, id := range s.prompts {
		harness.Equal(s.t, "replies to "+id, replies[id], 1)
	}
	open := map[string]bool{}
	for _, params := range s.editor.Sent("session/update") {
		if status := params.Text("update.status"); status != "" {
			open[params.Text("sessionId")+" "+params.Text("update.toolCallId")] = status != "completed" && status != "failed"
		}
	}
	for call, isOpen := range open {
		harness.Equal(s.t, "call "+call+" left open", isOpen, false)
	}
}

// holdings is what icode has, and must give back.
type holdings struct{ goroutines, descriptors, processes []string }

func (h holdings) String() string {
	return fmt.Sprintf("%d goroutines, %d descriptors, %d processes", len(h.goroutines), len(h.descriptors), len(h.processes))
}

func (s *soak) holdings() holdings {
	h := holdings{descriptors: descriptors(s.editor.Pid()), processes: processes(s.editor.Pid(), s.world.Home)}
	if s.counted {
		h.goroutines = s.goroutines()
	}
	return h
}

// idle is what icode holds at rest.
func (s *soak) idle() (h holdings) {
	last, unchanged := "", 0
	harness.Eventually(s.t, "icode to come to rest", func() bool {
		if h = s.holdings(); h.String() != last {
			last, unchanged = h.String(), 0
		}
		unchanged++
		return unchanged > 20
	})
	return h
}

func (s *soak) awaitNoMoreThan(before holdings) {
	deadline := time.Now().Add(settling)
	harness.Eventually(s.t, "icode to come to rest", func() bool {
		now := s.holdings()
		if len(now.goroutines) <= len(before.goroutines) && len(now.descriptors) <= len(before.descriptors) && len(now.processes) <= watchdogs {
			return true
		}
		if time.Now().After(deadline) {
			s.t.Errorf("icode went from %v to %v\nprocesses: %q\ndescriptors: %q, from %q\n%s",
				before, now, now.processes, now.descriptors, before.descriptors, strings.Join(now.goroutines, "\n\n"))
		}
		return s.t.Failed()
	})
}
