package soak

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	fake "icode/test/fakemodel"

	"icode/test/e2e"
)

// The first words of a prompt tell the model how to behave.
const (
	calm   = "soak calm"   // answer
	rough  = "soak rough"  // do anything that ends by itself
	doomed = "soak doomed" // a cancel will come, so also do what never ends
)

// move is one thing that the model can do with a request.
type move struct {
	name   string
	weight int
	step   fake.Step
}

// model picks its moves from a random sequence that belongs to the prompt, so
// that a seed gives the same moves however the sessions interleave.
type model struct {
	mu    sync.Mutex
	dice  map[string]*rand.Rand
	moves map[string]int // how often each was made
}

func (m *model) answer(request fake.Request) fake.Step {
	prompt := lastPrompt(request)
	// News of a goal may quote an earlier prompt after the calm one, which is a session's last.
	if prompt == "" || strings.Contains(strings.Join(request.Texts(fake.User), "\n"), calm) {
		return fake.Say("Calm.")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.dice[prompt] == nil {
		hash := fnv.New64()
		hash.Write([]byte(prompt))
		m.dice[prompt] = rand.New(rand.NewPCG(hash.Sum64(), 0))
	}
	dice := m.dice[prompt]
	moves := slices.Concat(work(dice), faults(dice))
	if slices.Contains(request.Tools, "agent_run") {
		moves = append(moves, delegations(prompt, dice)...)
	}
	if strings.HasPrefix(prompt, doomed) {
		moves = append(moves, hangs()...)
	}
	chosen := pick(dice, moves)
	m.moves[chosen.name]++
	return chosen.step
}

func lastPrompt(request fake.Request) string {
	for _, text := range slices.Backward(request.Texts(fake.User)) {
		if at := strings.LastIndex(text, "soak "); at >= 0 {
			line, _, _ := strings.Cut(text[at:], "\n")
			return line
		}
	}
	return ""
}

func pick(dice *rand.Rand, moves []move) move {
	var hat []move
	for _, m := range moves {
		hat = append(hat, slices.Repeat([]move{m}, m.weight)...)
	}
	return hat[dice.IntN(len(hat))]
}

func bash(command string) fake.Step { return fake.Call("bash", fake.Args{"command": command}) }

func work(dice *rand.Rand) []move {
	n := dice.IntN(1000)
	file := fmt.Sprint("file", n%8, ".txt")
	return []move{
		{"answer", 8, fake.Reply(fake.Think("Enough."), fake.Say("Done."))},
		{"slow answer", 2, fake.Reply(fake.Pace(time.Millisecond), fake.Say(strings.Repeat("word ", 100)))},
		{"command", 3, bash(fmt.Sprintf("seq %d | sort; exit %d", n*50, n%2))},
		{"command that leaves a child", 1, bash(fmt.Sprintf("sleep 600 & echo %d", n))},
		{"command that times out", 1, fake.Call("bash", fake.Args{"command": "sleep 600 | cat", "timeout": 1})},
		{"background job", 1, fake.Call("bash", fake.Args{"command": "echo started; sleep 600", "background": true})},
		{"job with a terminal", 1, fake.Reply(e2e.StartTTY(e2e.EvalLoop),
			fake.Call("shell_job", fake.Args{"action": "write", "job": 1 + n%2, "input": "seq 500\n", "wait": 0}))},
		{"edit for the language server", 2, toyEdit(n)},
		{"question for the language server", 1, e2e.CodeIntel("references", "total")},
		{"file tools", 3, fake.Reply(
			fake.Call("write_file", fake.Args{"path": file, "content": fmt.Sprint(n), "overwrite": true}),
			fake.Call("read_file", fake.Args{"path": file}), fake.Call("grep", fake.Args{"pattern": "1"}))},
		{"MCP call", 3, fake.Reply(fake.Call("query", fake.Args{"n": n}), fake.Call("long", nil))},
		{"MCP crash", 1, fake.Call("crash", nil)},
	}
}

func toyEdit(n int) fake.Step {
	return fake.Call("write_file", fake.Args{"path": fmt.Sprint("new", n, ".toy"), "content": fmt.Sprint("use a", n)})
}

func faults(dice *rand.Rand) []move {
	noise := make([]byte, 1+dice.IntN(2000))
	for i := range noise {
		noise[i] = byte(dice.Uint32())
	}
	return []move{
		{"stall", 1, fake.Stall(nil)},
		{"stall", 1, fake.Reply(fake.Say("So far"), fake.Stall(nil))},
		{"reset", 1, fake.Cut()},
		{"reset", 1, fake.Reply(bash("true"), fake.Cut())},
		{"early end", 1, fake.Reply(fake.Say("So far"), fake.Unfinished())},
		{"garbage", 1, fake.Raw(string(noise))},
		{"garbage", 1, fake.Reply(fake.Say("So far"), fake.Raw("data: {"+string(noise)+"\n\n"), fake.Say("and on"))},
		{"garbage call", 1, fake.Reply(fake.CallText("bash", `{"command": [`), fake.Call("no_such_tool", nil))},
		{"error", 1, fake.Fail(http.StatusInternalServerError, "api_error", "Broken.")},
		{"error", 1, fake.Reply(fake.Say("So far"), fake.Fail(http.StatusOK, "overloaded_error", "Busy."))},
	}
}

func delegations(prompt string, dice *rand.Rand) []move {
	child := func(profile string, background bool) fake.Step {
		return fake.Call("agent_run", fake.Args{
			"profile": profile, "description": "Help",
			"prompt": fmt.Sprint(prompt, "/", dice.Uint32()), "background": background,
		})
	}
	return []move{
		{"two sub-agents", 2, fake.Reply(child("General", false), child("General", false))},
		{"background sub-agent", 1, child("General", true)},
		{"sub-agent in a worktree", 1, child("apart", dice.IntN(4) == 0)},
	}
}

func hangs() []move {
	return []move{
		{"command that hangs", 2, bash("sleep 600 | cat")},
		{"command that ignores SIGTERM", 2, bash("trap '' TERM; sleep 600 & wait")},
		{"MCP call that hangs", 2, fake.Call("hang", nil)},
	}
}
