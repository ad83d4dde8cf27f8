package acp

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACPInjectsIntoARunningTurnAndGivesItsHistory(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("sleep", fake.Args{"seconds": 600}), fake.Say("In French."), fake.Reply(fake.Say("Hm"), fake.Stall(nil)))
	e := w.ACP(nil)
	session := e.NewSession()
	e.Refused(e2e.RPCBadParams, "_session/inject", e2e.Object{"sessionId": session, "text": "Too early"})
	prompt := e.Send("session/prompt", harness.Says(session, "Wait"))
	e.AwaitUpdate("tool_call")

	e.Call("_session/inject", e2e.Object{"session_id": session, "text": "Answer in French"})
	e.Call("_session/skip_sleep", of(session))
	e.Result(prompt)

	harness.Contains(t, string(e2e.LastRequest(model).Body), "Answer in French")
	messages := e.Call("_session/history", of(session)).Get("messages").List()
	harness.List(t, "roles", harness.Texts(messages, "role"), "user", "assistant", "tool", "user", "assistant")
	e.Refused(e2e.RPCBadParams, "_session/history", in(w.Home, session))

	prompt = e.Send("session/prompt", harness.Says(session, "More"))
	e.Await("asking again", func() bool { return len(model.Requests()) == 3 })
	e.Call("_session/inject", e2e.Object{"sessionId": session, "text": "Too late"})
	e.Notify("session/cancel", of(session))
	e.Result(prompt)
	harness.List(t, "consumed", harness.Texts(e.Sent("_chrys/user_inject_result"), "consumed"), "true", "false")
}

func TestACPSwitchesAgentAndWorkspace(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Here."))
	notes := w.Write(w.Home+"/other/AGENTS.md", "Be brief.\n")
	e := w.ACP(nil)
	session := e.NewSession()

	switched := e.Call("_session/switch_agent", e2e.Object{"sessionId": session, "agentProfile": "qa"})
	moved := e.Call("_session/set_workspace", e2e.Object{"sessionId": session, "primaryCwd": w.Home + "/other"})
	e.Prompt(session, "Where?")

	harness.List(t, "switch", []string{switched.Text("fromProfile"), switched.Text("toProfile")}, "Code", "QA")
	harness.Lacks(t, switched.Text("toolNames"), "edit_file")
	harness.Equal(t, "notification", e.AwaitSent("_chrys/profile_switched").String(), switched.String())
	harness.Equal(t, "notification", e.AwaitSent("_chrys/workspace_updated").String(), moved.String())
	harness.Equal(t, "instructions", moved.Text("referenceFiles.0"), notes)
	harness.Contains(t, e2e.LastRequest(model).System, "read-only", "Be brief.")
	harness.Contains(t, e.Call("_chrys/session_runtime", of(session)).String(), `"agentProfile":"QA"`, `"modelProfileId":"fake"`, "read_file", `"pct"`)
	e.AwaitSent("_chrys/runtime_update")
	e.Refused(e2e.RPCBadParams, "_session/set_workspace", e2e.Object{"sessionId": session, "primaryCwd": "other"})
}

func TestACPSavesSettingsAndAppliesThem(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Profile("other", w.Serve(fake.Say("Other.")).URL, fake.Chat)
	file := w.WriteConfig("settings.yaml", "# mine\nmodel:\n  profile:\n    active: fake\n")
	w.Setenv("CHRYS_MAX_TRANSIENT_RETRIES", "2")
	e := w.ACP(nil)
	session := e.NewSession()
	set := func(key string, value any) e2e.Object {
		return e2e.Object{"sessionId": session, "key": key, "value": value}
	}

	saved := e.Call("_session/set_config_option", set("CHRYS_MODEL_PROFILE", "other"))
	e.Prompt(session, "Who?")

	harness.List(t, "result", []string{saved.Text("key"), saved.Text("settingKey"), saved.Text("value")}, "model_profile", "model.profile.active", "other")
	harness.Equal(t, "words", e.Chunks("agent_message_chunk"), "Other.")
	harness.Equal(t, "bypass", e.Call("_session/set_config_option", set("default_approval_mode", "bypass")).Text("value"), "auto")
	harness.Equal(t, "a new session's mode", e.Call("session/new", in(w.Dir, "")).Text("modes.currentModeId"), "manual")
	harness.Equal(t, "removed", e.Call("_session/set_config_option", set("default_approval_mode", "")).Text("value"), "manual")
	harness.Equal(t, "file", w.Read(file), "# mine\nmodel:\n  profile:\n    active: other\n")
	harness.Equal(t, "overridden", e.Call("_session/set_config_option", set("llm.retry.max_transient", 5)).Text("value"), "2")
	harness.Contains(t, fmt.Sprint(e.Sent("_chrys/warning")), "setting_overridden")
	harness.Contains(t, e.Call("_settings/options", of(session)).String(),
		`{"baseSource":"user","baseValue":"other","envKey":"CHRYS_MODEL_PROFILE","key":"model_profile","sessionSource":"user","sessionValue":"other"`)
	harness.Lacks(t, e.Call("_settings/options", nil).String(), "sessionValue")
	e.Refused(e2e.RPCBadParams, "_session/set_config_option", set("default_agent", "Nobody"))
	e.Refused(e2e.RPCBadParams, "_session/set_config_option", set("colour", "red"))
	e.Call("_settings/reload", of(session))
}

const docsAgent = `# Kept by hand.
name: Docs
description: Old  # short

colour: red
tools:
  builtins: [search]
  mcp:
    # the tracker
    - name: tracker
      transport: stdio
      command: tracker
      env: {TOKEN: hunter2}
`

func TestACPEditsAnAgentAndKeepsWhatWasNotEdited(t *testing.T) {
	w := harness.New(t)
	file := w.WriteConfig("agents/docs.yml", docsAgent)
	e := w.ACP(nil)

	read := e.Call("_profiles/agents/read", e2e.Object{"name": "docs"}).Get("profile")
	harness.Equal(t, "secret", read.Text("tools.mcp.0.env.TOKEN"), "***")
	profile := read.Object()
	profile["description"] = "New"
	delete(profile, "colour")
	saved := e.Call("_profiles/agents/write", e2e.Object{"profile": profile})

	harness.List(t, "result", []string{saved.Text("path"), saved.Text("profile.description")}, file, "New")
	harness.Equal(t, "file", w.Read(file), strings.Replace(docsAgent, "Old  #", "New #", 1))
	info, err := os.Stat(file)
	harness.Must(t, err)
	harness.Equal(t, "mode", info.Mode().Perm(), 0o600)

	profile["name"] = "Copy"
	harness.Contains(t, e.Refused(e2e.RPCBadParams, "_profiles/agents/write", e2e.Object{"profile": profile}).Text("message"), "env.TOKEN")
	deep := json.RawMessage(strings.Repeat("[", 100) + strings.Repeat("]", 100))
	for _, bad := range []any{"text", e2e.Object{}, e2e.Object{"name": "../up"}, e2e.Object{"name": "X", "tools": 3}, e2e.Object{"name": "X", "x": deep}, e2e.Object{"name": "X", "instructions": strings.Repeat("x", 1<<20)}} {
		e.Refused(e2e.RPCBadParams, "_profiles/agents/write", e2e.Object{"profile": bad})
	}
	harness.List(t, "agents", harness.Texts(e.Call("_profiles/agents/list", nil).Get("agents").List(), "name")[:2], "Code", "Docs")

	w.Run("config", "set", "agent.default_profile", "Docs").OK()
	harness.Equal(t, "deleted", e.Call("_profiles/agents/delete", e2e.Object{"name": "Docs"}).Text("deleted"), "true")
	harness.Equal(t, "deleted again", e.Call("_profiles/agents/delete", e2e.Object{"name": "Docs"}).Text("deleted"), "false")
	harness.Equal(t, "default", w.Run("config", "get", "agent.default_profile").OK().Stdout, "Code\n")
}

func TestACPChangesAndResetsABuiltInAgent(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Arr."))
	e := w.ACP(nil)
	code := e2e.Object{"name": "Code"}
	original := e.Call("_profiles/agents/read", code).Get("profile")
	change := func(key string, value any) {
		profile := original.Object()
		profile["instructions"], profile[key] = "Talk like a pirate.\n# Always\n", value
		e.Call("_profiles/agents/write", e2e.Object{"profile": profile})
	}
	e.Refused(e2e.RPCBadParams, "_profiles/agents/delete", code)
	e.Refused(e2e.RPCBadParams, "_profiles/agents/reset", e2e.Object{"name": "Nobody"})

	change("memory", e2e.Object{"files": []string{"NOTES.md"}})
	e.Prompt(e.NewSession(), "Hi")
	harness.Contains(t, e2e.LastRequest(model).System, "pirate")

	harness.Equal(t, "changed", e.Call("_profiles/agents/reset", code).Text("changed"), "true")
	harness.Equal(t, "changed again", e.Call("_profiles/agents/reset", code).Text("changed"), "false")
	reset := e.Call("_profiles/agents/read", code).Get("profile")
	harness.List(t, "reset", []string{reset.Text("instructions"), reset.Text("memory.files.0")}, original.Text("instructions"), "NOTES.md")

	change("description", "Mine")
	harness.Equal(t, "built in again", e.Call("_profiles/agents/reset", code).Text("profile.builtin"), "true")
	harness.Equal(t, "file", w.Exists(w.Config+"/agents/Code.yaml"), false)
}

func TestACPEditsModelProfilesWithoutShowingSecrets(t *testing.T) {
	w := harness.New(t)
	w.Profile("fake", w.Serve().URL, fake.Chat, "http_headers: {X-Token: hunter2} # mine", "price: {input: 1.5}")
	w.Activate("fake")
	file := w.Config + "/models/fake.yaml"
	before := w.Read(file)
	e := w.ACP(nil)

	read := e.Call("_profiles/models/read", e2e.Object{"id": "fake"}).Get("profile")
	harness.List(t, "read", []string{read.Text("api_key"), read.Text("http_headers"), read.Text("price")}, "***", `{"X-Token":"***"}`, `{"input":1.5}`)
	e.Call("_profiles/models/write", e2e.Object{"profile": read})
	harness.Equal(t, "file", w.Read(file), before)

	saved := e.Call("_profiles/models/write", e2e.Object{"profile": e2e.Object{
		"id": "fake", "api_key": "", "max_context_tokens": 90000, "http_headers": e2e.Object{"X-Token": "***", "X-More": 1},
	}})
	harness.List(t, "result", []string{saved.Text("path"), saved.Text("profile.maxContextTokens")}, file, "90000")
	harness.Contains(t, w.Read(file), "test-key", "hunter2", "X-More")

	added := e2e.Object{"name": "Second", "provider": "anthropic", "model_id": "m", "api_key": "***"}
	e.Refused(e2e.RPCBadParams, "_profiles/models/write", e2e.Object{"profile": added})
	added["api_key"] = "key"
	id := e.Call("_profiles/models/write", e2e.Object{"profile": added}).Text("profile.id")
	harness.List(t, "models", harness.Texts(e.Call("_profiles/models/list", nil).Get("models").List(), "id"), "fake", id)
	harness.Equal(t, "deleted", e.Call("_profiles/models/delete", e2e.Object{"id": id}).Text("deleted"), "true")
	harness.Equal(t, "deleted again", e.Call("_profiles/models/delete", e2e.Object{"id": id}).Text("deleted"), "false")
	harness.Lacks(t, fmt.Sprint(e.Received()), "test-key", "hunter2")
}
