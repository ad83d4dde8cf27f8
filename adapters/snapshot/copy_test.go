package snapshot

import (
	"slices"
	"testing"
)

func TestSmallFilesAreCopiedFirstAndLateOnesAheadOfThem(t *testing.T) {
	var c copier
	want := func(name string, size int64) {
		c.want("", &node{name: name, entry: entry{stamp: stamp{exists: true, size: size}}})
	}
	want("large", 1<<20)
	want("huge", 1<<30)
	want("small", 1)
	c.prioritize(1 << 25)
	want("late", 1<<21)
	c.prioritize(1 << 25)

	var got []string
	for _, file := range c.nextBatch() {
		got = append(got, file.node.name)
	}
	if !slices.Equal(got, []string{"late", "small", "large"}) {
		t.Errorf("got %v", got)
	}
}
