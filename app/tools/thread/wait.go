package thread

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	threads "icode/app/thread"
	"icode/app/tools"
	"icode/ports"
)

const (
	maxAwaited   = 8
	maxTimeoutMS = 60_000
)

type waitArguments struct {
	Threads []awaited `json:"threads"`
	Timeout int       `json:"timeout_ms,omitempty"`
}

type awaited struct {
	Thread string `json:"thread" jsonschema:"Its id"`
	Cursor string `json:"cursor,omitempty" jsonschema:"From an earlier result; without it only new activity counts"`
}

func (d Deps) waitTool() ports.Tool {
	spec := spec("thread_wait", "Wait until one of up to 8 threads ends a turn, waits for the user or closes.")
	spec.Polls = true
	defaults := waitArguments{Timeout: 30_000}
	return tools.Define(spec, defaults, func(ctx context.Context, args waitArguments) (ports.Plan, error) {
		if args.Timeout < 0 || args.Timeout > maxTimeoutMS {
			return ports.Plan{}, fmt.Errorf("timeout_ms must be from 0 to %d", maxTimeoutMS)
		}
		list, err := d.resolve(ctx, args.Threads)
		var ids []string
		for _, one := range list {
			ids = append(ids, ports.ShortID(one.ID))
		}
		return plan("wait for", strings.Join(ids, ", "), func(ctx context.Context) (string, error) {
			limit := time.Duration(args.Timeout) * time.Millisecond
			activities, err := d.Threads.Wait(ctx, d.Sender().Session, list, limit)
			return writeActivities(activities), err
		}), err
	})
}

func (d Deps) resolve(ctx context.Context, named []awaited) (list []threads.Awaited, err error) {
	if len(named) < 1 || len(named) > maxAwaited {
		return nil, fmt.Errorf("threads must name from 1 to %d", maxAwaited)
	}
	for _, one := range named {
		record, err := d.Threads.Find(ctx, strings.TrimSpace(one.Thread))
		if err != nil {
			return nil, err
		}
		if record.ID == d.Sender().Session {
			return nil, errors.New("you cannot wait for your own thread")
		}
		entry := threads.Awaited{ID: record.ID}
		if one.Cursor != "" {
			cursor, err := parseCursor(one.Cursor)
			if err != nil {
				return nil, err
			}
			entry.Cursor = &cursor
		}
		list = append(list, entry)
	}
	return list, nil
}

func writeActivities(activities []threads.Activity) string {
	var text strings.Builder
	fmt.Fprintf(&text, "timedOut: %t\n", !slices.ContainsFunc(activities, threads.Activity.Happened))
	for _, activity := range activities {
		fmt.Fprintf(&text, "\nThread %s is %s. cursor: %d\n",
			ports.ShortID(activity.ID), activity.Status, activity.Cursor)
		if activity.Closed && len(activity.Turns) == 0 {
			text.WriteString("It has closed.\n")
		}
		for _, problem := range activity.Returned {
			fmt.Fprintf(&text, "A message of yours could not be delivered: %s\n", problem)
		}
		if n := len(activity.Turns); n > 1 {
			fmt.Fprintf(&text, "%d turns have ended, and thread_read has the earlier ones.\n", n)
		}
		text.WriteString(writeTurns(activity.Turns[max(0, len(activity.Turns)-1):]))
	}
	return text.String()
}
