//go:build interop && linux

package interop

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	harborKey  = "sk-or-harbor-0123456789abcdef"
	harborTask = "/review $(touch expanded) `touch expanded` 'and' \"write\" hello.txt, 你好"
)

// TestHarbor runs where there is only loopback, since Harbor's libraries would call home.
func TestHarbor(t *testing.T) {
	bin, inside := onlyLoopback(t, func() string { return installHarbor(t) })
	if !inside {
		return
	}
	for name, test := range map[string]func(*testing.T, harbor){
		"the validator accepts an export": validatorAcceptsAnExport,
		"the adapter's own tests":         adapterPassesItsTests,
		"a trial is solved":               trialIsSolved,
		"a trial times out":               trialTimesOut,
		"a trial runs out of credit":      trialRunsOutOfCredit,
	} {
		t.Run(name, func(t *testing.T) {
			adapter, err := filepath.Abs(filepath.Join("..", "..", "adapters", "harbor"))
			harness.Must(t, err)
			w := harness.New(t)
			w.Setenv("PYTHONPATH", adapter)
			w.Setenv("PYTHONDONTWRITEBYTECODE", "1")
			w.Setenv("HARBOR_TELEMETRY", "0")
			w.Setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
			test(t, harbor{w, t, bin})
		})
	}
}

// installHarbor returns the folder of its programs, which ICODE_HARBOR_BIN may name.
func installHarbor(t *testing.T) string {
	if bin := os.Getenv("ICODE_HARBOR_BIN"); bin != "" {
		return bin
	}
	prefix, err := filepath.Abs(filepath.Join("..", "..", ".tools", "harbor"))
	harness.Must(t, err)
	bin := filepath.Join(prefix, "bin")
	if _, err := exec.LookPath(filepath.Join(bin, "harbor")); err == nil {
		return bin
	}
	python := exec.Command("python3", "-m", "venv", prefix)
	if exec.Command("python3", "-c", "import sys; sys.exit(sys.version_info < (3, 12))").Run() != nil {
		python = exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
			"--channel", "conda-forge", "python=3.13", "pip")
	}
	if python.Err != nil {
		t.Skip("Harbor needs Python 3.12, micromamba or ICODE_HARBOR_BIN")
	}
	pip := exec.Command(filepath.Join(bin, "python"), "-m", "pip", "install", "--quiet", "harbor==0.26.0")
	for _, install := range []*exec.Cmd{python, pip} {
		if output, err := install.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", install, err, output)
		}
	}
	return bin
}

type harbor struct {
	*harness.World
	t   *testing.T
	bin string
}

func (h harbor) run(program string, args ...string) harness.Result {
	cmd := h.Command(args...)
	cmd.Path = filepath.Join(h.bin, program)
	cmd.Args[0] = cmd.Path
	return h.Launch(cmd).Wait()
}

func (h harbor) validate(file string) harness.Result {
	return h.run("python", "-m", "harbor.utils.trajectory_validator", file)
}

type trialResult struct {
	Agent struct {
		Input  int     `json:"n_input_tokens"`
		Output int     `json:"n_output_tokens"`
		Cost   float64 `json:"cost_usd"`
	} `json:"agent_result"`
	Verifier struct {
		Rewards map[string]float64
	} `json:"verifier_result"`
	Exception struct {
		Type    string `json:"exception_type"`
		Message string `json:"exception_message"`
	} `json:"exception_info"`
}

// trial has Harbor run icode on a task that is solved once hello.txt says hello.
func (h harbor) trial(model *fake.Server, flags ...string) (result trialResult) {
	h.Write("task/instruction.md", harborTask)
	h.Write("task/task.toml", "version = \"1.0\"\n")
	h.Write("task/environment/Dockerfile", "FROM scratch\n")
	h.Write("task/tests/test.sh",
		"#!/bin/bash\n{ timeout 30 grep -qx hello hello.txt && echo 1 || echo 0; } >../logs/verifier/reward.txt\n")
	h.Setenv("FOLDER_ROOT", filepath.Join(h.Home, "container"))
	h.Setenv("OPENROUTER_API_KEY", harborKey)
	h.Setenv("OPENROUTER_BASE_URL", model.URL+"/v1")
	run := h.run("harbor", append([]string{
		"trial", "start", "--path", "task", "--trial-name", "one", "--env", "folder_environment:FolderEnvironment",
		"--agent", "icode_harbor:Icode", "--agent-kwarg", "binary=" + h.Binary,
		"--model", "openrouter/vendor/model",
	}, flags...)...)
	if !h.Exists("trials/one/result.json") {
		h.t.Fatal(run)
	}
	harness.Must(h.t, json.Unmarshal([]byte(h.Read("trials/one/result.json")), &result))
	h.t.Log(result.Exception.Message)
	return result
}

func adapterPassesItsTests(_ *testing.T, h harbor) {
	h.run("python", "-m", "unittest", "test_icode_harbor").OK()
}

const trialTrajectory = "trials/one/agent/trajectory.json"

func trialIsSolved(t *testing.T, h harbor) {
	// Only a program that outlives icode can answer the verifier.
	const detached = `mkfifo hello.txt; env
setsid sh -c 'touch up; exec timeout 60 sh -c "echo hello >hello.txt"' >log 2>&1 &
until [ -e up ]; do sleep 0.05; done`
	model := h.Serve(
		fake.Reply(fake.Usage(2500, 100), fake.Call("shell", fake.Args{"command": detached})),
		fake.Raw(`data: {"choices": [{"delta": {"content": "Written."}, "finish_reason": "stop"}], `+
			`"usage": {"prompt_tokens": 2700, "completion_tokens": 200, "cost": 0.25}}`+"\n\ndata: [DONE]\n\n"))

	result := h.trial(model)

	harness.Equal(t, "exception", result.Exception.Type, "")
	harness.Equal(t, "reward", result.Verifier.Rewards["reward"], 1)
	harness.List(t, "tokens", []int{result.Agent.Input, result.Agent.Output}, 5200, 300)
	harness.Equal(t, "cost", result.Agent.Cost, 0.25)
	request := model.Requests()[0]
	harness.Equal(t, "key", request.Header.Get("Authorization"), "Bearer "+harborKey)
	harness.Contains(t, strings.Join(request.Texts(fake.User), "\n"), harborTask)
	harness.Contains(t, request.System, "setsid COMMAND")
	harness.Equal(t, "the shell expanded the task", h.Exists("../container/app/expanded"), false)
	harness.Lacks(t, h.Read("../container/commands.log")+h.Read("trials/one/trial.log"), "touch expanded")
	h.validate(trialTrajectory).OK()
	harness.Must(t, filepath.WalkDir(h.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(h.Read(path), harborKey) {
			t.Errorf("the key is in %s", path)
		}
		return err
	}))
}

func trialTimesOut(t *testing.T, h harbor) {
	command := fake.Args{"command": "echo $$ >pid; touch interrupt-me; sleep 100; echo hello >hello.txt"}
	model := h.Serve(fake.Reply(fake.Usage(2500, 100), fake.Call("shell", command)))

	result := h.trial(model, "--agent-timeout", "0.1")

	harness.Equal(t, "exception", result.Exception.Type, "AgentTimeoutError")
	harness.Equal(t, "tokens", result.Agent.Input, 2500)
	harness.Equal(t, "its command runs", h.Exists("/proc/"+strings.TrimSpace(h.Read("../container/app/pid"))), false)
	harness.Contains(t, h.Read(trialTrajectory), `"status": "interrupted"`)
	h.validate(trialTrajectory).OK()
}

func trialRunsOutOfCredit(t *testing.T, h harbor) {
	model := h.Serve(fake.Fail(400, "invalid_request_error", "Your credit balance is too low"))

	result := h.trial(model)

	harness.Equal(t, "exception", result.Exception.Type, "ApiUsageLimitError")
	harness.Lacks(t, result.Exception.Message, harborKey, "touch expanded")
	h.validate(trialTrajectory).OK()
}

func validatorAcceptsAnExport(t *testing.T, h harbor) {
	var picture bytes.Buffer
	harness.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	h.Write("dot.png", picture.String())
	model := h.Serve(
		fake.Reply(fake.Think("Ask."),
			fake.Call("agent_run", fake.Args{"description": "Look", "prompt": "See dot.png"})),
		fake.Call("view_image", fake.Args{"path": "dot.png"}),
		fake.Say("A dot."),
		fake.CallText("read_file", `{"path": [`),
		fake.Call("write_file", fake.Args{"path": "a.txt", "content": "a"}),
		fake.Say("Done."),
		fake.Say("A summary."))
	h.Profile("fake", model.URL, fake.Chat, "vision: true")
	h.Activate("fake")
	task := "Describe it. " + strings.Repeat("Take care. ", 2000)
	id := h.Run("run", task, "-a", "Code", "--json", "--image", "dot.png", "--check", "true").Answer().SessionID
	h.Run("run", "/compact", "-a", "Code", "-s", id).OK()

	h.Run("sessions", "export", id, "--format", "atif", "-o", "out/run.json").OK()
	h.Write("piped.json", h.Run("sessions", "export", id, "--format", "atif").OK().Stdout)

	harness.Contains(t, h.Read("out/run.json"), `"subagent_trajectory_ref"`, `"subagent_trajectories"`,
		`"type": "compaction"`, `"tool": "check"`, `"raw_arguments"`, `"reasoning_content"`)
	harness.Equal(t, "images", strings.Count(h.Read("out/run.json"), `"type": "image"`), 2)
	h.validate("out/run.json").OK()
	h.validate("piped.json").OK()
	harness.Must(t, os.RemoveAll(h.Path("out/run.json.images")))
	h.validate("out/run.json").Exits(1) // so it did look for them
}
