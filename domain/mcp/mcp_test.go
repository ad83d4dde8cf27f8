package mcp_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/app/tools/catalog"
	"icode/domain/mcp"
	"icode/ports"
)

func TestNamesAreValidUniqueAndStay(t *testing.T) {
	valid := regexp.MustCompile(`^[\w-]{1,64}$`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "a.b", "a-b", "GREP", "own", strings.Repeat("x", 64), strings.Repeat("x", 65)}))
		names, owners := mcp.NewNames(catalog.Tools(), "own"), map[string]string{"grep": "built in", "own": "built in"}
		for range 20 {
			server, tool := ports.MCPServer{Name: text.Draw(t, "server")}, ports.MCPTool{Name: text.Draw(t, "tool")}
			for owner, name := range map[string]string{
				fmt.Sprintf("%q %q", server.Name, tool.Name): names.Tool(server, tool),
				fmt.Sprintf("%q", server.Name):               names.Loader(server, "list_mcp_tools"),
			} {
				if other, taken := owners[strings.ToLower(name)]; !valid.MatchString(name) || (taken && other != owner) {
					t.Fatalf("%s got %q, of %s", owner, name, other)
				}
				owners[strings.ToLower(name)] = owner
			}
			if first := names.Tool(server, tool); first != names.Tool(server, tool) {
				t.Fatalf("%q did not stay", first)
			}
		}
	})
}

func TestSchemasAreAdaptedOrRefused(t *testing.T) {
	for schema, want := range map[string]string{
		`null`: `{"properties":{},"type":"object"}`,
		`{"$schema":"x","not":{},"required":["gone"]}`:                                                                                 `{"properties":{},"type":"object"}`,
		`{"properties":{"a":{"type":["array"],"required":true},"b":{"$ref":"other.json"}}}`:                                            `{"properties":{"a":{"items":{},"type":["array"]},"b":{}},"type":"object"}`,
		`{"oneOf":[{"properties":{"k":{"const":1},"a":true},"required":["k","a"]},{"properties":{"k":{"const":2}},"required":["k"]}]}`: `{"properties":{"a":{},"k":{"anyOf":[{"const":1},{"const":2}]}},"required":["k"],"type":"object"}`,
		`{"$ref":"#/$defs/A","$defs":{"A":{"properties":{"a":{}},"required":["a"]}}}`:                                                  `"properties":{"a":{}},"required":["a"],"type":"object"}`,
		`{"properties":{"$x":{"type":"string"},"_x":{}},"required":["$x"]}`:                                                            `{"properties":{"_x":{},"_x_":{"type":"string"}},"required":["_x_"],"type":"object"}`,
		`{"allOf":[{"$ref":"#"}]}`: "refers to itself",
		`{"type":"array"}`:         "not an object",
		`[]`:                       "not a JSON object",
		strings.Repeat(`{"items":`, 40) + "{}" + strings.Repeat("}", 40): "nests more than 32",
		`{"description":"` + strings.Repeat("x", 64<<10) + `"}`:          "over 64 KiB",
	} {
		adapted, err := mcp.Adapt(json.RawMessage(schema))
		if got := fmt.Sprintf("%s %v", adapted.JSON, err); !strings.Contains(got, want) {
			t.Errorf("%.200s\n got %s\nwant %s", schema, got, want)
		}
	}
}

func TestVariablesAreFilledInOnlyWhereAllowed(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"A": "${B}"}[name] }
	text := "{{ A }} ${A} ${B:-b} $A"
	for variables, want := range map[ports.MCPVariables][2]string{
		{}:                       {text, text},
		{Env: true}:              {text, "${B} ${A} ${B:-b} $A"},
		{Env: true, Shell: true}: {"{{ A }} ${B} b $A", "${B} ${B} b $A"},
	} {
		server := ports.MCPServer{Variables: variables, MCPEndpoint: ports.MCPEndpoint{Args: []string{text}, Env: map[string]string{"K": text}}}
		got, err := mcp.Expand(server, getenv)
		if err != nil || [2]string{got.Args[0], got.Env["K"]} != want || server.Env["K"] != text {
			t.Errorf("%+v: got %+v, %v", variables, got, err)
		}
	}
}
