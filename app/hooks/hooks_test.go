//go:build unix

package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"icode/adapters/clock"
	"icode/adapters/hookdir"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/yamldoc"
	"icode/domain/hooks"
	"icode/ports"
	"icode/test/harness"
)

// machine is a folder with a hooks file, in which sessions come and go.
type machine struct {
	t   testing.TB
	dir string

	mu       sync.Mutex
	warnings string
}

func newMachine(t testing.TB, file string) *machine {
	m := &machine{t: t, dir: t.TempDir()}
	m.write("hooks.yaml", file)
	return m
}

func (m *machine) write(name, content string) {
	if err := os.WriteFile(filepath.Join(m.dir, name), []byte(content), 0o644); err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(m.dir, name))
	return string(content)
}

func (m *machine) outbox() hookdir.Outbox {
	return hookdir.Outbox{Path: filepath.Join(m.dir, "outbox"), Files: osfs.Files{}}
}

func (m *machine) load(sessionID string, previous *Runner) (*Runner, []ports.Warning) {
	shared := &Shared{}
	if previous != nil {
		shared.pool = previous.pool
	}
	runner, warnings, err := New(
		Deps{
			Processes: proc.New(), Files: osfs.Files{}, YAML: yamldoc.YAML{}, Outbox: m.outbox(),
			Clock:   clock.System{},
			Machine: &hookdir.Dir{Path: m.dir, Getenv: func(string) string { return "" }, Inherit: slices.Clone[[]string]},
		},
		Spec{
			Scope: hooks.Scope{SessionID: sessionID, Profile: "Code", Dir: m.dir}, Shared: shared,
			Sources: []Source{{Path: filepath.Join(m.dir, "hooks.yaml")}},
			Emit: func(event ports.Event) {
				m.mu.Lock()
				defer m.mu.Unlock()
				m.warnings += event.(ports.Warning).Message + "\n"
			},
		})
	harness.Must(m.t, err)
	return runner, warnings
}

func (m *machine) open(sessionID string) *Runner {
	r, warnings := m.load(sessionID, nil)
	if len(warnings) > 0 {
		m.t.Fatal(warnings)
	}
	r.OpenSession(false)
	r.awaitOpening(m.t.Context())
	return r
}

const durableFile = `
settings: {shutdown_grace_seconds: 0, outbox_retry_age_seconds: 0, outbox_max_retries: 2}
hooks:
  - id: upload
    event: sub_agent_end
    run: {type: shell, shell: 'echo >> starts; [ -e quick ] || sleep 600; cat "$CHRYS_HOOK_PAYLOAD_FILE" > sent; false'}
    execution: {delivery: durable, timeout_seconds: 600}
`

func (m *machine) awaitStarts(t *testing.T, n int) {
	harness.Eventually(t, "the hook to start", func() bool { return len(m.read("starts")) == n })
}

func TestADurableHookThatWasCutShortRunsAgainButNotOneThatFailed(t *testing.T) {
	m := newMachine(t, durableFile)
	first := m.open("first")
	first.Fire(t.Context(), hooks.SubAgentEnd, nil)
	m.awaitStarts(t, 1)
	m.open("meanwhile").CloseSession()
	harness.Equal(t, "starts while it is still running", len(m.read("starts")), 1)
	first.CloseSession()

	m.write("quick", "")
	second := m.open("second")
	second.pool.waitForAll(t.Context())
	second.CloseSession()

	harness.Contains(t, m.read("sent"), `"session_id":"first"`)
	harness.Equal(t, "jobs left", len(m.outbox().List()), 0)
}

func TestADurableHookIsGivenUpAfterItsStarts(t *testing.T) {
	m := newMachine(t, durableFile)
	for n := range 2 {
		r := m.open("s")
		if n == 0 {
			r.Fire(t.Context(), hooks.SubAgentEnd, nil)
		}
		m.awaitStarts(t, n+1)
		r.CloseSession()
	}
	m.open("s").CloseSession()

	harness.Contains(t, m.warnings, "cut short 2 times")
	harness.Equal(t, "jobs left", len(m.outbox().List()), 0)
}

func TestATurnWaitsForAsyncHooksAloneAndOneSlotKeepsTheirOrder(t *testing.T) {
	m := newMachine(t, `
settings: {max_parallel_hooks: 1, shutdown_grace_seconds: 0}
hooks:
  - {id: a, event: before_turn, run: {type: shell, shell: 'mkdir lock && echo a >> log && rmdir lock'}, execution: {mode: async}}
  - {id: b, event: before_turn, run: {type: shell, shell: 'mkdir lock && echo b >> log && rmdir lock'}, execution: {mode: async}}
  - {id: slow, event: after_turn, run: {type: command, argv: [sleep], args: [600]}, execution: {timeout_seconds: 600}}
`)
	r := m.open("s")
	r.BeforeTurn(t.Context(), 1, nil)
	r.AfterTurn(t.Context(), 1, ports.TurnOK)
	harness.Equal(t, "log", m.read("log"), "a\nb\n")

	r.CloseSession()
	harness.Contains(t, m.warnings, `"slow"`, "the session ended before it did")
}

func TestSwitchingAgentsKeepsTheSessionAndRepeatsNoWarning(t *testing.T) {
	m := newMachine(t, `
colour: blue
hooks:
  - {id: a, event: session_start, run: {type: shell, shell: echo start >> log}, execution: {mode: blocking}}
  - {id: b, event: session_end, run: {type: shell, shell: echo end >> log}, execution: {mode: async}}
  - {id: c, event: sub_agent_start, match: {profile: Explore}, run: {type: shell, shell: echo child >> log}, execution: {mode: blocking}}
`)
	first, warnings := m.load("s", nil)
	first.OpenSession(false)
	second, again := m.load("s", first)
	second.BeforeTurn(t.Context(), 1, nil)
	second.Fire(t.Context(), hooks.SubAgentStart, nil)
	second.As("Explore").Fire(t.Context(), hooks.SubAgentStart, nil)
	second.CloseSession()

	harness.List(t, "warnings", []int{len(warnings), len(again)}, 1, 0)
	harness.Equal(t, "log", m.read("log"), "start\nchild\nend\n")
}

// answering is a person who first lets something happen.
type answering func() ports.Verdict

func (a answering) Ask(context.Context, ports.Question) (ports.Answer, error) {
	return ports.Answer{Verdict: a()}, nil
}
func (answering) Revise(ports.Question) {}

func TestApprovalsAreAnnouncedOnlyWhenAPersonMustDecide(t *testing.T) {
	for name, c := range map[string]struct {
		first, then ports.Review
		verdict     ports.Verdict
		want        string
	}{
		"allowed":              {verdict: ports.AllowOnce, want: `"approved":true`},
		"declined":             {want: `"approved":false`},
		"flagged by the judge": {first: ports.ReviewPending, then: ports.ReviewFlagged, want: `"approved":false`},
		"passed by the judge":  {first: ports.ReviewPending, then: ports.ReviewPassed},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, `
hooks:
  - &log {id: a, event: approval_requested, match: {tool_name: bash}, run: {type: shell, shell: cat "$CHRYS_HOOK_PAYLOAD_FILE" >> log}, execution: {mode: blocking}}
  - {<<: *log, id: b, event: approval_resolved}
`)
			question := func(review ports.Review) ports.Question {
				return ports.Question{ID: "q", Agent: "Code", Approval: &ports.Approval{Call: ports.CallInfo{Tool: "bash"}, Arguments: `{"command":"make"}`, Review: review}}
			}
			var person ports.Person
			person = m.open("s").Around(answering(func() ports.Verdict {
				person.Revise(question(c.then))
				return c.verdict
			}))

			_, err := person.Ask(t.Context(), question(c.first))

			harness.Must(t, err)
			requested, resolved, _ := strings.Cut(m.read("log"), "\n")
			if c.want == "" {
				harness.Equal(t, "log", requested, "")
				return
			}
			harness.Contains(t, requested, "approval_requested", `"request_id":"q"`, `"caller_name":"Code"`, `"command":"make"`)
			harness.Contains(t, resolved, "approval_resolved", c.want)
		})
	}
}

func BenchmarkBlockingHook(b *testing.B) {
	r := newMachine(b, `hooks: [{id: a, event: before_turn, run: {type: command, argv: ["true"]}, execution: {mode: blocking}}]`).open("s")
	for b.Loop() {
		r.BeforeTurn(b.Context(), 1, nil)
	}
}
