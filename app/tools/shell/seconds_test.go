package shell

import (
	"testing"
	"time"
)

func TestSpanTellsMillisecondsFromSeconds(t *testing.T) {
	for n, want := range map[float64]time.Duration{
		0.5: 500 * time.Millisecond, 3000: 50 * time.Minute, 7200: 2 * time.Hour, 36000: 10 * time.Hour,
		86400: 24 * time.Hour,
		5000:  5 * time.Second, 60000: time.Minute, 120000: 2 * time.Minute, 3600000: time.Hour,
	} {
		got, note, err := span("timeout", n, maxSeconds)
		if converted := want.Seconds() != n; got != want || err != nil || converted != (note != "") {
			t.Errorf("%g: got %v, %q, %v; want %v", n, got, note, err, want)
		}
	}
	for _, n := range []float64{-1, 1e9, 1e300} {
		if got, _, err := span("timeout", n, maxSeconds); err == nil {
			t.Errorf("%g was taken as %v", n, got)
		}
	}
}
