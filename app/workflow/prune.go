package workflow

import (
	"context"
	"slices"

	"icode/ports"
)

// Prune deletes old runs, except those that are going on, and reports on each. Their agents' sessions stay.
func (s *Service) Prune(ctx context.Context, pruning ports.Pruning, report func(ports.SessionOutcome)) error {
	records, err := s.Store.List()
	if err != nil {
		return err
	}
	if pruning.Dir != "" {
		records = slices.DeleteFunc(records, func(r ports.WorkflowRecord) bool { return r.Dir != pruning.Dir })
	}
	slices.SortStableFunc(records, func(a, b ports.WorkflowRecord) int { return b.Updated.Compare(a.Updated) })
	for _, record := range records[min(pruning.Keep, len(records)):] {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if pruning.Before.IsZero() || record.Updated.Before(pruning.Before) {
			report(s.prune(record, pruning.DryRun))
		}
	}
	return nil
}

func (s *Service) prune(record ports.WorkflowRecord, dryRun bool) ports.SessionOutcome {
	outcome := ports.SessionOutcome{ID: record.ID, Title: record.Title, Fate: ports.FateBusy}
	if record.Status == ports.RunActive {
		return outcome
	}
	if dryRun {
		outcome.Fate = ports.FateSelected
		return outcome
	}
	err := s.Store.Delete(record.ID)
	if err == nil {
		outcome.Fate = ports.FateDeleted
	} else if ports.AsError(err).Code != ports.CodeSessionBusy {
		outcome.Fate, outcome.Note = ports.FateFailed, err.Error()
	}
	return outcome
}
