package check_test

import (
	"slices"
	"testing"

	"icode/domain/check"
	"icode/ports"
)

func TestIsTest(t *testing.T) {
	for want, files := range map[bool][]string{
		true: {
			"a_test.go", "pkg/testdata/in.txt", "test_a.py", "conftest.py", "../tests/a.rs", "src/a.test.tsx",
			"a.spec.js", "a_spec.rb", "src/__tests__/a.js", "src/ATest.java", "App.Tests/A.cs", "jest.config.js",
			"__snapshots__/a.snap", "pytest.ini", "test.js",
		},
		false: {
			"main.go", "latest.go", "contest/a.py", "Protest.java", "spec.md", "attestation.rs", ".gitignore", "",
			"tests/__pycache__/test_a.pyc",
		},
	} {
		for _, file := range files {
			if check.IsTest(file) != want {
				t.Errorf("IsTest(%q) is not %t", file, want)
			}
		}
	}
}

func TestTheChecksOwnScriptCountsAndWhatItChecksDoesNot(t *testing.T) {
	var changes []ports.Difference
	for _, file := range []string{"app.py", "ci/run", "check.py", "other.sh", "out.txt"} {
		changes = append(changes, ports.Difference{Path: file, Operation: ports.OpModify})
	}
	changed, _ := check.Touched("./ci/run&&python app.py >x; python 'check.py' out.txt", changes)
	if want := []string{"ci/run", "check.py"}; !slices.Equal(changed, want) {
		t.Errorf("got %q, want %q", changed, want)
	}
}

func TestOnlyAnExitStatusOfZeroPasses(t *testing.T) {
	for _, c := range []struct {
		status        ports.CallStatus
		exit          *int
		problem, want string
	}{
		{ports.CallOK, new(0), "", ""},
		{ports.CallOK, nil, "", "did not finish"}, // moved to the background
		{ports.CallFailed, new(1), "exit 1", "exit 1"},
		{ports.CallFailed, nil, "timed out", "timed out"},
	} {
		view := ports.View{Terminal: &ports.TerminalView{ExitCode: c.exit}}
		got := check.Judge("x", ports.ToolResult{Status: c.status, Output: ports.Output{View: view, Problem: c.problem}})
		if got.Problem != c.want || got.Passed != (c.want == "") {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestWhatDefinesTheCheckCounts(t *testing.T) {
	var changes []ports.Difference
	for _, file := range []string{"Makefile", "web/package.json", "justfile", ".chrys/settings.yaml", "settings.yaml"} {
		changes = append(changes, ports.Difference{Path: file, Operation: ports.OpModify})
	}
	changed, _ := check.Touched("make lint && (cd web; npm test)", changes)
	if want := []string{"Makefile", "web/package.json", ".chrys/settings.yaml"}; !slices.Equal(changed, want) {
		t.Errorf("got %q, want %q", changed, want)
	}
}

func TestUnquote(t *testing.T) {
	for text, want := range map[string]string{
		`"go test ./..."`: "go test ./...", "`make`": "make", `'a "b"'`: `a "b"`,
		`"a" && "b"`: `"a" && "b"`, `"./my tests.sh"`: `"./my tests.sh"`, `""`: `""`,
	} {
		if got := check.Unquote(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
