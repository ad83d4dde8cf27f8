package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const stepsPerTask = 3

// worker is a model that does the latest task of a conversation in steps. Each step has a name of its
// own, and leaves a file of that name and a line in a ledger, so that a loss or a repeat shows.
type worker struct {
	t      *testing.T
	ledger string
	tasks  *regexp.Regexp

	mu    sync.Mutex
	dice  *rand.Rand
	steps int
	// results and heard are what the latest request of each conversation held.
	results map[conversation][]string
	heard   map[conversation]string
	// instead, if set, may answer in the worker's place.
	instead func(fake.Request) (step fake.Step, answers bool)
}

type conversation struct{ model, firstTask string }

func newWorker(t *testing.T, w *harness.World, seed uint64) *worker {
	return &worker{
		t: t, ledger: w.Write(filepath.Join(w.Home, "ledger"), ""), tasks: regexp.MustCompile(`task-\d+-\B`),
		dice: rand.New(rand.NewPCG(seed, 2)), results: map[conversation][]string{}, heard: map[conversation]string{},
	}
}

func (m *worker) answer(request fake.Request) fake.Step {
	m.mu.Lock()
	defer m.mu.Unlock()
	heard, results := strings.Join(request.Texts(fake.User), "\n"), request.Texts(fake.Tool)
	tasks := m.tasks.FindAllString(heard, -1)
	if len(tasks) == 0 {
		m.t.Errorf("a request has lost its task: %s", heard)
		return fake.Say("What?")
	}
	key, task := conversation{request.Model, tasks[0]}, tasks[len(tasks)-1]
	if before := m.results[key]; len(results) < len(before) || !slices.Equal(results[:len(before)], before) {
		m.t.Errorf("the results of %v went from %q to %q", key, before, results)
	}
	m.results[key], m.heard[key] = results, heard
	if m.instead != nil {
		if step, answers := m.instead(request); answers {
			return step
		}
	}
	done := strings.Count(strings.Join(results, "\n"), "did "+task)
	hasGoal, afterCall := slices.Contains(request.Tools, "goal"), request.Messages[len(request.Messages)-1].Role == fake.Tool
	switch {
	case hasGoal && afterCall && m.dice.IntN(2) == 0:
		return fake.Say("So far.")
	case done < stepsPerTask:
		return m.step(task)
	case hasGoal && !afterCall:
		return e2e.ReportGoal("complete")
	}
	return fake.Say("Finished " + task)
}

// step may also start what must not outlive icode: a job, or the language server.
func (m *worker) step(task string) fake.Step {
	m.steps++
	name := fmt.Sprint(task, m.steps)
	step := bash(fmt.Sprintf("echo %s >%[1]s.txt && echo %[1]s >>'%s' && echo 'did' %[1]s", name, m.ledger))
	extras := []fake.Step{e2e.StartJob("trap '' HUP; sleep 600"), e2e.StartTTY(e2e.EvalLoop), toyEdit(m.steps)}
	if i := m.dice.IntN(2 * len(extras)); i < len(extras) {
		return fake.Reply(extras[i], step)
	}
	return step
}

// ran lists the steps that have run, of the tasks whose names start so.
func (m *worker) ran(task string) []string {
	ledger, err := os.ReadFile(m.ledger)
	harness.Must(m.t, err)
	return slices.DeleteFunc(strings.Fields(string(ledger)), func(name string) bool { return !strings.HasPrefix(name, task) })
}

// checkLedger fails if a step has run twice, and counts them.
func (m *worker) checkLedger() int {
	seen := map[string]bool{}
	for _, name := range m.ran("") {
		harness.Equal(m.t, name+" ran twice", seen[name], false)
		seen[name] = true
	}
	return len(seen)
}

func (m *worker) checkFinished(task string) {
	if ran := m.ran(task); len(ran) < stepsPerTask {
		m.t.Errorf("%s has ended after the steps %q", task, ran)
	}
}

// lastHeard is all that the user and others have said in the conversation that began with a task, if one has.
func (m *worker) lastHeard(task string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard[conversation{"fake-model", task}]
}

func (m *worker) answerInstead(answer func(fake.Request) (step fake.Step, answers bool)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.instead = answer
}
