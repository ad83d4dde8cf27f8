//go:build interop && linux

package interop

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// runScene is a session of three runs: one that uses tools, one in text, and one that fails.
func runScene(s *side) {
	s.hook("session_start", "session_restored", "session_end", "user_prompt_submit", "before_turn", "after_turn",
		"before_tool_call", "after_tool_call", "tool_error", "sub_agent_start", "sub_agent_end")
	s.script(
		fake.Call("write_file", fake.Args{"path": "new.txt", "content": "a\n"}),
		fake.Call("edit_file", fake.Args{"path": "new.txt", "old_string": "a", "new_string": "b"}),
		fake.Call("bash", fake.Args{"command": "echo $CHRYS $PAGER > env.txt; exit 3", "reason": "Look"}),
		fake.Call("grep", fake.Args{"pattern": "lemons"}),
		fake.Call("read_file", fake.Args{"path": "missing.txt"}),
		fake.Call("explore_agent", fake.Args{"prompt": "Look around"}), fake.Say("Found."),
		fake.Say("Done."),
		fake.Say("Again."),
		fake.Fail(400, "invalid_request_error", "No."))

	id := s.noteRun("first", "run", "Go", "-a", "Twin", "--json").Answer().SessionID
	s.noteHooks("first")
	s.note("files", s.Read("new.txt")+s.Read("env.txt"))
	s.noteTools("tool", s.model.Requests()[0])

	s.note("second answer", s.noteRun("second", "run", "More", "-a", "Twin", "-s", id).Stdout)
	s.noteHooks("second")

	s.noteRun("third", "run", "Fail", "-a", "Twin", "-s", id, "--json")
	s.noteHooks("third")

	s.noteContinued(id)
}

// noteTools records the parameters of each tool that a request offers.
func (s *side) noteTools(name string, request fake.Request) {
	var body struct {
		Tools []struct {
			Function struct {
				Name       string
				Parameters struct{ Properties object }
			}
		}
	}
	harness.Must(s.t, json.Unmarshal(request.Body, &body))
	for _, tool := range body.Tools {
		s.note(name+" "+tool.Function.Name, slices.AppendSeq([]string{}, maps.Keys(tool.Function.Parameters.Properties)))
	}
}

// noteContinued lets icode go on with a session, which it imports if it is iCode's.
// It records what is stored of the calls, and what the model is then told of the past.
func (s *side) noteContinued(id string) {
	if s.original {
		var imported struct{ ID, Status, Note string }
		s.runWith(s.ours, "sessions", "import", "--json").OK().Decode(&imported)
		harness.Equal(s.t, "the import", imported.Status+imported.Note, "imported")
		id = imported.ID
	}
	var stored struct {
		Items []struct {
			Result *struct{ Tool, Status string }
		}
	}
	s.runWith(s.ours, "sessions", "show", id, "--json").OK().Decode(&stored)
	var calls []string
	for _, item := range stored.Items {
		if item.Result != nil {
			calls = append(calls, item.Result.Tool+" "+item.Result.Status)
		}
	}
	s.note("continued calls", strings.Join(calls, ", "))

	s.script(fake.Say("Continued."))
	s.runWith(s.ours, "run", "Go on", "-a", "Twin", "-s", id).OK()
	requests := s.model.Requests()
	last := requests[len(requests)-1]
	var replies []string
	for _, message := range last.Messages {
		for _, call := range message.Calls {
			replies = append(replies, call.Name+call.Arguments)
		}
		if message.Role == fake.Assistant && message.Text != "" {
			replies = append(replies, message.Text)
		}
	}
	s.note("continued replies", strings.Join(replies, " "))
	for _, prompt := range []string{"More", "Fail", "Also this", "The gist."} {
		s.note("continued has "+prompt, strings.Contains(strings.Join(last.Texts(fake.User), "\n"), prompt))
	}
}

func mistakesScene(s *side) {
	for name, args := range map[string]string{
		"no agent":        "x",
		"no prompt":       "-a Code",
		"unknown agent":   "x -a Nobody",
		"unknown model":   "x -a Code -m nothing",
		"unknown session": "x -a Code -s abcdef",
		"missing task":    "-a Code -t missing.txt",
		"missing folder":  "x -a Code -C missing",
	} {
		s.noteRun(name, strings.Fields("run --json "+args)...)
	}
}

func listsScene(s *side) {
	s.Profile("other", s.model.URL, fake.Messages, "max_context_tokens: 64000", "stream: false")
	for _, list := range []string{"agents", "models"} {
		s.noteRun(list, list, "--json")
		heading, _, _ := strings.Cut(s.Run(list).OK().Stdout, "\n")
		s.note(list+" heading", strings.Join(strings.Fields(heading), " "))
	}
	s.noteRun("approvals", "approvals", "list", "--json")

	s.script(fake.Say("Hello."))
	s.Write("task.txt", "Greet me")
	quiet := s.Run("run", "-t", "task.txt", "-a", "Code", "-q").OK()
	s.note("quiet", object{"stdout": quiet.Stdout, "stderr": quiet.Stderr})
	s.note("Code's tools", s.model.Requests()[0].Tools)
}

// workflowScene runs iCode's own demo, taken from where it is installed.
func workflowScene(s *side) {
	demos, err := filepath.Glob(filepath.Join(s.bin, "../lib/*/site-packages/chrys/*/*/*/demo-workflow.py"))
	harness.Must(s.t, err)
	if len(demos) != 1 {
		s.t.Fatalf("want one demo workflow beside %s, found %q", s.bin, demos)
	}
	source, err := os.ReadFile(demos[0])
	harness.Must(s.t, err)
	path := s.WriteConfig("workflows/tour.py", string(source))
	s.Setenv("PATH", os.Getenv("PATH")+":"+s.bin) // for a machine with no other Python
	s.hook("workflow_run_start", "workflow_run_end")
	s.model.Otherwise(fake.Say("Some notes."))

	s.noteRun("validate", "workflow", "validate", path, "--json")
	s.noteRun("untrusted", "workflow", "run", "tour", "--json")
	s.noteRun("deep", "workflow", "run", "tour", "--trust", "--json", "--input", "interactive: false\ndepth: deep\nwhy?")
	s.noteHooks("deep")
	var prompts []string
	reminders := regexp.MustCompile(`(?s)<system-reminder>.*?</system-reminder>`)
	for _, request := range s.model.Requests() {
		said := strings.Join(request.Texts(fake.User), "\n")
		prompts = append(prompts, strings.TrimSpace(reminders.ReplaceAllString(said, "")))
	}
	slices.Sort(prompts)
	for i, prompt := range prompts {
		s.note(fmt.Sprint("deep prompt ", i+1), prompt)
	}
	s.noteRun("question", "workflow", "run", "tour", "--json")
	s.noteRun("list", "workflow", "list", "--json")
}
