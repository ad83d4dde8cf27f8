package crash

import (
	"strings"
	"sync/atomic"
	"testing"

	"icode/ports"
)

func TestAPartsPanicReachesTheGuardAfterTheOtherPartsEnd(t *testing.T) {
	var ended atomic.Int32
	err := Catch("The scan", func() {
		var parts Group
		parts.Go(func() { panic("out of range") })
		for range 3 {
			parts.Go(func() { ended.Add(1) })
		}
		parts.Wait()
	})
	if err == nil || !strings.Contains(ports.AsError(err).Detail, "out of range") || ended.Load() != 3 {
		t.Fatalf("got %v with %d parts ended", err, ended.Load())
	}
}

func TestWarnTellsOnlyOfAPanic(t *testing.T) {
	var told []ports.Warning
	warn := func(warning ports.Warning) { told = append(told, warning) }
	Warn("Closing", warn, func() {})
	Warn("Closing", warn, func() { panic("out of range") })
	if len(told) != 1 || !strings.Contains(told[0].Message, "out of range") {
		t.Fatalf("got %v", told)
	}
}
