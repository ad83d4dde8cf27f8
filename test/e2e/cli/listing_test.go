package cli

import (
	"fmt"
	"strings"
	"testing"

	"icode/adapters/sqlite"
	"icode/ports"
	"icode/test/harness"
)

func TestTheTableOfSessionsIsOnePageAndSaysSo(t *testing.T) {
	w := harness.New(t)
	store := sqlite.New(w.Config, func(ports.Warning) {})
	for n := range 101 {
		log, err := store.Create(t.Context(), ports.SessionRecord{ID: fmt.Sprintf("%012d", n), Title: "Listed"}, ports.Binding{})
		harness.Must(t, err)
		harness.Must(t, log.Close())
	}
	harness.Must(t, store.Close())

	harness.Contains(t, w.Run("sessions").OK().Stderr, "--limit 0")
	for args, want := range map[string]int{"sessions": 100, "sessions --limit 0": 101, "sessions --json": 101} {
		harness.Equal(t, args, strings.Count(w.Run(strings.Fields(args)...).OK().Stdout, "Listed"), want)
	}
}
