// Package stack spares a goroutine that will call deeply the growth of its stack.
package stack

// Reserve grows the stack now, while it holds few frames. Go otherwise doubles it five
// times on the way down, and each time looks up every frame in tables that are read
// from the binary: megabytes of them, in a run that lasts milliseconds.
func Reserve() { reserve(false) }

// reserve has a large frame, of which it touches nothing.
//
//go:noinline
func reserve(touch bool) {
	if touch {
		var frame [56 << 10]byte
		keep(&frame[0])
	}
}

//go:noinline
func keep(*byte) {}
