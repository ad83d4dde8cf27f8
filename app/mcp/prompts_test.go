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
