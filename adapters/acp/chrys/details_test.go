package chrys

import (
	"encoding/json"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

func TestRuntimeDetailsShowNoKeyInAnAddress(t *testing.T) {
	model := ports.ModelProfile{BaseURL: "https://me:hidden@example.test/v1?key=hidden"}
	details, err := json.Marshal(detailsOf(ports.SessionState{}, model))
	harness.Must(t, err)
	harness.Contains(t, string(details), `"base_url":"https://example.test/v1"`)
}
