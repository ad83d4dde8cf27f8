package harness

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// schemaVariable carries the path of the Go SDK's schema from Main to the tests.
const schemaVariable = "ICODE_TEST_ACP_SCHEMA"

// protocol checks messages against ACP's stable v1 schema. The schema as a whole
// takes any message for an extension, so each is held to the definition of its method.
type protocol struct {
	compiler *jsonschema.Compiler
	// definitions are by the side that handles a method, the method, and whether it is the reply.
	definitions map[definition]string
}

type definition struct {
	side, method string
	reply        bool
}

// locateACPSchema finds the Go SDK's schema, once for all the tests.
func locateACPSchema() error {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/coder/acp-go-sdk").Output()
	if err != nil {
		return fmt.Errorf("find the ACP SDK: %w", err)
	}
	return os.Setenv(schemaVariable, filepath.Join(strings.TrimSpace(string(dir)), "schema", "schema.json"))
}

func loadProtocol(t testing.TB, path string) *protocol {
	t.Helper()
	content, err := os.ReadFile(path)
	Must(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(content))
	Must(t, err)
	p := &protocol{compiler: jsonschema.NewCompiler(), definitions: map[definition]string{}}
	Must(t, p.compiler.AddResource("acp.json", document))
	for name, raw := range (Value{document}).Get("$defs").Object() {
		if schema := (Value{raw}); schema.Text("x-method") != "" {
			p.definitions[definition{schema.Text("x-side"), schema.Text("x-method"), strings.HasSuffix(name, "Response")}] = name
		}
	}
	return p
}

// check is given the method that a reply answers.
func (p *protocol) check(message Value, answers string) error {
	method := message.Text("method")
	switch {
	case message.Text("jsonrpc") != "2.0":
		return errors.New("it is not JSON-RPC 2.0")
	case message.Text("error") != "":
		return p.fits("Error", message.Get("error"))
	case strings.HasPrefix(method, "_"), method == "" && (strings.HasPrefix(answers, "_") || answers == "session/set_model" || answers == ""):
		return nil
	case method == "" && answers == "session/set_title": // not yet stable
		return nil
	case method == "" && answers == "session/fork": // not yet stable, and answered as a new session is
		return p.check(message, "session/new")
	case method == "":
		return p.fits(p.definitions[definition{"agent", answers, true}], message.Get("result"))
	case strings.HasPrefix(method, "$/"):
		return p.fits(p.definitions[definition{"protocol", method, false}], message.Get("params"))
	}
	return p.fits(p.definitions[definition{"client", method, false}], message.Get("params"))
}

func (p *protocol) fits(name string, value Value) error {
	schema, err := p.compiler.Compile("acp.json#/$defs/" + name)
	if err != nil {
		return err
	}
	return schema.Validate(value.raw)
}

// ValidateACP holds what icode sent in a recorded conversation to the schema in a file.
func ValidateACP(t testing.TB, schema, fromClient, fromAgent string) {
	t.Helper()
	e := &Editor{received: decodeLines(t, fromAgent), methods: map[string]string{}}
	for _, message := range decodeLines(t, fromClient) {
		if method := message.Text("method"); method != "" {
			e.methods[message.Text("id")] = method
		}
	}
	e.validate(t, loadProtocol(t, schema))
}

func decodeLines(t testing.TB, text string) (messages []Value) {
	t.Helper()
	for line := range strings.Lines(text) {
		raw, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
		Must(t, err)
		messages = append(messages, Value{raw})
	}
	return messages
}
