package acp

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func of(session string) e2e.Object { return e2e.Object{"sessionId": session} }

func in(dir, session string) e2e.Object {
	return e2e.Object{"sessionId": session, "cwd": dir, "mcpServers": []e2e.Object{}}
}

// updatesBefore lists the kinds of the updates that came ahead of a reply.
func updatesBefore(e *harness.Editor, id string) (kinds []string) {
	e.Reply(id)
	for _, message := range e.Received() {
		if message.Text("id") == id {
			break
		}
		if kind := message.Text("params.update.sessionUpdate"); kind != "" {
			kinds = append(kinds, kind)
		}
	}
	return slices.Compact(kinds)
}

func TestACPStreamsThoughtsWordsPlansAndUsage(t *testing.T) {
	e2e.EachWire(t, func(t *testing.T, w *harness.World, model *fake.Server) {
		w.Write("note.txt", "a ``` b\n")
		model.Then(
			fake.Reply(fake.Usage(100, 10), fake.Think("Look first."), fake.Say("Reading. "), e2e.ReadFile("note.txt"),
				fake.Call("todo_write", fake.Args{"todos": []e2e.Object{{"content": "Read", "status": "in_progress"}}})),
			fake.Reply(fake.Usage(200, 20), fake.Say("Done.")))
		e := w.ACP(nil)

		result := e.Call("session/prompt", harness.Says(e.NewSession(), "Read the note"))

		harness.Equal(t, "result", result.String(), `{"stopReason":"end_turn","usage":{"inputTokens":300,"outputTokens":30,"totalTokens":330}}`)
		harness.Equal(t, "thoughts", e.Chunks("agent_thought_chunk"), "Look first.")
		harness.Equal(t, "words", e.Chunks("agent_message_chunk"), "Reading. Done.")
		read := e.Updates("tool_call")[0]
		harness.List(t, "read", []string{read.Text("kind"), read.Text("title"), read.Text("locations.0.path"), read.Text("rawInput.path")},
			"read", "note.txt", w.Path("note.txt"), "note.txt")
		harness.Contains(t, e.Updates("tool_call_update")[0].String(), `"completed"`, "````\\nFile: note.txt")
		harness.List(t, "plans", harness.Texts(e.Updates("plan"), "entries.0.status"), "", "in_progress")
		harness.Equal(t, "title", e.Updates("session_info_update")[0].Text("title"), "Read the note")
		harness.Contains(t, fmt.Sprint(e.Updates("usage_update")), `"used":220`)
		harness.Contains(t, fmt.Sprint(e.Sent("_chrys/usage_update")), `"totalSessionTokens":330`)
		harness.Equal(t, "stderr", e.Quit().OK().Stderr, "")
	})
}

func TestACPLoadReplaysTheConversationBeforeItsReply(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "one\ntwo")
	model := w.Model(fake.Messages,
		fake.Reply(fake.Think("Hm."), fake.Say("Editing."), e2e.EditFile("a.txt", "two", "three"), e2e.Bash("echo hi\necho there; exit 3")),
		fake.Say("Done."), fake.Say("Still here."))
	first := w.ACP(nil, "--approval", "bypass")
	session := first.NewSession()
	first.Prompt(session, "Change it")
	first.Quit().OK()

	second := w.ACP(nil, "-a", "QA")
	load := second.Send("session/load", in(w.Dir, session))

	harness.List(t, "replay", updatesBefore(second, load), "user_message_chunk", "agent_thought_chunk", "agent_message_chunk",
		"tool_call", "tool_call_update", "tool_call", "tool_call_update", "agent_message_chunk", "plan")
	for _, field := range []string{"toolCallId", "title", "kind", "rawInput"} {
		harness.List(t, field, harness.Texts(second.Updates("tool_call"), field), harness.Texts(first.Updates("tool_call"), field)...)
	}
	ends := second.Updates("tool_call_update")
	harness.List(t, "statuses", harness.Texts(ends, "status"), "completed", "failed")
	harness.List(t, "diff", []string{ends[0].Text("content.0.oldText"), ends[0].Text("content.0.newText")}, "one\ntwo", "one\nthree")
	harness.List(t, "mode, model, agent and effort", harness.Texts(second.Result(load).Get("configOptions").List(), "currentValue"), "manual", "fake", "Code", "default")
	harness.Equal(t, "stop", second.Prompt(session, "More"), "end_turn")
	e2e.RequireStablePrefix(t, model.Requests())
}

func TestACPListsClosesResumesAndDeletesByDirectory(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Far."), fake.Say("One."), fake.Say("Two."))
	e := w.ACP(nil)
	session, elsewhere := e.NewSession(), e.Call("session/new", e2e.Object{"cwd": w.Home}).Text("sessionId")
	e.Prompt(elsewhere, "Hi")
	e.Prompt(session, "Hello")
	listed := func(params e2e.Object) []string {
		return harness.Texts(e.Call("session/list", params).Get("sessions").List(), "sessionId")
	}
	harness.List(t, "here", listed(e2e.Object{"cwd": w.Dir + "/"}), session)
	harness.List(t, "everywhere", listed(nil), session, elsewhere)
	harness.Contains(t, w.Run("sessions", "--json").OK().Stdout, `"acp"`)
	harness.Contains(t, w.ACP(nil).Refused(e2e.RPCBadParams, "session/load", in(w.Dir, session)).String(), "session_busy")

	e.Call("session/close", of(session))
	e.Refused(e2e.RPCBadParams, "session/prompt", harness.Says(session, "Hello?"))
	harness.Contains(t, e.Refused(e2e.RPCBadParams, "session/load", in(w.Home, session)).Text("data.details"), w.Dir)
	e.Refused(e2e.RPCBadParams, "session/load", in(w.Dir, session[:8]))
	e.Call("session/resume", in(w.Dir, session))
	e.Prompt(session, "Again")
	harness.Equal(t, "words, with no replay", e.Chunks("agent_message_chunk"), "Far.One.Two.")
	e.Call("session/load", in(w.Dir, session))
	harness.Equal(t, "replay of an open session", e.Chunks("user_message_chunk"), "HelloAgain")

	e.Call("session/delete", of(session))
	e.Call("session/delete", of(session))
	e.Refused(e2e.RPCBadParams, "_session/delete", of(session))
	e.Refused(e2e.RPCBadParams, "session/load", in(w.Dir, session))
	harness.List(t, "left", listed(nil), elsewhere)
}

func TestACPSessionWithNoPromptLoadsButIsNeitherListedNorKeptInPlaceOfAnother(t *testing.T) {
	w := harness.New(t)
	e := w.ACP(nil, "-m", "mock/echo")
	harness.Equal(t, "none", e.Call("session/list", nil).Text("sessions"), "[]")
	used := e.NewSession()
	e.Prompt(used, "Hi")
	empty := e.NewSession()
	e.Quit()

	e = w.ACP(nil, "-m", "mock/echo")
	harness.List(t, "listed", harness.Texts(e.Call("session/list", nil).Get("sessions").List(), "sessionId"), used)
	e.Call("session/load", in(w.Dir, empty))
	fork := e.Call("session/fork", in(w.Dir, used)).Text("sessionId")
	harness.Contains(t, e.Call("session/list", nil).String(), fork)
	e.Call("session/delete", of(fork))
	e.Quit()

	pruned := w.Run("sessions", "prune", "--keep", "1", "--dry-run", "--json").OK().Stdout
	harness.Contains(t, pruned, empty)
	harness.Lacks(t, pruned, used)
}

func TestACPListsSessionsInPages(t *testing.T) {
	e := harness.New(t).ACP(nil, "-m", "mock/echo")
	for range 51 {
		session := e.NewSession()
		e.Prompt(session, "Hi")
		e.Call("session/close", of(session))
	}
	first := e.Call("session/list", nil)
	second := e.Call("session/list", e2e.Object{"cursor": first.Text("nextCursor")})

	harness.List(t, "sizes", []int{len(first.Get("sessions").List()), len(second.Get("sessions").List())}, 50, 1)
	harness.Equal(t, "cursor", second.Text("nextCursor"), "")
	e.Refused(e2e.RPCBadParams, "session/list", e2e.Object{"cursor": "-1"})
}

func TestACPWorkingDirectoryRules(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Hi."), fake.Say("Hi."))
	file := w.Write("sub/file", "")
	for _, dir := range []string{"gone", file} {
		harness.Equal(t, "stdout", w.Run("acp", "-C", dir).Exits(1).Stdout, "")
	}
	w.Run("acp", "--approval", "yolo").Exits(2)
	w.Run("acp", "--ask-user-timeout", "soon").Exits(2)
	harness.Contains(t, w.ACP(nil).Refused(e2e.RPCBadParams, "session/new", nil).Text("message"), "--workdir")

	e := w.ACP(nil, "-C", "sub", "-a", "q&a agent", "--ask-user-timeout", "-1")
	for _, dir := range []string{"sub", w.Path("gone"), file} {
		e.Refused(e2e.RPCBadParams, "session/new", e2e.Object{"cwd": dir})
		e.Refused(e2e.RPCBadParams, "session/new", e2e.Object{"additionalDirectories": []string{dir}})
	}
	byDefault := e.Call("session/new", nil).Text("sessionId")
	e.Prompt(byDefault, "Hi")
	harness.Contains(t, e2e.LastRequest(model).System, w.Path("sub"), "read-only")
	e.Prompt(e.Call("session/new", e2e.Object{"cwd": w.Dir, "additionalDirectories": []string{w.Config}}).Text("sessionId"), "Hi")
	harness.Lacks(t, e2e.LastRequest(model).System, w.Path("sub"))
	harness.Contains(t, strings.Join(e2e.LastRequest(model).Texts(fake.User), ""), w.Config)
	harness.List(t, "listed", harness.Texts(e.Call("session/list", nil).Get("sessions").List(), "sessionId"), byDefault)
}

func TestACPPromptsCarryResourcesAndImages(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fake.Say("Seen."))
	w.Profile("fake", model.URL, fake.Chat, "vision: true")
	w.Profile("blind", model.URL, fake.Chat, "vision: false")
	w.Activate("fake")
	var picture bytes.Buffer
	harness.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	imageOf := func(kind string, data []byte) e2e.Object {
		return e2e.Object{"type": "image", "mimeType": kind, "data": base64.StdEncoding.EncodeToString(data)}
	}
	e := w.StartACP()
	harness.Equal(t, "images", e.Call("initialize", e2e.Object{"protocolVersion": 2}).Text("agentCapabilities.promptCapabilities.image"), "true")
	session := e.NewSession()
	blocks := func(blocks ...e2e.Object) e2e.Object { return e2e.Object{"sessionId": session, "prompt": blocks} }

	e.Call("session/prompt", blocks(
		e2e.Object{"type": "text", "text": "Compare "},
		e2e.Object{"type": "resource_link", "name": "a b.go", "uri": "file:///src/a%20b.go"},
		e2e.Object{"type": "text", "text": "with"},
		e2e.Object{"type": "resource", "resource": e2e.Object{"uri": "file:///src/c.go#L1:2", "text": "package c\n"}},
		imageOf("image/png", picture.Bytes())))

	messages := e2e.LastRequest(model).Messages
	message := messages[len(messages)-1]
	harness.Contains(t, message.Text, "Compare /src/a b.go with /src/c.go#L1:2\n\n<attachment source=\"/src/c.go#L1:2\">\npackage c\n</attachment>")
	harness.List(t, "images", message.Images, "image/png")
	for _, bad := range []e2e.Object{
		imageOf("image/bmp", picture.Bytes()), imageOf("image/png", []byte("BM")), imageOf("image/png", picture.Bytes()[:40]),
		{"type": "image", "mimeType": "image/png", "data": "?"}, {"type": "audio", "mimeType": "audio/wav", "data": ""},
		{"type": "text", "text": " "}, {"type": "hologram"},
	} {
		e.Refused(e2e.RPCBadParams, "session/prompt", blocks(bad))
	}
	e.Call("session/set_model", e2e.Object{"sessionId": session, "modelId": "blind"})
	harness.Contains(t, e.Refused(e2e.RPCBadParams, "session/prompt", blocks(imageOf("image/png", picture.Bytes()))).Text("message"), "takes no images")
}

func TestACPSwitchesOnlyTheSessionAndWritesNoSetting(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	other := w.Serve(fake.Say("Other."))
	w.Profile("other", other.URL, fake.Messages)
	w.WriteConfig("agents/Bound.yaml", "name: Bound\nmodel: fake\n")
	settings := w.Read(w.Config + "/settings.yaml")
	e := w.ACP(nil, "--approval", "auto")
	session := e.NewSession()
	option := func(id, value string) e2e.Object {
		return e2e.Object{"sessionId": session, "configId": id, "value": value}
	}

	e.Call("session/set_mode", e2e.Object{"sessionId": session, "modeId": "bypass"})
	e.Call("session/set_model", e2e.Object{"sessionId": session, "modelId": "other"})
	options := e.Call("session/set_config_option", option("agent", "QA"))
	e.Prompt(session, "Hi")

	harness.List(t, "modes", harness.Texts(e.Updates("current_mode_update"), "currentModeId"), "bypass")
	harness.List(t, "options", harness.Texts(options.Get("configOptions").List(), "currentValue"), "bypass", "other", "QA", "default")
	harness.Contains(t, e2e.LastRequest(other).System, "read-only")
	harness.Equal(t, "settings", w.Read(w.Config+"/settings.yaml"), settings)
	fresh := e.Call("session/new", in(w.Dir, ""))
	harness.List(t, "a new session", []string{fresh.Text("modes.currentModeId"), fresh.Text("models.currentModelId")}, "auto", "fake")
	for _, bad := range []e2e.Object{option("mode", "yolo"), option("model", "gone"), option("agent", "gone"), option("colour", "red"), option("model", "")} {
		e.Refused(e2e.RPCBadParams, "session/set_config_option", bad)
	}
	e.Call("session/set_config_option", option("agent", "Bound"))
	harness.Contains(t, e.Refused(e2e.RPCBadParams, "session/set_config_option", option("model", "other")).Text("message"), "its own model")
}

func TestACPOffersCommandsAndSkillsAfterTheSessionIsKnown(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up.\n---\nSweep twice.\n")
	model := w.Model(fake.Chat, fake.Fail(400, "invalid_request_error", "No."), fake.Say("Swept."),
		fake.Say(strings.Repeat("It is a path. ", 100)), fake.Say("A summary."))
	e := w.ACP(nil)
	opening := e.Send("session/new", in(w.Dir, ""))
	session := e.Result(opening).Text("sessionId")

	harness.List(t, "ahead of the reply", updatesBefore(e, opening), "plan")
	harness.Contains(t, e.AwaitUpdate("available_commands_update").String(), `"tidy"`, "Tidies up.", `"compact"`)
	failure := e.Refused(e2e.RPCInternal, "session/prompt", harness.Says(session, "/tidy the hall"))
	harness.List(t, "failure", []string{failure.Text("data.code"), failure.Text("data.usage.totalTokens")}, "executor_error", "0")
	harness.Contains(t, e.AwaitSent("_chrys/error").Text("message"), "No.")
	for _, text := range []string{"/retry", "/rename Chores", "/approval bypass", "/model", "/runtime", "/reload", "/etc/hosts is what?"} {
		harness.Equal(t, text, e.Prompt(session, text), "end_turn")
	}
	harness.Contains(t, e.Chunks("agent_message_chunk"), "Swept.", "Title: Chores", "Approval: `bypass`", "Choices: `fake`", "Skills: `tidy`", "It is a path.")
	harness.Contains(t, string(e2e.LastRequest(model).Body), "/tidy the hall")
	harness.Lacks(t, string(e2e.LastRequest(model).Body), "Chores")
	harness.Contains(t, e.Call("_skills/list", of(session)).Text("skillDetails"), "Tidies up.")

	e.Prompt(session, "/compact")
	harness.Contains(t, fmt.Sprint(e.Updates("tool_call"), e.Sent("_chrys/compaction_finished")), "Compacting", `"ok":true`)
}

func TestACPRunsManySessionsAtOnce(t *testing.T) {
	w := harness.New(t)
	const count = 20
	model, release := w.Model(fake.Chat), make(chan struct{})
	model.Otherwise(echoThroughAFile(release))
	e := w.ACP(nil)
	e.Permit("allow")

	prompts := map[string]string{}
	for range count {
		session := e.NewSession()
		prompts[session] = e.Send("session/prompt", harness.Says(session, session))
	}
	e.Await("all asking the model", func() bool { return len(model.Requests()) == count })
	close(release)

	said := map[string]string{}
	for session, prompt := range prompts {
		e.Call("session/set_mode", e2e.Object{"sessionId": session, "modeId": "bypass"})
		harness.Equal(t, "stop", e.Result(prompt).Text("stopReason"), "end_turn")
	}
	for _, params := range e.Sent("session/update") {
		if params.Text("update.sessionUpdate") == "agent_message_chunk" {
			said[params.Text("sessionId")] += params.Text("update.content.text")
		}
	}
	for session := range prompts {
		harness.List(t, "words and file", []string{said[session], w.Read(session)}, session, session)
	}
	harness.Equal(t, "stderr", e.Quit().OK().Stderr, "")
}

// echoThroughAFile writes the prompt to a file of that name, runs a command, and says the prompt.
func echoThroughAFile(release <-chan struct{}) fake.Step {
	return fake.From(func(request fake.Request) fake.Step {
		texts := request.Texts(fake.User)
		word := texts[len(texts)-1]
		if len(request.Texts(fake.Tool)) > 0 {
			return fake.Say(word)
		}
		return fake.Reply(fake.Stall(release), fake.Call("write_file", fake.Args{"path": word, "content": word}), e2e.Bash("touch ran-"+word))
	})
}
