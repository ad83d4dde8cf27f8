package trajectory_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/adapters/shellparse"
	"icode/domain/trajectory"
	"icode/ports"
)

// story writes a session's items. Each step first lets some seconds pass.
type story struct {
	ports.SessionTree
	now  time.Time
	turn int
}

func (s *story) add(seconds int, item ports.Item) *story {
	s.now = s.now.Add(time.Duration(seconds) * time.Second)
	item.Seq, item.Turn, item.At = len(s.Items)+1, s.turn, s.now
	s.Items = append(s.Items, item)
	return s
}

func begin() *story { return (&story{now: time.Unix(1e9, 0)}).ask(0) }

func (s *story) ask(seconds int) *story {
	s.turn++
	return s.add(seconds, ports.Item{User: &ports.UserMessage{Text: "Go"}})
}

// reply has a call with the ids 0, 1 and so on for each of the arguments.
func (s *story) reply(seconds int, arguments ...string) *story {
	reply := ports.Reply{Stop: ports.StopDone, Usage: ports.Usage{Input: 100, Output: 10}}
	for i, text := range arguments {
		call := ports.ToolCall{ID: fmt.Sprint(i), Name: "tool", Arguments: text}
		reply.Parts = append(reply.Parts, ports.Part{Kind: ports.PartCall, Call: &call})
	}
	return s.add(seconds, ports.Item{Reply: &reply})
}

func (s *story) result(seconds, ran int, output ports.Output) *story {
	result := ports.ToolResult{Output: output, Status: ports.CallOK, DurationMS: int64(ran) * 1000}
	result.ID, result.Tool = "0", "tool"
	if output.Problem != "" {
		result.Status = ports.CallFailed
	}
	return s.add(seconds, ports.Item{Result: &result})
}

func (s *story) call(output ports.Output) *story {
	return s.reply(5, fmt.Sprint(len(s.Items))).result(1, 1, output)
}

func seen(digest string) ports.Output {
	return ports.Output{Seen: []ports.FileStamp{{Path: "/a", Digest: digest}}}
}

func edit(digest string) ports.Output {
	output := seen(digest)
	output.View.Diff = &ports.DiffView{Path: "/a"}
	return output
}

func shell(line string, status int) ports.Output {
	output := ports.Output{View: ports.View{Terminal: &ports.TerminalView{Command: line, ExitCode: &status}}}
	if status != 0 {
		output.Problem = "exit"
	}
	return output
}

func (s *story) analyze(changed ...string) trajectory.Analysis {
	return trajectory.Analyze(s.SessionTree, trajectory.Evidence{
		Commands: trajectory.NewCommands(shellparse.Parser{}, ""), Changed: map[int][]string{1: changed},
	})
}

func equal(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func TestTimeIsDivided(t *testing.T) {
	none := ports.Output{}
	failure := ports.Item{Notice: &ports.Notice{Failure: &ports.Error{}}}
	failedCheck := ports.Item{Ran: &ports.ToolResult{Status: ports.CallFailed, DurationMS: 1000}}
	failedCheck.Ran.Tool = ports.CheckTool
	for name, c := range map[string]struct {
		story *story
		want  string // elapsed, model, tools, wait, idle, work
	}{
		"in order":     {begin().reply(2, "a").result(3, 3, none).reply(1), "[6s 3s 3s 0s 0s 6s]"},
		"approved":     {begin().reply(2, "a").result(10, 3, none).reply(1), "[13s 3s 3s 7s 0s 6s]"},
		"side by side": {begin().reply(2, "a", "b").result(3, 3, none).result(1, 4, none), "[6s 2s 4s 0s 0s 9s]"},
		"retried late": {begin().add(2, failure).reply(3600, "a").result(1, 1, none), "[3s 2s 1s 0s 0s 3s]"},
		"own command": {
			begin().reply(2).add(3600, ports.Item{Ran: &ports.ToolResult{DurationMS: 1000}}), "[3s 2s 1s 0s 0s 3s]",
		},
		"after a check":  {begin().reply(2).add(1, failedCheck).reply(4), "[7s 6s 1s 0s 0s 7s]"},
		"clock set back": {begin().reply(2, "a").result(-60, 1, none), "[2s 2s 0s 0s 0s 3s]"},
	} {
		u := c.story.analyze().Turns[0]
		equal(t, name, []time.Duration{u.Elapsed, u.Model, u.Tools, u.Wait, u.Idle, u.Work}, c.want)
	}
}

func TestChangesAreJudged(t *testing.T) {
	test := shell("go test ./...", 0)
	created, deleted := edit("1"), edit("")
	created.View.Diff.Created, deleted.View.Diff.Deleted, deleted.Seen = true, true, nil
	check := ports.Item{Ran: &ports.ToolResult{CallInfo: ports.CallInfo{Tool: ports.CheckTool}, Status: ports.CallOK}}
	for name, c := range map[string]struct {
		story   *story
		changed []string
		want    string
	}{
		"never tested":     {begin().call(edit("1")), nil, "unverified false"},
		"tested":           {begin().call(edit("1")).call(test), []string{"/a"}, "verified false"},
		"in a later turn":  {begin().call(edit("1")).ask(1).call(test), nil, "verified false"},
		"checked":          {begin().call(edit("1")).add(1, check), nil, "verified false"},
		"the test failed":  {begin().call(edit("1")).call(shell("go test", 1)), nil, "unverified false"},
		"status is hidden": {begin().call(edit("1")).call(shell("go test | tail", 0)), nil, "verified true"},
		"edited again":     {begin().call(edit("1")).call(test).call(edit("2")), nil, "after_verify false"},
		"put back":         {begin().call(seen("0")).call(edit("1")).call(edit("0")), nil, "net_zero false"},
		"scratch file":     {begin().call(created).call(deleted), nil, "net_zero false"},
		"by a command":     {begin().call(test).call(shell("sed -i s/a/b/ a", 0)), []string{"/a"}, "after_verify true"},
		"then a look": {
			begin().call(shell("sed -i s/a/b/ a", 0)).call(test).call(shell("ls", 0)), []string{"/a"}, "verified true",
		},
	} {
		changes := c.story.analyze(c.changed...).Changes
		if len(changes) != 1 {
			t.Fatalf("%s: %v", name, changes)
		}
		equal(t, name, fmt.Sprintf("%s %v", changes[0].State, changes[0].Estimated), c.want)
	}
}

func TestFindings(t *testing.T) {
	none, long := ports.Output{}, ports.Output{Text: strings.Repeat("x", 4000)}
	lost := ports.Item{Notice: &ports.Notice{Lost: ports.Usage{Input: 70, Output: 7}}}
	masked := ports.Item{Compaction: &ports.Compaction{Kind: ports.CompactMasked, Through: 3}}
	for want, s := range map[string]*story{
		"[]": begin().reply(5, "a").result(1, 1, none).call(edit("1")).
			reply(5, "a").result(1, 1, shell("pytest", 0)),
		"[unverified-change 1]": begin().call(edit("1")).call(edit("2")),
		"[net-zero-churn 1]":    begin().call(seen("0")).call(edit("1")).call(edit("0")),
		"[repeated-tool-fingerprint 2]": begin().reply(1, `{"a":1,"b":2}`).result(0, 0, none).
			reply(1, `{"b": 2, "a": 1}`).result(0, 0, none),
		"[failed-attempt-critical-path 75]": begin().reply(1, "a").result(3, 3, shell("make", 2)),
		"[approval-blocking-share 80]":      begin().reply(1, "a").result(9, 1, none),
		"[retry-token-amplification 77]":    begin().add(1, lost).reply(1),
		"[context-carrying-load 2000]":      begin().call(long).call(none).call(none).add(1, masked).reply(1),
	} {
		got := []any{}
		for _, f := range s.analyze().Findings {
			got = append(got, f.Rule, f.Amount)
		}
		equal(t, "findings", got, want)
	}
}

func TestASubAgentsStepsLieUnderItsCall(t *testing.T) {
	for _, state := range []ports.AgentState{ports.AgentDone, ports.AgentRunning} {
		child := &story{now: time.Unix(1e9+3, 0)}
		child.Session.ID = "child"
		child.ask(0).call(edit("1")).reply(1)
		started := ports.Output{View: ports.View{Agent: &ports.AgentView{ID: "child", State: state}}}
		ran := map[ports.AgentState]int{ports.AgentDone: 8}[state]
		s := begin().reply(2, "a").result(ran, ran, started).reply(1)
		s.SubAgents = []ports.SessionTree{child.SessionTree}

		a := s.analyze()

		var steps []string
		for _, step := range a.Turns[0].Steps[1:5] {
			steps = append(steps, fmt.Sprintf("%d %v %s", step.Depth, step.Offset, step.Parent))
		}
		equal(t, "steps", strings.Join(steps, ", "), "0 2s , 1 3s :3, 1 8s :3, 1 9s :3")
		equal(t, "its change", a.Changes[0].State, "unverified")
	}
}

func TestCommandsThatVerify(t *testing.T) {
	builtIn := trajectory.NewCommands(shellparse.Parser{}, "")
	for line, want := range map[string]string{
		"go test ./...": "true true", "cd web && CI=1 npm run test": "true true", "./gradlew test": "true true",
		"timeout 60 uv run python -m pytest -q": "true true", ".venv/bin/pytest && echo ok": "true true",
		"pnpm exec tsc": "true true", "cargo test 2>&1 | tail": "true false", "pytest || true": "true false",
		"echo go test": "false false", "pip install pytest": "false false",
		"python -m pip install pytest": "false false",
		"git commit -m 'go test'":      "false false", "go test '": "false false", "A=1": "false false",
	} {
		equal(t, line, fmt.Sprint(builtIn.Verifies(line)), want)
	}
	own := trajectory.NewCommands(shellparse.Parser{}, " ./ci.sh all,, npm run e2e")
	lines := map[string]bool{"./ci.sh all": true, "npm run e2e": true, "ci.sh": false, "go test": false}
	for line, want := range lines {
		verifies, _ := own.Verifies(line)
		equal(t, line, verifies, fmt.Sprint(want))
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("go test, ,run", "env A=1 go test | tail")
	f.Fuzz(func(t *testing.T, list, line string) {
		if verifies, decides := trajectory.NewCommands(shellparse.Parser{}, list).Verifies(line); decides && !verifies {
			t.Fatal("it decides, and does not verify")
		}
	})
}

func randomStory(random *rand.Rand, items int) *story {
	s := begin()
	for len(s.Items) < items {
		switch seconds := random.IntN(6) - 1; random.IntN(7) {
		case 0:
			s.ask(seconds)
		case 1:
			s.add(seconds, ports.Item{})
		case 2:
			s.reply(seconds)
		case 3:
			s.call(edit(fmt.Sprint(seconds)))
		case 4:
			s.reply(seconds, "a", "b")
		default:
			s.result(seconds, random.IntN(5), shell("go test", random.IntN(2)))
		}
	}
	return s
}

func TestSharesAddUpAndBarsFit(t *testing.T) {
	for seed := range uint64(200) {
		for _, turn := range randomStory(rand.New(rand.NewPCG(seed, 0)), 40).analyze().Turns {
			shares := []time.Duration{turn.Model, turn.Tools, turn.Wait, turn.Idle}
			if slices.Min(shares) < 0 || turn.Model+turn.Tools+turn.Wait+turn.Idle != turn.Elapsed {
				t.Fatalf("seed %d: %v of %v", seed, shares, turn.Elapsed)
			}
			for _, step := range turn.Steps {
				if before, length := trajectory.Bar(turn, step, 20); before < 0 || length < 1 || before+length > 20 {
					t.Fatalf("seed %d: a bar of %d after %d", seed, length, before)
				}
			}
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, items := range []int{1000, 10000, 100000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			s := randomStory(rand.New(rand.NewPCG(1, 0)), items)
			for b.Loop() {
				s.analyze()
			}
		})
	}
}
