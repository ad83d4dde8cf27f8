package compaction

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/ports"
)

// Digest is what the model is sent in place of the items that a compaction
// replaces. All but the summary comes from the items themselves, so it survives
// any number of summaries, however poor.
func (p Planner) Digest(c ports.Compaction) string {
	var facts facts
	running := p.Items[len(p.Items)-1].Turn
	for _, item := range p.Items {
		// A note keeps the messages of its turn as they are.
		if item.Seq <= c.Through && (item.User == nil || c.Kind != ports.CompactNote || item.Turn != running) {
			facts.add(item)
		}
	}
	// Whatever it replaces, an earlier compaction is itself no longer sent.
	for _, item := range p.With(c) {
		if item.Compaction != nil {
			for _, path := range item.Compaction.Changed {
				facts.changed = append(facts.changed, "- "+path)
			}
		}
	}
	share := p.Trigger() * ports.BytesPerToken / 8
	var text strings.Builder
	text.WriteString("The earlier conversation was compacted to make room. recall_context searches all of it.")
	section := func(heading, body string) {
		if body != "" {
			fmt.Fprintf(&text, "\n\n# %s\n%s", heading, body)
		}
	}
	section("The user's earlier requests, oldest first", fit(facts.requests, share))
	section("Instructions that still apply", fit(distinct(facts.lasting), 2*share))
	section("Files that you changed", fit(distinct(facts.changed), share/4))
	section("Todo list", fit(facts.todos, share/2))
	section("Your own summary of the work so far", c.Summary)
	return text.String()
}

// Unnamed leaves out the paths that an earlier compaction has listed.
func (p Planner) Unnamed(paths []string) []string {
	named := map[string]bool{}
	for _, item := range p.Items {
		if item.Compaction != nil {
			for _, path := range item.Compaction.Changed {
				named[path] = true
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return named[path] })
}

// distinct keeps the first of each entry.
func distinct(entries []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(entry string) bool {
		repeated := seen[entry]
		seen[entry] = true
		return repeated
	})
}

// facts is what must outlive a summary.
type facts struct {
	requests, lasting, changed, todos []string
}

func (f *facts) add(item ports.Item) {
	switch result := item.Result; {
	case item.User != nil && !item.ContinuesGoal():
		f.requests = append(f.requests, fmt.Sprintf("[item %d] %s", item.Seq, cmp.Or(item.User.Text, "(an image)")))
	case item.Notice != nil && item.Notice.Lasting:
		f.lasting = append(f.lasting, item.Notice.Text)
	case result == nil || result.Status != ports.CallOK:
	case result.Lasting:
		f.lasting = append(f.lasting, result.Text)
	case result.View.Todo != nil:
		f.todos = nil
		for _, todo := range result.View.Todo.Todos {
			f.todos = append(f.todos, fmt.Sprintf("- %s: %s", todo.Status, todo.Content))
		}
	default:
		for _, effect := range result.Effects {
			if effect.Kind == ports.EffectWrite {
				f.changed = append(f.changed, "- "+effect.Target)
			}
		}
	}
}

// fit joins entries within about limit bytes. It shortens the longest first, and
// when that is not enough keeps the first entry and the latest ones.
func fit(entries []string, limit int) string {
	const shortest = 160
	size := func(each int) (total int) {
		for _, entry := range entries {
			total += min(len(entry), each) + 1
		}
		return total
	}
	each := limit
	for each > shortest && size(each) > limit {
		each = max(each*7/8, shortest)
	}
	lines, room := make([]string, len(entries)), limit
	for i, entry := range entries {
		if lines[i] = entry; len(entry) > each {
			head, tail := clip.Ends(entry, each)
			lines[i] = head + " […] " + tail
		}
	}
	if size(each) > limit {
		for i, line := range slices.Backward(lines) {
			if room -= len(line) + 1; room < 0 && i > 0 {
				lines = slices.Replace(lines, 1, i+1, fmt.Sprintf("[… %d more …]", i))
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// Text is an item as plain text, for searching and for reading it again.
func Text(item ports.Item) string {
	switch {
	case item.User != nil && item.User.From != "":
		return item.User.Text // which opens with its sender
	case item.User != nil:
		return "User: " + item.User.Text
	case item.Reply != nil:
		var text strings.Builder
		text.WriteString("You: " + item.Reply.Text())
		for _, call := range item.Reply.Calls() {
			text.WriteString("\n" + call.Name + " " + call.Arguments)
		}
		return text.String()
	case item.Ended() != nil:
		result := item.Ended()
		return "Result of " + result.Title.Verb + " " + clip.Line(result.Title.Subject, 200) + ":\n" + result.Text
	}
	return ""
}
