package config_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"icode/app/config"
)

func crowded(dir string, count int) strs {
	files := strs{}
	for i := range count {
		files[fmt.Sprint(dir, "/", i, ".txt")] = ""
	}
	return files
}

func TestTheSearchForAgentsEndsAtTenThousandEntries(t *testing.T) {
	files := crowded(".chrys/agents", 10_001)
	files[".chrys/agents/z/far.md"] = agentText("", "Far")
	cfg := config.New(home(t, files, nil))
	wantPrompt(t, cfg, "far", "not found")
	wantWarning(t, cfg, "among 10000 files")
}

func TestTooManyHookFilesCannotBeTrusted(t *testing.T) {
	files := crowded(path.Dir(hooksFile), 1001)
	files[hooksFile] = "hooks: []"
	if _, err := grant(t, home(t, files, nil)); err == nil || !strings.Contains(err.Error(), "more than 1000 files") {
		t.Errorf("got %v", err)
	}
}
