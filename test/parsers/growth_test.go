//go:build unix

package parsers

import (
	"flag"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	usualBytes = 16 << 10
	// allowedGrowth is for ten times the input. A quadratic cost grows a hundredfold.
	allowedGrowth = 35
	// Smaller costs than these are noise.
	leastTime  = 150 * time.Millisecond
	leastBytes = 32 << 20
	// tries forgives a measurement that a collection of garbage has spoiled.
	tries = 3
)

// reader reads a text, and fails the test if the result breaks a promise.
type reader func(t testing.TB, text string)

// fuzz starts from the samples. In one, «this» is a part that a large input repeats, and № counts the repeats.
func fuzz(f *testing.F, read reader, samples ...string) {
	for _, sample := range samples {
		f.Add(grown(sample, 2))
		if strings.Contains(sample, "«") && flag.Lookup("test.fuzz").Value.String() == "" {
			checkGrowth(f, read, sample)
		}
	}
	f.Fuzz(func(t *testing.T, text string) { read(t, text) })
}

func grown(sample string, repeats int) string {
	return regexp.MustCompile(`«[^»]*»`).ReplaceAllStringFunc(sample, func(part string) string {
		var text strings.Builder
		for i := range repeats {
			text.WriteString(strings.ReplaceAll(strings.Trim(part, "«»"), "№", strconv.Itoa(10000+i)))
		}
		return text.String()
	})
}

func checkGrowth(t testing.TB, read reader, sample string) {
	repeats := usualBytes / (len(grown(sample, 1)) - len(grown(sample, 0)))
	var usual, large cost
	for range tries {
		usual, large = costOf(t, read, grown(sample, repeats)), costOf(t, read, grown(sample, 10*repeats))
		if large.allocated <= max(leastBytes, allowedGrowth*usual.allocated) &&
			large.time <= max(leastTime, allowedGrowth*usual.time) {
			return
		}
	}
	t.Errorf("%.100q: at ten times the size, %v became %v, and %d KiB became %d KiB",
		sample, usual.time, large.time, usual.allocated>>10, large.allocated>>10)
}

// cost is in the processor's time, which a busy machine hardly changes.
type cost struct {
	time      time.Duration
	allocated uint64
}

func costOf(t testing.TB, read reader, text string) cost {
	before := spent()
	read(t, text)
	after := spent()
	return cost{after.time - before.time, after.allocated - before.allocated}
}

func spent() cost {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for wrong arguments
	return cost{time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), memory.TotalAlloc}
}
