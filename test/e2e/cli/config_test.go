package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestConfigSetChangesOneKeyOfAHandWrittenFile(t *testing.T) {
	w := harness.New(t)
	const written = "# mine\r\nui:\r\n  theme: nord\r\n\r\nllm:\r\n  retry:\r\n    max_transient: 5  # flaky link\r\n"
	file := w.WriteConfig("settings.yaml", written)

	harness.Equal(t, "warnings", w.Run("config", "set", "llm.retry.max_transient", "7").OK().Stderr, "")
	harness.Equal(t, "file", w.Read(file), strings.Replace(written, "5", "7", 1))
	harness.Equal(t, "value", w.Run("config", "get", "llm.retry.max_transient").OK().Stdout, "7\n")
	harness.Contains(t, w.Run("config", "list").OK().Stdout, "user: "+file)

	w.Run("config", "unset", "llm.retry.max_transient").OK()
	harness.Equal(t, "file", w.Read(file), "# mine\r\nui:\r\n  theme: nord\r\n\r\n")
	harness.Equal(t, "JSON", w.Run("config", "get", "llm.retry.max_transient", "--json").OK().Stdout,
		`{"key":"llm.retry.max_transient","value":null,"source":"default"}`+"\n")
}

func TestConfigSetRefusesWhatWouldNotWork(t *testing.T) {
	w := harness.New(t)
	for _, c := range []struct {
		key, value string
		code       ports.Code
		says       string
	}{
		{"llm.retry.max_transient", "51", ports.CodeInvalidInput, "from 0 to 50"},
		{"app.update_check", "true", ports.CodeInvalidInput, "no use for app.update_check"},
		{"agent.default_profil", "QA", ports.CodeInvalidInput, "did you mean agent.default_profile?"},
		{"agent.default_profile", "Nobody", ports.CodeAgentNotFound, "icode agents"},
		{"model.profile.active", "nothing", ports.CodeModelNotFound, "provider/model-id"},
	} {
		harness.Contains(t, w.Run("config", "set", c.key, c.value, "--json").Fails(c.code).Error, c.says)
	}
	harness.Equal(t, "a file was made", w.Exists(filepath.Join(w.Config, "settings.yaml")), false)

	file := w.WriteConfig("settings.yaml", "ui:\n\ttheme: nord\n")
	harness.Contains(t, w.Run("config", "set", "llm.retry.max_transient", "1").Exits(1).Stderr, file+":2:", "tabs")
	harness.Equal(t, "file", w.Read(file), "ui:\n\ttheme: nord\n")
}

func TestConfigSetSaysWhatOverridesIt(t *testing.T) {
	w := harness.New(t)
	w.Setenv("CHRYS_DEFAULT_AGENT", "Code")
	harness.Contains(t, w.Run("config", "set", "agent.default_profile", "QA").OK().Stderr, "CHRYS_DEFAULT_AGENT", "wins")
}

func TestAProjectsSettingsApplyOnceTrusted(t *testing.T) {
	w := harness.New(t)
	w.Write(".chrys/settings.yaml", "tools:\n  result:\n    ceiling_tokens: 3000\n")
	untrusted := w.Run("config", "get", "tools.result.ceiling_tokens").OK()
	harness.Equal(t, "value", untrusted.Stdout, "64000\n")
	harness.Contains(t, untrusted.Stderr, "icode config set project.config_enabled true")

	w.Run("config", "set", "project.config_enabled", "true").OK()
	harness.Contains(t, w.Run("config", "list", "--json").OK().Stdout, `"value":3000,"source":"project"`)
}

func TestAgentsAndModelsAreListedBesideBrokenFiles(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("models/m1.yaml", "name: Example Model\nmodel_id: example-model\nbase_url: http://lab.example/v1\n")
	w.WriteConfig("models/m2.yaml", "name: Big\nmodel_id: big\napi_style: responses\nmax_context_tokens: 1000000\nvision: true\n")
	w.WriteConfig("models/bad.yaml", "name: Bad\nstream: maybe\n")
	w.WriteConfig("agents/Docs.yaml", "name: Docs\nid: d1\ndescription: \"a\\e[2Jb\"\nmodel: {profile_id: m1}\n")
	w.WriteConfig("agents/Lost.yaml", "name: Lost\nid: l1\nsub_agent_only: true\nmodel: {profile_id: gone}\n")
	w.Activate("example model")

	models := w.Run("models").OK()
	harness.Contains(t, models.Stderr, "bad.yaml:2: stream")
	harness.Equal(t, "models", models.Stdout, ""+
		"Active  ID  Name           Provider  API        Model          Context  Flags\n"+
		"        m2  Big            openai    responses  big            1m       stream, vision\n"+
		"   *    m1  Example Model  openai    chat       example-model  200k     stream\n")
	harness.Contains(t, w.Run("models", "list", "--json").OK().Stdout,
		`{"id":"m1","name":"Example Model","provider":"openai","apiStyle":"chat_completions","modelId":"example-model",`+
			`"maxContextTokens":200000,"stream":true,"vision":false,"active":true}],"active":"m1"}`)

	harness.Contains(t, strings.Join(strings.Fields(w.Run("agents", "list").OK().Stdout), " "),
		"Default Name Display Name ID Model Source Description * Code Code Agent b011c0de0001 active builtin",
		"Docs Docs d1 Example Model user a�[2Jb")
	harness.Contains(t, w.Run("agents", "--json").OK().Stdout, `],"default":"Code"}`,
		`{"id":"l1","name":"Lost","displayName":"Lost","description":"","default":false,"model":"missing:gone",`+
			`"source":"user","kind":"kernel","subAgentOnly":true,"launchableAsMain":false}`)
}

func TestAUsersAgentRunsWithItsOwnInstructionsToolsAndModel(t *testing.T) {
	w := harness.New(t)
	server := w.Model(fakemodel.Chat, fakemodel.Say("Done."))
	w.Profile("bound", server.URL, fakemodel.Chat, `api_key: "{{LAB_KEY}}"`)
	w.WriteConfig(".env", "LAB_KEY=from-dotenv\n")
	w.WriteConfig("agents/scout.yml", "name: Scout\ninstructions: Only ever look.\nmodel: {profile_id: bound}\n"+
		"tools: {builtins: [search]}\n")

	w.Run("run", "hi", "-a", "scout", "-m", "fake").OK()
	request := server.Requests()[0]
	harness.Equal(t, "model", request.Model, "bound-model")
	harness.Equal(t, "key", request.Header.Get("Authorization"), "Bearer from-dotenv")
	harness.Contains(t, request.System, "Only ever look.")
	harness.List(t, "tools", slices.Sorted(slices.Values(request.Tools)), "glob", "grep")
}

func TestTheCommandThatTheNoModelErrorGivesLeadsToARun(t *testing.T) {
	w := harness.New(t)
	server := w.Serve(fakemodel.Say("Hello."))
	w.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	w.Setenv("OPENAI_API_KEY", "test-key")

	failure := w.Run("run", "hi", "-a", "QA", "--json").Fails(ports.CodeModelNotConfigured)
	command := strings.Replace(strings.Split(failure.Error, "`")[1], "MODEL", "org/coder:8b", 1)
	w.Run(strings.Fields(command)[1:]...).OK()
	harness.Equal(t, "answer", w.Run("run", "hi", "-a", "QA", "--json").Answer().Result, "Hello.")
	harness.Equal(t, "model", server.Requests()[0].Model, "org/coder:8b")
}

func TestSettingsThatOnlyICodeUsesAreNamedOnceAndStopNothing(t *testing.T) {
	w := harness.New(t)
	const bookkeeping = "schema_version: 1\nmigrations:\n  first: true\n"
	w.WriteConfig("settings.yaml", bookkeeping+"app:\n  update_check: false\nui:\n  editor:\n    keymap: vim\n")
	w.Setenv("CHRYS_MODEL_PROFILE", "mock/echo")
	for _, args := range [][]string{{"config", "list"}, {"doctor", "--offline"}, {"run", "-a", "Code", "hi"}} {
		result := w.Run(args...).OK()
		said := result.Stdout + result.Stderr
		harness.Contains(t, said, "app.update_check, ui.editor.keymap")
		harness.Equal(t, "reports by "+args[0], strings.Count(said, "unused here"), 1)
		harness.Equal(t, "its own keys", strings.Contains(said, "schema_version") || strings.Contains(said, "migrations"), false)
	}
}
