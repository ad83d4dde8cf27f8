//go:build interop && linux

package interop

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// editor is a client with one session, which records the replies and what comes before them.
type editor struct {
	*harness.Editor
	side    *side
	session string
	noted   int // how many messages
}

func (s *side) edit() *editor {
	e := &editor{Editor: s.StartACP("-a", "Twin", "--approval", "manual", "-C", s.Dir), side: s}
	e.ask("initialize", "initialize", object{"protocolVersion": 1, "clientCapabilities": object{}})
	e.session = e.ask("new", "session/new", object{"cwd": s.Dir, "mcpServers": []object{}}).Text("result.sessionId")
	return e
}

func (e *editor) send(method string, params object) string {
	all := object{"sessionId": e.session}
	maps.Copy(all, params)
	return e.Send(method, all)
}

func (e *editor) ask(name, method string, params object) harness.Value {
	return e.noteReply(name, e.send(method, params))
}

func (e *editor) extension(method string, params object) {
	e.ask(method, "_"+method, params)
}

func (e *editor) prompt(text string) string {
	return e.Send("session/prompt", harness.Says(e.session, text))
}

// noteReply records a reply, the last message of each kind before it, and each call as it ended.
func (e *editor) noteReply(name, id string) harness.Value {
	reply := e.Reply(id)
	if reply.Text("error") != "" {
		e.side.note(name+" error", reply.Get("error"))
	} else {
		e.side.note(name+" result", reply.Get("result"))
	}
	news, last := e.Received()[e.noted:], map[string]any{}
	news = news[:slices.IndexFunc(news, func(m harness.Value) bool { return m.Text("id") == id })+1]
	e.noted += len(news)
	var order []string
	var said strings.Builder
	calls := map[string]object{}
	for _, message := range news {
		update := message.Get("params.update")
		switch call, method := update.Text("toolCallId"), message.Text("method"); {
		case call != "":
			if calls[call] == nil && update.Text("_meta.chrys.parentToolCallId") == "" && update.Text("title") != "" {
				calls[call], order = object{}, append(order, call)
			}
			if calls[call] != nil {
				maps.Copy(calls[call], update.Object())
			}
		case update.Text("sessionUpdate") == "agent_message_chunk": // where one ends is a matter of timing
			said.WriteString(update.Text("content.text"))
			joined, content := maps.Clone(update.Object()), maps.Clone(update.Get("content").Object())
			joined["content"], content["text"] = content, said.String()
			last["agent_message_chunk"] = joined
		case method == "session/update":
			last[update.Text("sessionUpdate")] = update
		case method != "":
			last[method] = message.Get("params")
		}
	}
	for i, call := range order {
		calls[call]["content"] = calls[call]["content"] != nil // each has its own words for a result
		last[fmt.Sprint("call ", i+1)] = calls[call]
	}
	for kind, value := range last {
		e.side.note(name+" "+kind, value)
	}
	return reply
}

// editorScene is a turn with tools, and then the requests about its session.
func editorScene(s *side) {
	s.hook("approval_requested", "approval_resolved")
	s.script(
		fake.Call("write_file", fake.Args{"path": "new.txt", "content": "a\n"}),
		fake.Call("bash", fake.Args{"command": "rm note.txt", "reason": "Tidy up"}),
		fake.Call("ask_user", fake.Args{"questions": []fake.Args{
			{"question": "Which?", "options": []fake.Args{{"label": "A"}, {"label": "B"}}},
		}}),
		fake.Call("todo_write", fake.Args{"todos": []fake.Args{{"content": "Rest", "status": "completed"}}}),
		fake.Call("explore_agent", fake.Args{"prompt": "Look around"}),
		fake.Call("read_file", fake.Args{"path": "new.txt"}), fake.Say("Found."),
		fake.Say("Done."))
	e := s.edit()
	// iCode runs no hook for a question that is answered before it begins to wait.
	asked, log := 0, filepath.Join(s.Home, "hooks.log")
	e.On("session/request_permission", func(harness.Value) any {
		asked++
		harness.Eventually(s.t, "the hook of an approval", func() bool {
			return s.Exists(log) && strings.Count(s.Read(log), `"approval_requested"`) >= asked
		})
		return object{"outcome": object{"outcome": "selected", "optionId": "allow"}}
	})
	e.On("_chrys/request_input", func(harness.Value) any {
		return object{"answers": []object{{"values": []string{"A"}, "note": ""}}, "cancelled": false}
	})

	e.noteReply("prompt", e.prompt("Go"))
	s.noteHooks("prompt")
	s.noteTools("tool", s.model.Requests()[0])
	for method := range strings.FieldsSeq(`chrys/session_runtime mcp/list skills/list session/history
		session/mutations session/diff settings/reload no/such_method`) {
		e.extension(method, nil)
	}
	e.extension("session/inject", object{"text": "Too late"})
	e.ask("unknown session", "_mcp/list", object{"sessionId": "nothing"})
	e.ask("list", "session/list", object{"cwd": s.Dir})
	e.ask("close", "session/close", nil)
	e.ask("load", "session/load", object{"cwd": s.Dir, "mcpServers": []object{}})
	e.ask("mode", "session/set_mode", object{"modeId": "bypass"})
	e.extension("session/rollback", object{"targetTurn": 0, "revertChanges": true})
	s.note("files", fmt.Sprint(s.Exists("new.txt"), s.Exists("note.txt")))
	e.extension("session/switch_agent", object{"agentProfile": "QA"})
	e.extension("session/set_workspace", object{"primaryCwd": filepath.Dir(s.Write("sub/file.txt", ""))})
	s.note("exit status", e.Quit().Status)
}

// turnsScene has the turns that do not simply run to their end.
func turnsScene(s *side) {
	s.hook("user_interrupt", "after_turn", "after_tool_call")
	e := s.edit()
	e.Permit("reject")
	awaitRequest := func(count int) {
		e.Await("a request to the model", func() bool { return len(s.model.Requests()) == count })
	}

	release := make(chan struct{})
	remove := fake.Call("bash", fake.Args{"command": "rm note.txt", "reason": "Tidy up"})
	long := strings.Repeat("Left alone. ", 100) // or a summary would gain nothing
	s.script(fake.Reply(fake.Stall(release), remove), fake.Say(long))
	running := e.prompt("Go")
	awaitRequest(1)
	e.Result(e.send("_session/inject", object{"text": "Also this"}))
	close(release)
	e.noteReply("rejected", running)
	s.noteHooks("rejected")

	// iCode's model folds a turn with a tool. Here the user asks for that.
	if s.original {
		s.script(fake.Call("compress_context", fake.Args{"marker_id": "turn_1", "summary": "The gist."}))
		s.script(fake.Say("Folded."))
		e.Result(e.prompt("Fold"))
	} else {
		s.script(fake.Say("The gist."), fake.Say("Folded."))
		e.Result(e.prompt("/compact"))
		e.Result(e.prompt("Fold"))
	}
	s.note("context_compressed", e.AwaitSent("_chrys/context_compressed"))
	e.noted = len(e.Received())

	s.script(fake.Stall(nil))
	running = e.prompt("More")
	awaitRequest(5)
	e.Notify("session/cancel", object{"sessionId": e.session})
	e.noteReply("cancelled", running)

	s.script(fake.Fail(400, "invalid_request_error", "No."))
	e.noteReply("failed", e.prompt("Fail"))

	e.On("session/request_permission", func(harness.Value) any { return nil })
	s.script(fake.Call("explore_agent", fake.Args{"prompt": "Look around"}),
		fake.Fail(400, "invalid_request_error", "No."), fake.Say("It failed."))
	running = e.prompt("Delegate")
	paused := e.AwaitSent("_chrys/sub_agent_paused")
	e.Result(e.send("_sub_agent/abort", object{"invocationId": paused.Text("invocationId")}))
	e.noteReply("aborted", running)

	e.Quit()
	s.noteContinued(e.session)
}

// filesScene has one program save profiles and a setting, and the other one read them.
func filesScene(s *side) {
	e := s.edit()
	s.script(fake.Say("Hello."))
	e.Result(e.prompt("Go")) // iCode stores a session from its first prompt
	e.extension("profiles/agents/write", object{"profile": object{
		"name": "Mine", "id": "7a1b00000002", "display_name": "My agent", "description": "Searches",
		"instructions": "Be brief.\n你好", "tools": object{"builtins": []string{"search"}},
	}})
	e.extension("profiles/models/write", object{"profile": object{
		"id": "two", "name": "Two", "provider": "anthropic", "model_id": "m", "api_key": "key",
		"base_url": s.model.URL, "max_context_tokens": 64000,
	}})
	e.extension("session/set_config_option", object{"key": "default_agent", "value": "Mine"})
	e.ask("model", "session/set_model", object{"modelId": "two"})
	for _, method := range []string{"settings/options", "profiles/agents/list", "profiles/models/list"} {
		e.extension(method, nil)
	}
	e.extension("profiles/agents/read", object{"name": "Mine"})
	e.extension("profiles/models/read", object{"id": "two"})

	// A built-in that is saved as it was read has every key that its program writes.
	builtin := e.Call("_profiles/agents/read", object{"name": "Code"}).Get("profile").Object()
	builtin["display_name"] = "Changed"
	e.Call("_profiles/agents/write", object{"profile": builtin})
	other := filepath.Join(s.bin, "icode")
	if s.original {
		other = s.ours
	}
	for list, saved := range map[string][]string{"agents": {"My agent", "Changed"}, "models": {"Two", "64000"}} {
		read := s.runWith(other, list, "--json").OK()
		harness.Contains(s.t, read.Stdout, saved...)
		harness.Equal(s.t, "warnings", read.Stderr, "")
		var listed object
		read.Decode(&listed)
		s.note("the other's choice of "+list, object{"default": listed["default"], "active": listed["active"]})
	}

	e.extension("profiles/agents/reset", object{"name": "Code"})
	e.extension("profiles/agents/delete", object{"name": "Mine"})
	e.ask("delete a built-in", "_profiles/agents/delete", object{"name": "QA"})
	e.extension("profiles/models/delete", object{"id": "nothing"})
	e.extension("session/delete", nil)
}
