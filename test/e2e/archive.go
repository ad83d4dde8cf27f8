package e2e

import (
	"icode/ports"
	"icode/test/harness"
)

func StoredSessions(w *harness.World) (records []ports.SessionRecord) {
	w.Run("sessions", "--json").OK().Decode(&records)
	return records
}
