package prompt_test

import (
	"reflect"
	"strings"
	"testing"

	"icode/app/prompt"
	"icode/app/tools/catalog"
	"icode/domain/profile"
	"icode/ports"
)

// An editor starts from profile.Document, so what that leaves out is lost when a built-in is first saved.
func TestBuiltinsSurviveBeingWrittenAsFiles(t *testing.T) {
	for _, builtin := range prompt.Builtins() {
		entry := profile.FromYAML(catalog.Tools(), profile.Document(builtin))
		builtin.Source, builtin.Instructions = ports.SourceUser, strings.TrimSpace(builtin.Instructions)
		if entry.Err != nil || len(entry.Warnings) > 0 || !reflect.DeepEqual(entry.Profile, builtin) {
			t.Errorf("got %+v\nwant %+v", entry, builtin)
		}
	}
}
