package cli

import (
	"testing"

	"icode/test/fakemcp"
	"icode/test/harness"
)

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	harness.Main(m)
}
