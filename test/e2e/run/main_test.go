package run

import (
	"testing"

	"icode/test/fakelsp"
	"icode/test/fakemcp"
	"icode/test/harness"
)

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	fakelsp.ServeIfAsked()
	harness.Main(m)
}
