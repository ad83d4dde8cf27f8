package shell

import (
	"fmt"
	"math"
	"time"
)

// span reads a parameter that counts seconds. Other agents' tools count milliseconds, so a number
// that is over the limit, or round only in those (30000, but not 36000), is taken so, with a note that says it.
func span(name string, n, limit float64) (d time.Duration, note string, err error) {
	const leastMilliseconds = 5000
	switch {
	case n < 0 || n > limit*1000:
		return 0, "", fmt.Errorf("%s is in seconds, from 0 to %.0f, and cannot be %g", name, limit, n)
	case n > limit || n >= leastMilliseconds && math.Mod(n, 1000) == 0 && math.Mod(n, 3600) != 0:
		note = fmt.Sprintf("[%s is in seconds: %.0f was taken for milliseconds, as %g s]", name, n, n/1000)
		n /= 1000
	}
	return time.Duration(n * float64(time.Second)), note, nil
}
