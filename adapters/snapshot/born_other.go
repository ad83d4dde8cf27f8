//go:build !linux && !windows

package snapshot

// born is unknown here, so the time of the last write has to do.
func born(string) int64 { return 0 }
