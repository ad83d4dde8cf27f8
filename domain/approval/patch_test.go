package approval

import (
	"testing"

	"icode/ports"
)

func TestALevelForEitherFileToolHoldsForAPatch(t *testing.T) {
	call := ports.CallInfo{Tool: ports.PatchTool, Kind: ports.KindWrite}
	for _, name := range []string{"edit_file", "write_file", "filesystem.write.edit_file", "apply_patch", "grep"} {
		levels := ports.ApprovalLevels{Overrides: map[string]bool{"filesystem.write": false, name: true}}
		if got := required(levels, call.Kind, call.Tool); got != (name != "grep") {
			t.Errorf("with a level for %s, required is %t", name, got)
		}
	}
	for name, want := range map[string]bool{"edit_file": true, "write_file": true, "grep": false} {
		if got := always(ports.ApprovalLevels{Always: []string{name}}, call); got != want {
			t.Errorf("asking about every %s gives %t", name, got)
		}
	}
}
