package main

import (
	"reflect"
	"testing"

	"github.com/alecthomas/kong"
)

func TestCommandsUseOnlyWhatTheCommandLineChecks(t *testing.T) {
	var walk func(*kong.Node)
	walk = func(node *kong.Node) {
		if runs := runOf(node).IsValid(); runs == (len(node.Children) > 0) {
			t.Errorf("%s must have either a Perform or subcommands", node.Path())
		}
		if node.Target.Addr().MethodByName("Validate").IsValid() {
			t.Errorf("nothing calls the Validate of %s; name it validate", node.Path())
		}
		for _, value := range node.Values() {
			kind := value.Target.Type()
			if kind.Kind() == reflect.Pointer {
				kind = kind.Elem()
			}
			_, validates := reflect.PointerTo(kind).MethodByName("Validate")
			if validates || value.Enum != "" && kind.Kind() != reflect.String || len(value.Tag.Envs)+len(value.Tag.And) > 0 ||
				value.Flag != nil && value.Required {
				t.Errorf("%s %s needs a check that parse.go lacks", node.Path(), value.ShortSummary())
			}
		}
		for _, child := range node.Children {
			walk(child)
		}
	}
	walk(newParser([]string{"--help"}).Model.Node)
}
