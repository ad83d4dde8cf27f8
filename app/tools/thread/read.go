package thread

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	threads "icode/app/thread"
	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/thread"
	"icode/ports"
)

const messageBytes = 8 << 10

type readArguments struct {
	Thread     string `json:"thread,omitempty" jsonschema:"Its id"`
	Session    string `json:"session,omitempty"`
	Limit      int    `json:"limit,omitempty" jsonschema:"How many of the latest"`
	Cursor     string `json:"cursor,omitempty"`
	ContentRef string `json:"content_ref,omitempty" jsonschema:"To read one shortened text whole"`
}

func (d Deps) readTool() ports.Tool {
	spec := spec("thread_read", "Read the finished turns of another session: what was asked, and the answers. "+
		"Without thread, list the recent sessions of this directory.")
	spec.Concurrent = true
	defaults := readArguments{Limit: 20}
	return tools.Define(spec, defaults, func(_ context.Context, args readArguments) (ports.Plan, error) {
		args.Thread = strings.TrimSpace(cmp.Or(args.Thread, args.Session))
		if args.Limit < 1 {
			return ports.Plan{}, errors.New("limit must be 1 or more")
		}
		args.Limit = min(args.Limit, maxLimit)
		return plan("session", clip.Line(args.Thread, 40), func(ctx context.Context) (string, error) {
			if args.Thread == "" {
				return d.recent(ctx, args.Limit)
			}
			return d.read(ctx, args)
		}), nil
	}, "session")
}

func (d Deps) recent(ctx context.Context, limit int) (string, error) {
	records, err := d.Store.List(ctx, ports.SessionQuery{Dir: d.Dir, Limit: limit})
	var text strings.Builder
	for _, record := range records {
		fmt.Fprintln(&text, describe(record))
	}
	return text.String(), err
}

func describe(record ports.SessionRecord) string {
	return fmt.Sprintf("%s  %s  %s: %s",
		ports.ShortID(record.ID), record.Updated.Local().Format(time.DateTime), record.Agent, record.Title)
}

func (d Deps) find(ctx context.Context, selector string) (ports.SessionRecord, error) {
	if d.Threads != nil {
		return d.Threads.Find(ctx, selector)
	}
	return threads.Find(ctx, d.Store, selector)
}

func (d Deps) read(ctx context.Context, args readArguments) (string, error) {
	before, err := parseCursor(args.Cursor)
	if err != nil {
		return "", err
	}
	record, err := d.find(ctx, args.Thread)
	if err != nil {
		return "", err
	}
	items, err := d.Store.Items(ctx, record.ID)
	if err != nil {
		return "", err
	}
	turns := thread.Finished(items)
	if args.ContentRef != "" {
		return whole(turns, args.ContentRef)
	}
	older := slices.DeleteFunc(slices.Clone(turns), func(t thread.Turn) bool {
		return before > 0 && t.Number >= before
	})
	shown := older[max(0, len(older)-args.Limit):]
	text := fmt.Sprintf("%s (%s, in %s): %d of %d finished turns\n",
		record.Title, record.Agent, record.Dir, len(shown), len(turns))
	if len(shown) < len(older) {
		text += fmt.Sprintf("For earlier ones, pass cursor \"%d\".\n", shown[0].Number)
	}
	return text + writeTurns(shown), nil
}

func whole(turns []thread.Turn, reference string) (string, error) {
	for _, turn := range turns {
		for _, said := range turn.Said {
			if strconv.Itoa(said.Seq) == reference {
				return said.Text, nil
			}
		}
	}
	return "", fmt.Errorf("that thread has no content_ref %.40q; give one from an earlier result", reference)
}

func writeTurns(turns []thread.Turn) string {
	var text strings.Builder
	for _, turn := range turns {
		fmt.Fprintf(&text, "\nTurn %d, %s\n", turn.Number, turn.Reason)
		for _, said := range turn.Said {
			fmt.Fprintf(&text, "%s: %s\n", said.Speaker, shorten(said))
		}
		if turn.Failure != "" {
			fmt.Fprintf(&text, "Error: %s\n", turn.Failure)
		}
	}
	return text.String()
}

func shorten(said thread.Said) string {
	if len(said.Text) <= messageBytes {
		return said.Text
	}
	head, tail := clip.Ends(said.Text, messageBytes)
	return fmt.Sprintf("%s\n[the middle is left out; content_ref \"%d\" has it all]\n%s", head, said.Seq, tail)
}

type listArguments struct {
	Workspace string `json:"workspace_id,omitempty" jsonschema:"Only those in this working directory"`
	Limit     int    `json:"limit,omitempty"`
	Cursor    string `json:"cursor,omitempty"`
}

func (d Deps) listTool() ports.Tool {
	spec := spec("thread_list", "List the user's other top-level sessions (threads), newest first.")
	spec.Concurrent = true
	defaults := listArguments{Limit: 50}
	return tools.Define(spec, defaults, func(_ context.Context, args listArguments) (ports.Plan, error) {
		offset, err := parseCursor(args.Cursor)
		if args.Limit < 1 || args.Limit > maxLimit {
			err = fmt.Errorf("limit must be from 1 to %d", maxLimit)
		}
		query := ports.SessionQuery{Offset: offset, Limit: args.Limit}
		if args.Workspace != "" {
			query.Dir = ports.AbsPath(d.Dir, "", args.Workspace)
		}
		return plan("threads", "", func(ctx context.Context) (string, error) { return d.list(ctx, query) }), err
	})
}

func (d Deps) list(ctx context.Context, query ports.SessionQuery) (string, error) {
	page, next, err := d.Threads.List(ctx, query)
	own := d.Sender().Session
	var text strings.Builder
	for _, listed := range page {
		if listed.ID == own {
			listed.Status = "yours"
		}
		fmt.Fprintf(&text, "%s  [%s, in %s]\n", describe(listed.SessionRecord), listed.Status, listed.Dir)
	}
	if next > 0 {
		fmt.Fprintf(&text, "For more, pass cursor \"%d\".\n", next)
	}
	return cmp.Or(text.String(), "There are no such threads."), err
}
