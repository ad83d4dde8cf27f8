package turn

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"icode/app/compaction"
	"icode/domain/clip"
	"icode/domain/history"
	"icode/ports"
)

//go:embed summary.md
var summaryPrompt string

// summaryTries bounds the requests for one summary, each half as long as the last.
const summaryTries = 3

// Compact summarises the whole conversation, and reports how that ended.
func (l Loop) Compact(ctx context.Context, journal Journal, focus string) ports.TurnEnded {
	t := l.begin(journal)
	planner := t.planner()
	plan, ok := planner.Everything()
	if !ok {
		return t.ended(ctx, ports.Errorf(ports.CodeInvalidInput, "There is nothing to compact: the agent has said nothing since the last summary."))
	}
	_, err := t.compact(ctx, planner, plan, focus)
	return t.ended(ctx, err)
}

// compact carries out a plan, and stores it if it makes the conversation smaller.
func (t *turn) compact(
	ctx context.Context, planner compaction.Planner, plan ports.Compaction, focus string,
) (applied bool, err error) {
	if t.BeforeCompaction != nil {
		t.BeforeCompaction(ctx, plan)
	}
	var missing ports.Warning
	if plan.Kind != ports.CompactMasked {
		t.journal.Emit(ports.Compacting{Tokens: plan.TokensBefore})
		if missing, err = t.summarise(ctx, planner, &plan, focus); err != nil {
			return false, err
		}
		if t.Changed != nil {
			plan.Changed = planner.Unnamed(t.Changed())
		}
		plan.Text = planner.Digest(plan)
		plan.TokensBefore = planner.Size(planner.Items) // the server's count of that request has corrected the estimate
	}
	plan.TokensAfter = planner.Size(planner.With(plan))
	t.end.Usage = t.end.Usage.Plus(plan.Usage)
	if plan.TokensAfter >= plan.TokensBefore {
		return false, t.discard(plan)
	}
	if missing.Code != "" {
		t.journal.Emit(missing)
	}
	t.postponedTo = 0
	return true, t.journal.Store(ports.Item{Compaction: &plan})
}

// discard keeps only the cost of a compaction that gains nothing. The next one waits until the
// conversation has grown by a summary's length, or every step would pay for another.
func (t *turn) discard(plan ports.Compaction) error {
	t.postponedTo = plan.TokensBefore + t.limits.budget().SummaryTokens()
	t.journal.Emit(ports.Warnf("nothing_to_gain",
		"There is nothing to gain: compacting would take the conversation from about %d tokens to %d, "+
			"so it is left as it is.", plan.TokensBefore, plan.TokensAfter))
	if plan.Usage == (ports.Usage{}) {
		return nil
	}
	return t.journal.Store(ports.Item{Notice: &ports.Notice{Lost: plan.Usage}})
}

// summarise has the model write a plan's summary. If it gives none, the one
// before stands, the digest's own facts have to do for the rest, and missing says why.
func (t *turn) summarise(
	ctx context.Context, planner compaction.Planner, plan *ports.Compaction, focus string,
) (missing ports.Warning, err error) {
	if earlier, _ := history.Summarised(planner.Items); earlier.Compaction != nil {
		plan.Summary = earlier.Compaction.Summary
	}
	limit := min(planner.SummaryTokens(), cmp.Or(t.Compaction.NoteTokens, planner.Window))
	room := planner.Window - planner.Reserve()
	for range summaryTries {
		request := t.summaryRequest(planner, *plan, room, t.summaryPrompt(plan.Kind, limit, focus))
		if !t.mayWriteNote(plan.Kind, request) {
			return ports.Warnf(ports.NoteBudgetSpent, "This turn has spent its budget for progress notes, "+
				"so the conversation was compacted without a new one."), nil
		}
		reply, _, err := t.sender.persist(ctx, request, func(ports.Delta) {})
		if failure, ok := errors.AsType[*ports.ModelError](err); ok {
			if failure.Failure == ports.FailureOverflow {
				room = t.Gauge.tokens(request) / 2
			} else if err := t.sender.omitRefused(request, failure); err != nil {
				return ports.Warning{}, err
			}
			planner.Items = t.journal.Items()
			continue
		} else if err != nil {
			return ports.Warning{}, err
		}
		plan.Usage = plan.Usage.Plus(t.sender.account(request, reply))
		if text := strings.TrimSpace(reply.Text()); text != "" {
			plan.Summary = clip.Head(text, limit*ports.BytesPerToken*3/2)
			return ports.Warning{}, nil
		}
		break
	}
	return ports.Warnf("summary_missing", "The model wrote no summary. The conversation was compacted without one; "+
		"the requests, the todo list and the changed files are kept."), nil
}

func (t *turn) summaryPrompt(kind ports.CompactionKind, tokens int, focus string) string {
	prompt := fmt.Sprintf("%s Use at most %d words.", strings.TrimSpace(summaryPrompt), tokens*2/3)
	if kind == ports.CompactNote && t.Compaction.NoteTemplate != "" {
		prompt += "\n\n" + t.Compaction.NoteTemplate
	}
	if focus = strings.TrimSpace(focus); focus != "" {
		prompt += "\n\nThe user asks you to focus on: " + focus
	}
	return prompt
}

// summaryRequest is the start of the ordinary request, which the provider has
// cached, and then the prompt. If that is too long, old output and then the
// oldest steps are left out of it.
func (t *turn) summaryRequest(planner compaction.Planner, plan ports.Compaction, room int, prompt string) ports.Request {
	planner.Items = slices.DeleteFunc(slices.Clone(planner.Items), func(item ports.Item) bool {
		return item.Seq > plan.Through && item.Compaction == nil && item.Notice == nil
	})
	ask := ports.Item{Seq: plan.Through + 1, User: &ports.UserMessage{Text: prompt}}
	request := t.request(append(slices.Clip(planner.Items), ask))
	if t.Gauge.tokens(request) > room {
		request = t.request(append(planner.With(ports.Compaction{Kind: ports.CompactMasked, Through: plan.Through}), ask))
	}
	for t.Gauge.tokens(request) > room {
		shorter, ok := history.DropOldest(request.Messages)
		if !ok {
			break
		}
		request.Messages = shorter
	}
	return request
}

// mayWriteNote charges a request for a progress note to the turn's budget for those.
func (t *turn) mayWriteNote(kind ports.CompactionKind, request ports.Request) bool {
	if kind != ports.CompactNote || t.Compaction.NoteBudget == nil {
		return true
	}
	t.noteTokens += t.Gauge.tokens(request)
	return t.noteTokens <= *t.Compaction.NoteBudget
}
