package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallHeap is what the heap may grow to before it is collected, however little of it is in use.
	smallHeap = 10 << 20
	// Go's least heap is 4 MiB at its usual pace, and grows with the pace.
	usualPace, smallHeapPace = 100, 250
)

// collectSmallHeapsLess spares a short run every collection, and a long one most.
func collectSmallHeapsLess() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(smallHeapPace)
		runtime.AddCleanup(new([64]byte), adjustPace, smallHeapPace)
	}
}

// adjustPace runs after each collection.
func adjustPace(pace int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	next := min(max(int(100*smallHeap/max(live[0].Value.Uint64(), 1))-100, usualPace), smallHeapPace)
	if next != pace {
		debug.SetGCPercent(next)
	}
	runtime.AddCleanup(new([64]byte), adjustPace, next)
}
