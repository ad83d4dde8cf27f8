package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferFirstCollection lets the heap grow to about 10 MB before it is first
// collected, which a short run never reaches. After that Go's usual pace holds.
func deferFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(250)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
