package chrys

import (
	"fmt"
	"slices"
	"time"

	"icode/ports"
)

// CompactionStarted announces a summary. iCode calls the step in which a model writes one its fourth phase.
func CompactionStarted(id string, event ports.Compacting) object {
	return object{"compactionId": id, "phase": "phase4", "tokens": event.Tokens}
}

// CompactionFinished has the summary, or else why there is none.
func CompactionFinished(id string, took time.Duration, summary, failure string) object {
	outcome := "ok"
	if failure != "" {
		outcome = "failed"
	}
	return object{
		"compactionId": id, "ok": failure == "", "outcome": outcome, "durationMs": took.Milliseconds(),
		"lastWords": summary, "failureReason": failure,
	}
}

// Masked describes a compaction that has left tool output out of a conversation.
func Masked(compaction ports.Item, conversation []ports.Item) object {
	results, turns, tools := 0, []int{}, []string{}
	for _, item := range covered(compaction, conversation) {
		if item.Result != nil {
			results, turns, tools = results+1, append(turns, item.Turn), append(tools, item.Result.Tool)
		}
	}
	slices.Sort(tools)
	return object{
		"phase": "phase1", "compactedGroups": results, "lastWordsGenerated": false,
		"turnNumbers": slices.Compact(turns), "compactedToolNames": slices.Compact(tools),
		"tokensBefore": compaction.Compaction.TokensBefore, "tokensAfter": compaction.Compaction.TokensAfter,
	}
}

// Summarised describes a compaction that has replaced the start of a conversation.
func Summarised(compaction ports.Item, conversation []ports.Item, asked bool) object {
	done, freed := compaction.Compaction, covered(compaction, conversation)
	turns, source := [2]int{compaction.Turn, compaction.Turn}, "auto"
	if len(freed) > 0 {
		turns = [2]int{freed[0].Turn, freed[len(freed)-1].Turn}
	}
	if asked {
		source = "manual"
	}
	return object{
		"compressedContextId": fmt.Sprint("ctx_", compaction.Seq), "summary": done.Summary, "source": source,
		"freedMessages": countMessages(freed), "turnRange": turns,
		"tokensBefore": done.TokensBefore, "tokensAfter": done.TokensAfter,
	}
}

// covered lists the items that a compaction reaches and no earlier one had dealt with.
func covered(compaction ports.Item, conversation []ports.Item) []ports.Item {
	done, after := compaction.Compaction, 0
	for _, item := range conversation {
		earlier := item.Compaction
		if earlier != nil && item.Seq < compaction.Seq &&
			(earlier.Kind != ports.CompactMasked || done.Kind == ports.CompactMasked) {
			after = max(after, earlier.Through)
		}
	}
	return slices.DeleteFunc(slices.Clone(conversation), func(item ports.Item) bool {
		return item.Seq <= after || item.Seq > done.Through
	})
}

func countMessages(items []ports.Item) (count int) {
	for _, item := range items {
		if item.User != nil || item.Reply != nil || item.Ended() != nil {
			count++
		}
	}
	return count
}
