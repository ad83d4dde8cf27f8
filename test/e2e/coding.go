package e2e

import (
	"reflect"
	"slices"
	"testing"

	fake "icode/test/fakemodel"
)

// RequireStablePrefix checks that each request only adds to the one before, as a prompt cache needs.
func RequireStablePrefix(t *testing.T, requests []fake.Request) {
	t.Helper()
	for i, next := range requests[1:] {
		previous := requests[i]
		kept := next.Messages[:min(len(previous.Messages), len(next.Messages))]
		if next.System != previous.System || !slices.Equal(next.Tools, previous.Tools) || !reflect.DeepEqual(kept, previous.Messages) {
			t.Fatalf("request %d changes the prefix:\n%s\n%s", i+2, previous.Body, next.Body)
		}
	}
}
