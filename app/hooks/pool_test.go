package hooks

import (
	"context"
	"testing"

	"icode/ports"
)

func TestOnlyAThousandHooksMayWait(t *testing.T) {
	p := newPool(1, nil)
	defer p.stop()
	for i := range 1001 {
		if taken := p.add(false, func(ctx context.Context) { <-ctx.Done() }); taken != (i < 1000) {
			t.Fatalf("hook %d: taken is %t", i+1, taken)
		}
	}
}

func TestAPanicInAHookIsAWarningAndTheNextOneRuns(t *testing.T) {
	var warnings, ran int
	p := newPool(1, func(ports.Event) { warnings++ })
	p.add(true, func(context.Context) { panic("bug") })
	p.add(true, func(context.Context) { ran++ })
	p.waitForAll(t.Context())
	if warnings != 1 || ran != 1 {
		t.Errorf("%d warnings and %d hooks run, want one of each", warnings, ran)
	}
}
