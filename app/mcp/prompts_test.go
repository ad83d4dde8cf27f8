package mcp

import (
	"testing"

	"icode/ports"
)

func TestPromptArgumentsGoByNameOrInOrder(t *testing.T) {
	two := []ports.MCPParameter{{Name: "city", Required: true}, {Name: "note"}}
	for _, c := range []struct {
		parameters  []ports.MCPParameter
		typed, want string
	}{
		{two, "Oslo", `{"city":"Oslo"}`},
		{two, `"New York" in the rain`, `{"city":"New York","note":"in the rain"}`},
		{two, "note=dry Oslo", `{"city":"Oslo","note":"dry"}`},
		{two, "note=dry", "needs its city"},
		{two[:1], "f(\"a\")\n  x=1", `{"city":"f(\"a\")\n  x=1"}`},
		{two[:1], "why is city=5 wrong", `{"city":"why is city=5 wrong"}`},
		{two, "Oslo f():\n    'a  b'", `{"city":"Oslo","note":"f():\n    'a  b'"}`},
		{two, `Oslo "in the rain"`, `{"city":"Oslo","note":"in the rain"}`},
		{two, "Oslo note=dry", `{"city":"Oslo","note":"dry"}`},
		{nil, "and be brief", "{}"},
	} {
		got, err := promptArguments(c.parameters, c.typed)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c.want {
			t.Errorf("%q: got %s, want %s", c.typed, got, c.want)
		}
	}
}
