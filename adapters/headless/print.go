// Package headless is the front end for scripts and plain terminals: icode run,
// and the output of the commands that list and show things.
package headless

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"icode/domain/termtext"
	"icode/ports"
)

// Printer writes results to Out and everything else to Err, as text or as JSON.
// Failed writes are not reported: there is nowhere left to report them.
type Printer struct {
	Out, Err io.Writer
	JSON     bool
}

// Warn reports warnings.
func (p Printer) Warn(warnings ...ports.Warning) {
	for _, warning := range warnings {
		if p.JSON {
			writeJSON(p.Err, warningJSON{Warning: warning.Message, Code: warning.Code})
		} else {
			writeLine(p.Err, "Warning: "+warning.Message)
		}
	}
}

// Fail reports an error.
func (p Printer) Fail(cause error) {
	err := ports.AsError(cause)
	failure := errorJSON{Error: err.Message, Code: err.Code, Detail: err.Detail}
	if task, ok := errors.AsType[*taskError](cause); ok {
		failure.SessionID, failure.Check, failure.Goal = task.sessionID, task.check, task.goal
	}
	if p.JSON {
		writeJSON(p.Err, failure)
		return
	}
	writeLine(p.Err, "Error: "+err.Message)
	if err.Detail != "" {
		writeLine(p.Err, "  detail: "+err.Detail)
	}
	if check := failure.Check; check != nil && !check.Passed && check.Output != "" {
		writeLine(p.Err, check.Output)
	}
}

type warningJSON struct {
	Warning string `json:"warning"`
	Code    string `json:"code"`
}

type errorJSON struct {
	Error     string             `json:"error"`
	Code      ports.Code         `json:"code"`
	Detail    string             `json:"detail,omitempty"`
	SessionID string             `json:"session_id,omitempty"`
	Check     *ports.CheckResult `json:"check,omitempty"`
	Goal      *ports.Goal        `json:"goal,omitempty"`
}

// table writes rows in aligned columns, the first row being the heading.
func (p Printer) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = termtext.SafeLine(row[i])
			widths[i] = max(widths[i], cellWidth(row[i]))
		}
	}
	out := bufio.NewWriter(p.Out)
	var line []byte
	for _, row := range rows {
		line = line[:0]
		for i, cell := range row {
			line = append(append(line, cell...), strings.Repeat(" ", widths[i]-cellWidth(cell)+2)...)
		}
		_, _ = out.Write(append(bytes.TrimRight(line, " "), '\n'))
	}
	_ = out.Flush()
}

// cellWidth spares plain text the search for graphemes, which was most of the time of a long list.
func cellWidth(cell string) int {
	if utf8.RuneCountInString(cell) == len(cell) {
		return len(cell)
	}
	return uniseg.StringWidth(cell)
}

func writeLine(w io.Writer, text string) {
	_, _ = fmt.Fprintln(w, termtext.Safe(text))
}

// writeJSON writes one value on one line.
func writeJSON(w io.Writer, value any) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
}
