package main

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
)

// chrys is iCode with its Code agent. It goes by the name of its Python package, to tell it from icode.
type chrys struct{ program string }

func (a chrys) command(ctx context.Context, s scratch, j job) (*exec.Cmd, error) {
	cmd := s.command(ctx, a.program, "run", j.prompt, "--agent", "Code", "--model", profileName, "--json")
	cmd.Env = append(cmd.Env, chrysVariables(s)...)
	return cmd, writeChrysProfile(s, *j.server)
}

// chrysFailure matches the result of a failed call. iCode's JSON output has only the answer.
const chrysFailure = `^Error\b|\[exit_code: -?[1-9]\d*\]\s*$`

func (chrys) read(t trace) (w work, err error) {
	failure := regexp.MustCompile(chrysFailure)
	for _, result := range t.results {
		w.countCall(failure.MatchString(result))
	}
	var output struct{ Result string }
	w.ending = "error"
	if json.Unmarshal(t.stdout, &output) == nil {
		w.answer, w.ending = output.Result, ending(output.Result)
	}
	return w, nil
}

// icode reads iCode's files and variables, so both are set up by what follows.

func chrysHome(s scratch) string { return filepath.Join(s.home(), ".chrys") }

func chrysVariables(s scratch) []string {
	return []string{"CHRYS_HOME=" + chrysHome(s), "CHRYS_SESSION_TITLE_AUTO=0"}
}

func writeChrysProfile(s scratch, model server) error {
	return writeJSON(filepath.Join(chrysHome(s), "models", profileName+".yaml"), object{
		"id": profileName, "name": profileName, "provider": "openai",
		"model_id": model.model, "base_url": model.url, "api_key": placeholderKey,
		"max_context_tokens": model.window, "max_output_tokens": model.reply,
		"http_read_timeout": model.patience.Seconds(),
	})
}
