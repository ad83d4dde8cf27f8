package headless

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

// How much of a session fits a line or a transcript. JSON is never cut.
const (
	listedTitleChars     = 50
	transcriptLineLimit  = 160
	transcriptResultRows = 10
)

// PrintSessions lists stored sessions.
func PrintSessions(p Printer, records []ports.SessionRecord) {
	if p.JSON {
		writeJSON(p.Out, records)
		return
	}
	if len(records) == 0 {
		writeLine(p.Out, "No sessions.")
		return
	}
	rows := [][]string{{"ID", "Title", "Directory", "Last active", "Turns", "Size"}}
	for _, r := range records {
		rows = append(rows, []string{
			ports.ShortID(r.ID), listedTitle(r.Title), r.Dir,
			localMinute(r.Updated), strconv.Itoa(r.Turns), humanize.Bytes(uint64(r.Bytes)),
		})
	}
	p.table(rows)
}

// PrintSessionDeleted confirms that a session is gone.
func PrintSessionDeleted(p Printer, record ports.SessionRecord) {
	if p.JSON {
		writeJSON(p.Out, deletedJSON{ID: record.ID, Deleted: true})
		return
	}
	writeLine(p.Out, "Deleted session "+ports.ShortID(record.ID)+".")
}

type deletedJSON struct {
	ID      string `json:"id"`
	Deleted bool   `json:"deleted"`
}

type transcriptJSON struct {
	Session ports.SessionRecord `json:"session"`
	Items   []ports.Item        `json:"items"`
}

// PrintTranscript shows a stored session. What was said is indented under headings,
// so that no text can pass for another speaker's.
func PrintTranscript(p Printer, record ports.SessionRecord, items []ports.Item) {
	if p.JSON {
		writeJSON(p.Out, transcriptJSON{Session: record, Items: items})
		return
	}
	p.table([][]string{
		{"Session", record.ID},
		{"Title", cmp.Or(record.Title, "-")},
		{"Directory", record.Dir},
		{"Agent", record.Agent},
		{"Model", record.Model},
		{"Last active", localMinute(record.Updated)},
		{"Usage", record.Usage.String()},
	})
	turn := 0
	for _, item := range items {
		if item.Turn != turn {
			turn = item.Turn
			writeLine(p.Out, fmt.Sprintf("\n--- Turn %d, %s ---", turn, localMinute(item.At)))
		}
		if heading, body := transcriptEntry(item); heading != "" {
			writeLine(p.Out, "\n"+termtext.SafeLine(heading))
			for line := range strings.Lines(strings.Trim(body, "\r\n")) {
				writeLine(p.Out, strings.TrimRight("  "+line, " \r\n"))
			}
		}
	}
}

// transcriptEntry gives no heading to an item with nothing to read, such as a
// reply of calls alone: each call is shown with its result.
func transcriptEntry(item ports.Item) (heading, body string) {
	switch {
	case item.User != nil && item.User.From != "":
		return "Message:", item.User.Text
	case item.User != nil:
		return "You:", item.User.Text + strings.Repeat("\n[image]", len(item.User.Images))
	case item.Reply != nil:
		text := item.Reply.Text()
		switch {
		case item.Reply.Stop == ports.StopInterrupted:
			return "Agent (interrupted):", text
		case item.Reply.Stop == ports.StopLength:
			return "Agent (cut at the output limit):", text
		case strings.TrimSpace(text) == "":
			return "", ""
		}
		return "Agent:", text
	case item.Result != nil:
		return resultHeading(item.Result), resultExcerpt(item.Result)
	case item.Ran != nil:
		return resultHeading(item.Ran), resultExcerpt(item.Ran)
	case item.Compaction != nil:
		return compacted(item.Compaction), item.Compaction.Summary
	case item.Failure() != nil:
		return "The turn failed:", item.Failure().Message + "\n" + item.Failure().Detail
	case item.Notice != nil && item.Notice.Lost.Input > 0:
		return "Notice: a reply failed or was not used, and was charged for", ""
	case item.Notice != nil:
		return "Notice: " + clip.Line(cmp.Or(item.Notice.Text, "no more "+string(item.Notice.Omit)+" will be sent"), transcriptLineLimit), ""
	}
	return fmt.Sprintf("Item %d is damaged and cannot be shown.", item.Seq), ""
}

func resultHeading(result *ports.ToolResult) string {
	heading := "Tool: " + clip.Line(cmp.Or(result.Title.Verb, result.Tool)+" "+result.Title.Subject, transcriptLineLimit)
	if result.Status != ports.CallOK {
		heading += " (" + cmp.Or(result.Problem, string(result.Status)) + ")"
	}
	return heading
}

func resultExcerpt(result *ports.ToolResult) string {
	text := result.Text
	if result.Status == ports.CallOK {
		text = cmp.Or(result.View.Unified(), text)
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	shown := lines[:min(len(lines), transcriptResultRows)]
	for i, line := range shown {
		if head := clip.Head(line, transcriptLineLimit); head != line {
			shown[i] = head + "…"
		}
	}
	if len(lines) > len(shown) {
		shown = append(shown, fmt.Sprintf("… (%d lines in all)", len(lines)))
	}
	return strings.Join(shown, "\n")
}

func localMinute(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }
