// Package thread is the tools with which an agent reads, starts, messages and
// waits for other top-level sessions.
package thread

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	threads "icode/app/thread"
	"icode/ports"
)

const maxLimit = 100

// Deps is what the tools are made from.
type Deps struct {
	Store ports.SessionStore
	Dir   string
	// Threads is nil with threads off, which leaves only thread_read.
	Threads *threads.Threads
	Sender  func() ports.Sender
}

// New returns the tools.
func New(d Deps) []ports.Tool {
	if d.Threads == nil {
		return []ports.Tool{references{d.readTool()}}
	}
	return []ports.Tool{
		d.createTool(), d.listTool(), references{d.readTool()}, references{d.sendTool()}, references{d.waitTool()},
	}
}

func spec(name, description string) ports.ToolSpec {
	return ports.ToolSpec{Name: name, Kind: ports.KindThread, Description: description}
}

// plan is a call that itself touches nothing but sessions. What it leads to there is judged there.
func plan(verb, subject string, run func(context.Context) (string, error)) ports.Plan {
	return ports.Plan{
		Title:   ports.Title{Verb: verb, Subject: subject},
		Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			text, err := run(ctx)
			return ports.Output{Text: text}, err
		},
	}
}

// parseCursor gives 0 for none.
func parseCursor(cursor string) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(cursor)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%.40q is no cursor; give one from an earlier result, or leave it out", cursor)
	}
	return n, nil
}

// references lets a tool that takes a thread's id take Kiki's reference to a thread too.
type references struct{ ports.Tool }

func (r references) Prepare(ctx context.Context, arguments json.RawMessage) (ports.Plan, error) {
	var value any
	if json.Unmarshal(arguments, &value) != nil {
		return r.Tool.Prepare(ctx, arguments) // which says what is wrong
	}
	if err := flattenReferences(value); err != nil {
		return ports.Plan{}, err
	}
	flat, _ := json.Marshal(value) // what was decoded encodes
	return r.Tool.Prepare(ctx, flat)
}

func flattenReferences(value any) error {
	object, _ := value.(map[string]any)
	if reference, ok := object["thread"].(map[string]any); ok {
		if host, _ := reference["host_id"].(string); host != "" && host != "local" {
			return errors.New("only the threads of this icode can be reached; leave host_id out")
		}
		object["thread"] = reference["session_id"]
	}
	list, _ := object["threads"].([]any)
	for i, entry := range list {
		if id, bare := entry.(string); bare {
			list[i] = map[string]any{"thread": id}
		} else if err := flattenReferences(entry); err != nil {
			return err
		}
	}
	return nil
}
