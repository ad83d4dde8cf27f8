//go:build unix

package chat

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	f10       = "\x1b[21~"
	onClose   = "Changes apply on close (reload)"
	onRestart = "1 change applies after restart"
)

// goToSetting opens the Settings screen at one setting.
func goToSetting(chat *harness.Terminal, key string) {
	slash(chat, "/settings "+key)
	chat.See("Esc back")
	chat.Type(harness.Down)
	chat.See(key + " · applies")
}

func closeSettings(chat *harness.Terminal) {
	chat.Type(harness.Esc, harness.Esc)
	chat.SeeNo("╭ Settings")
}

// changeSetting flips a switch, or else types or picks a value, and closes the screen at once.
func changeSetting(chat *harness.Terminal, key string, keys ...string) {
	goToSetting(chat, key)
	chat.Type(append(keys, enter)...)
	closeSettings(chat)
}

func awaitSetting(t *testing.T, w *harness.World, key, value string) {
	t.Helper()
	harness.Eventually(t, key+" is "+value, func() bool { return w.Run("config", "get", key).Stdout == value+"\n" })
}

func TestSettingsWorkByMouseAndKeepTheRestOfTheFile(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	e2e.AddSettings(w, "# mine\nfuture: 1")
	chat := openChat(w)
	chat.Click("F10 Settings")
	chat.See("Changes are saved as you make them")
	e2e.AddSettings(w, "# written meanwhile")
	chat.Click("Save prompt history")
	chat.See(onRestart)
	chat.Click("Tools")
	chat.Click("Respect .gitignore")
	chat.See(onClose + " · " + onRestart)
	chat.Click("Respect .gitignore")
	chat.SeeNo(onClose)
	chat.Click("Esc close")
	chat.SeeNo("╭ Settings")
	chat.Type(f10)
	chat.See(onRestart)
	harness.Contains(t, w.Read(w.Config+"/settings.yaml"), "# mine\nfuture: 1\n", "# written meanwhile", "enabled: false")
}

func TestSettingsRefuseABadValueAndLeaveABrokenFileAlone(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	path := w.Config + "/settings.yaml"
	before := w.Read(path)
	chat := openChat(w)
	goToSetting(chat, "tools.web_egress.proxy_url")
	chat.Type("ftp://proxy.test", enter)
	chat.See("✗ Nothing was saved: Web proxy URL")
	closeSettings(chat)
	harness.Equal(t, "the file", w.Read(path), before)

	w.WriteConfig("settings.yaml", "model: [\n")
	goToSetting(chat, "notifications.enabled")
	chat.See("A settings file is skipped")
	chat.Type(enter)
	chat.See("✗ Nothing was saved", "Enable Notifications", "[✓] On")
	harness.Equal(t, "the file", w.Read(path), "model: [\n")
}

func TestSettingsOpenOnlyWhileTheAgentIsIdle(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Stall(nil))
	chat := openChat(w)
	chat.Type("Go", enter)
	chat.See("Esc interrupts")
	chat.Type(f10)
	chat.See("Wait for the turn to end")
}

func TestSettingsOfTheNextLaunchLeaveThisSessionAlone(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.WriteConfig("agents/Poet.yaml", "name: Poet\n")
	chat := openChat(w)
	changeSetting(chat, "agent.default_profile", enter, "Poet")
	goToSetting(chat, "approval.default_mode")
	chat.Type(enter)
	chat.See("manual ✓")
	harness.Lacks(t, chat.Screen(), "bypass")
	chat.Type("auto", enter)
	closeSettings(chat)
	awaitSetting(t, w, "approval.default_mode", "auto")
	chat.See("manual · Code Agent")
	openChat(w).See("auto · Poet")
}

func TestSettingsThatNeedARestartWaitForIt(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))
	written := func(name string) bool {
		return w.Exists(filepath.Join(w.Config, "sessions", e2e.StoredSessions(w)[0].ID, name))
	}
	chat := openChat(w)
	for _, key := range []string{"history.prompt.enabled", "log.raw_http_capture", "otel.enabled", "otel.sensitive_data"} {
		changeSetting(chat, key)
	}
	changeSetting(chat, "tools.search.respect_gitignore") // a reload does not bring them forward
	converse(chat, "First prompt", "Done.")
	leave(chat)
	harness.List(t, "logs", []bool{written(ports.RawHTTPLog), written("otel")}, false, false)

	chat = openChat(w)
	converse(chat, "Second prompt", "Done.")
	leave(chat)
	harness.Equal(t, "the HTTP log", written(ports.RawHTTPLog), true)
	otel := filepath.Join(w.Config, "sessions", e2e.StoredSessions(w)[0].ID, "otel")
	harness.Contains(t, w.Read(otel+"/traces.jsonl")+w.Read(otel+"/logs.jsonl"), "Second prompt")
	harness.Equal(t, "history", strings.Contains(w.Read(w.Config+"/prompt_history.jsonl"), "First prompt"), true)
	harness.Lacks(t, w.Read(w.Config+"/prompt_history.jsonl"), "Second prompt")
}

func TestSettingsMoveTheStorageRootAndMigrateSessions(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Old answer."))
	w.Run(e2e.Task("Old")...).OK()
	chat := openChat(w)
	slash(chat, "/settings sessions")
	chat.Click("Session storage root")
	chat.Type("~/elsewhere", enter)
	chat.See(onRestart, "In use: ~/.chrys/sessions")
	harness.Equal(t, "sessions in the new root", len(e2e.StoredSessions(w)), 0)
	chat.Click("Migrate sessions…")
	chat.Click("Copy")
	chat.See("Copied: 1.")
	openChat(w, "--continue").See("Old answer.")
}

func TestSettingsChooseTheModelsOfRolesOnClose(t *testing.T) {
	w := harness.New(t)
	w.Setenv("CHRYS_SESSION_TITLE_AUTO", "")
	w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."), e2e.Bash("touch made"))
	e2e.AddSettings(w, "session.title.auto: false")
	helper := w.Serve(fake.Say("A fine title"), fake.Stall(nil))
	w.Profile("second", helper.URL, fake.Chat)
	chat := openChat(w)
	changeSetting(chat, "model.role.session_title", enter, "second")
	converse(chat, "Untitled", "One.")
	harness.Equal(t, "requests for a title", len(helper.Requests()), 0)
	changeSetting(chat, "session.title.auto")
	converse(chat, "Titled", "Two.")
	chat.See("A fine title")

	changeSetting(chat, "model.role.approval_judge", enter, "second")
	changeSetting(chat, "ui.approval.defer_while_judging")
	chat.Type(harness.ShiftTab, "Make it", enter)
	chat.See("Evaluating")
	harness.Eventually(t, "the judge's request", func() bool { return len(helper.Requests()) == 2 })
	harness.Contains(t, string(e2e.LastRequest(helper).Body), "touch made")
}

func TestSettingsTurnRetriesOffOnClose(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Fail(503, "server_error", "Overloaded"))
	chat := openChat(w)
	changeSetting(chat, "llm.retry.max_transient", "0")
	converse(chat, "Go", "Overloaded")
	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestSettingsLetTheProjectInOnClose(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.Write(".chrys/settings.yaml", "llm.retry.max_transient: 3\n")
	w.Write(".chrys/hooks/hooks.yaml", e2e.ProjectHook)
	e2e.WriteSkill(w, ".agents/skills", "deploy", "From the repository")
	chat := openChat(w)
	for _, key := range []string{"project.config_enabled", "project.hooks_enabled", "project.skills_enabled"} {
		changeSetting(chat, key)
	}
	goToSetting(chat, "llm.retry.max_transient")
	chat.See("Overridden by the project's")
	closeSettings(chat)
	converse(chat, "Go", "Done.")
	harness.Contains(t, string(e2e.LastRequest(model).Body), "deploy")
	harness.Eventually(t, "the hook", func() bool { return w.Exists("hook-ran") })
}

func TestSettingsChangeWhatToolsSeeOnClose(t *testing.T) {
	w := harness.New(t)
	w.Write(".gitignore", "*.log\n")
	w.Write("noise.log", "needle\n")
	grep := fake.Call("grep", fake.Args{"pattern": "needle"})
	model := w.Model(fake.Chat, grep, fake.Say("One."), grep, fake.Say("Two."))
	chat := openChat(w)
	converse(chat, "Look", "One.")
	changeSetting(chat, "tools.search.respect_gitignore")
	changeSetting(chat, "workspace.change_notice.enabled")
	w.Write("unsaid.txt", "")
	converse(chat, "Again", "Two.")
	results := e2e.ToolResults(t, model, 2)
	harness.Lacks(t, results[0], "noise.log")
	harness.Contains(t, results[1], "noise.log")
	harness.Lacks(t, string(e2e.LastRequest(model).Body), "unsaid.txt")
}

func TestSettingsLimitSnapshotsOnClose(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("touch 1"), fake.Say("One."), e2e.Bash("touch 2"), fake.Say("Two."), e2e.Bash("touch 3"), fake.Say("Three."))
	chat := openChat(w)
	slash(chat, "/approval bypass")
	converse(chat, "1", "One.")
	changeSetting(chat, "rollback.snapshots_keep", "1")
	converse(chat, "2", "Two.")
	converse(chat, "3", "Three.")
	harness.Contains(t, w.Run("sessions", "rollback", leave(chat), "2").Stderr, "The snapshots go back only to the end of turn 2")
}

func TestSettingsTurnTheWebToolsOffOnClose(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."), fake.Say("Three."))
	w.WriteConfig("agents/Web.yaml", "name: Web\ntools:\n  builtins: [web_search, web_fetch]\n")
	offered := func() string { return strings.Join(e2e.LastRequest(model).Tools, " ") }
	chat := openChat(w, "-a", "Web")
	converse(chat, "1", "One.")
	harness.Contains(t, offered(), "web_search", "web_fetch")
	changeSetting(chat, "tools.web_fetch.mode", enter, "off")
	converse(chat, "2", "Two.")
	harness.Lacks(t, offered(), "web_fetch")
	changeSetting(chat, "tools.web_search.mode", enter, "off")
	converse(chat, "3", "Three.")
	harness.Lacks(t, offered(), "web_search")
}

func TestSettingsChangeHowQuestionsAreAskedOnClose(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, askDatabase(), askDatabase(), fake.Say("I assume SQLite."))
	chat := openChat(w)
	changeSetting(chat, "tools.ask_user.inline")
	chat.Type("Go", enter)
	chat.See("Which database?")
	harness.Lacks(t, chat.Screen(), "Answer Inline")
	chat.Type(harness.Ctrl('b'))
	chat.See("Interrupted")
	changeSetting(chat, "tools.ask_user.timeout_seconds", "1")
	converse(chat, "Again", "I assume SQLite.")
}

func TestSettingsExpandNewToolGroupsAtOnce(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("echo $((6*7))x"), fake.Say("One."), e2e.Bash("echo $((7*7))x"), fake.Say("Two."))
	chat := openChat(w)
	slash(chat, "/approval bypass")
	converse(chat, "1", "One.")
	changeSetting(chat, "ui.chat.tool_groups_expanded")
	converse(chat, "2", "Two.")
	chat.See("49x", "echo $((6*7))x")
	harness.Lacks(t, chat.Screen(), "42x")
}

func TestSettingsMoveASessionThatChoseNoModelToTheDefaultOnClose(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Profile("second", w.Serve(fake.Say("From the second.")).URL, fake.Chat)
	chat := openChat(w)
	changeSetting(chat, "model.profile.active", enter, "second")
	converse(chat, "Go", "From the second.")
}
