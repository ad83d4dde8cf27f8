package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"icode/app/tools"
	"icode/ports"
)

type sample struct {
	Path  string `json:"path" jsonschema:"A file"`
	Limit int    `json:"limit,omitempty"`
	All   bool   `json:"all,omitempty"`
	Range []int  `json:"range,omitempty"`
	Mode  string `json:"mode,omitempty" enum:"fast slow"`
}

func sampleTool() ports.Tool {
	return tools.Define(ports.ToolSpec{Name: "sample"}, sample{Limit: 50}, func(_ context.Context, args sample) (ports.Plan, error) {
		return ports.Plan{Title: ports.Title{Subject: fmt.Sprint(args)}}, nil
	})
}

func TestSchemaComesFromTheStruct(t *testing.T) {
	want := `{"type":"object","properties":{"path":{"type":"string","description":"A file"},"limit":{"type":"integer","default":50},` +
		`"all":{"type":"boolean"},"range":{"type":"array","items":{"type":"integer"}},"mode":{"type":"string","enum":["fast","slow"]}},"required":["path"]}`
	if got := string(sampleTool().Spec().Schema); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestArgumentsAreReadAsMeantOrRefused(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"path":"a"}`:                         "{a 50 false [] }",
		`{"path":"a","limit":0}`:               "{a 0 false [] }",
		`{"path":"a","limit":null}`:            "{a 50 false [] }",
		`{"path":7,"limit":"5","all":"True"}`:  "{7 5 true [] }",
		`{"path":"a","range":"[1, 2.0]"}`:      "{a 50 false [1 2] }",
		`{"path":"a","description":"a habit"}`: "{a 50 false [] }",
		`{"path":"a","all":"yes","limit":""}`:  "{a 50 true [] }",
		`{"path":"a","all":1,"mode":"Fast"}`:   "{a 50 true [] fast}",
		`{"path":"a","range":"3-9","mode":""}`: "{a 50 false [3 9] }",
		`{"path":"a","range":"3,-1"}`:          "{a 50 false [3 -1] }",
		`{"path":"a","range":"3-9,12"}`:        "range must be of type array, not string",
		`{"path":"a","range":3}`:               "range must be of type array, not number",
		`{"path":"a","all":"maybe"}`:           "all must be of type boolean",
		`{}`:                                   "path is missing. sample takes: path, limit?, all?, range?, mode?",
		`{"path":"a","offset":3}`:              `there is no parameter "offset"`,
		`{"path":"a","limit":1.5}`:             "limit must be a whole number",
		`{"path":"a","limit":1e30}`:            "limit must be a whole number",
		`{"path":["a"]}`:                       "path must be of type string, not array",
		`{"path":"a","range":[1,"x"]}`:         "range[1] must be of type integer, not string",
		`{"path":"a","mode":"quick"}`:          "mode must be one of [fast slow]",
	} {
		plan, err := sampleTool().Prepare(t.Context(), json.RawMessage(arguments))
		got := plan.Title.Subject
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", arguments, got, want)
		}
	}
}

func TestWorkspacePaths(t *testing.T) {
	root := t.TempDir()
	w := tools.Workspace{Dir: filepath.Join(root, "work"), Home: filepath.Join(root, "home")}
	for path, want := range map[string]string{
		"a/./b":  "a/b",
		".":      ".",
		"~x":     "~x",
		"../out": filepath.Join(root, "out"),
		"~/n":    filepath.Join(root, "home", "n"),
		"~":      filepath.Join(root, "home"),
	} {
		if got := w.Rel(w.Abs(path)); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}
