package acp

import (
	"context"
	"slices"

	"icode/domain/rollback"
	"icode/ports"
)

func (s *server) rollbackExtensions() map[string]handler {
	return map[string]handler{
		"session/rollback":  inSession(s, rollBack),
		"session/mutations": inSession(s, listMutations),
		"session/diff":      inSession(s, showDiff),
	}
}

type rollbackParams struct {
	Target *int `json:"targetTurn"`
	Revert bool `json:"revertChanges"`
	// Paths is nil for every file, and empty for none.
	Paths            []string `json:"selectedPaths"`
	Except           []string `json:"exceptPaths"`
	Also             []string `json:"alsoPaths"`
	KeepConversation bool     `json:"keepConversation"`
	Undo             bool     `json:"undo"`
}

func rollBack(ctx context.Context, s *session, params rollbackParams) (object, error) {
	command := ports.Rollback{
		Conversation: !params.KeepConversation, Files: params.Revert && (params.Paths == nil || len(params.Paths) > 0),
		Paths: params.Paths, Except: params.Except, Also: params.Also, Undo: params.Undo,
	}
	if params.Target != nil {
		command.Keep = *params.Target
	} else if !params.Undo {
		return nil, missing("targetTurn")
	}
	report, err := goBack(ctx, s, command)
	if err != nil {
		return nil, err
	}
	if report.Turns > 0 {
		replay(s.out, s.items())
	}
	return s.out.signed(rollbackResult(report)), nil
}

// goBack tells the client of a rollback before the reply to its request.
func goBack(ctx context.Context, s *session, command ports.Rollback) (ports.RollbackReport, error) {
	if err := s.checkIdle(); err != nil {
		return ports.RollbackReport{}, err
	}
	receipt, err := s.core.Do(ctx, command)
	if err != nil {
		return ports.RollbackReport{}, err
	}
	s.mirror.tellRollback(*receipt.Rollback)
	return *receipt.Rollback, nil
}

func rollbackResult(report ports.RollbackReport) object {
	results, exclusions := []object{}, []object{}
	for _, file := range report.Files {
		if file.Outcome == ports.FileLeft {
			exclusions = append(exclusions, object{"path": file.Path, "reason": file.Reason, "unsure": file.Unsure})
		} else {
			results = append(results, object{
				"path": file.Path, "outcome": file.Outcome, "inferred": file.Inferred,
				"ok": true, "changed": true, "reason": "",
			})
		}
	}
	warnings := append([]string{}, report.Gaps...)
	if len(report.Uncovered) > 0 {
		warnings = append(warnings, rollback.UncoveredNote(report))
	}
	return object{
		"targetTurn": report.Turn, "rolledBackUserText": report.Prompt, "filesReverted": len(results),
		"restoreResults": results, "exclusions": exclusions, "warnings": warnings, "setAside": report.SetAside,
	}
}

func listMutations(ctx context.Context, s *session, _ none) (object, error) {
	log, err := s.server.Changes.Log(ctx, s.id)
	if err != nil {
		return nil, err
	}
	files, err := s.server.Changes.Diff(ctx, s.id, 0)
	if err != nil {
		return nil, err
	}
	current, available, turns := 0, []int{}, []object{}
	for _, turn := range log.Turns {
		var changed []ports.ChangedFile
		if current = turn.Turn; turn.Turn > log.Floor {
			available = append(available, turn.Turn-1)
			if changed, err = s.server.Changes.Diff(ctx, s.id, turn.Turn); err != nil {
				return nil, err
			}
		}
		turns = append(turns, object{
			"turn": turn.Turn, "userText": turn.Prompt, "files": append([]string{}, turn.Files...),
			"turnId": turn.Turn, "mutationCount": len(changed), "mutations": each(changed, changedFile),
		})
	}
	return s.out.signed(object{
		"currentTurn": current, "availableRollbackTurns": available, "canUndo": log.CanUndo,
		"turns": turns, "files": each(files, changedFile),
	}), nil
}

func changedFile(file ports.ChangedFile) object {
	return object{
		"path": file.Path, "operation": file.Operation, "isBinary": file.Binary, "note": file.Note,
		"added": file.Added, "removed": file.Removed, "inferred": file.Inferred,
		"beforeHash": optional(file.BeforeHash), "afterHash": optional(file.AfterHash),
		"bytesChanged": file.BeforeHash == "" || file.BeforeHash != file.AfterHash,
	}
}

type diffParams struct {
	Path string `json:"path"`
	Turn *int   `json:"turn"`
}

func showDiff(ctx context.Context, s *session, params diffParams) (object, error) {
	turn := 0
	if params.Turn != nil {
		turn = *params.Turn
	}
	files, err := s.server.Changes.Diff(ctx, s.id, turn)
	named := ports.RelPath(s.core.State().Info.Dir, params.Path)
	files = slices.DeleteFunc(files, func(file ports.ChangedFile) bool {
		return params.Path != "" && params.Path != file.Path && named != file.Name
	})
	return s.out.signed(object{"turn": params.Turn, "entries": each(files, func(file ports.ChangedFile) object {
		entry := changedFile(file)
		if entry["unified"], entry["beforeText"], entry["afterText"] = file.Unified, nil, nil; file.Whole != nil {
			entry["beforeText"], entry["afterText"] = file.Whole.Before, file.Whole.After
		}
		return entry
	})}), err
}
