package acp

import (
	"crypto/rand"
	"fmt"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

// compactions shows the wait for a summary: as the protocol's own update to a
// client that offers it, and otherwise as a tool call, which every client can draw.
type compactions struct {
	session *session
	// id names the summary that is being written, if one is.
	id    string
	began time.Time
	// pressed is set once this turn has said that it can write no more notes.
	pressed bool
}

func (c *compactions) native() bool {
	return c.session.out.client.sessionCapabilities().Compaction != nil
}

func (c *compactions) started(event ports.Compacting) {
	if c.id != "" {
		return
	}
	c.id, c.began = "compaction-"+rand.Text(), time.Now()
	update := sdk.StartToolCall(sdk.ToolCallId(c.id), "Compacting the conversation",
		sdk.WithStartKind(sdk.ToolKindThink), sdk.WithStartStatus(sdk.ToolCallStatusInProgress))
	if c.native() {
		update = c.update(sdk.CompactionStatusInProgress)
	}
	c.session.out.update(update)
	c.session.out.notify("compaction_started", chrys.CompactionStarted(c.id, event))
}

func (c *compactions) update(status sdk.CompactionStatus) sdk.SessionUpdate {
	return sdk.SessionUpdate{
		CompactionUpdate: &sdk.SessionCompactionUpdate{CompactionId: sdk.CompactionId(c.id), Status: status},
	}
}

func (c *compactions) stored(item ports.Item) {
	done := *item.Compaction
	if done.Kind == ports.CompactMasked {
		c.session.out.notify("tool_compacted", chrys.Masked(item, c.session.items()))
		return
	}
	asked := c.session.turns.compacting.Load()
	c.session.out.notify("context_compressed", chrys.Summarised(item, c.session.items(), asked))
	update := c.endCall(sdk.ToolCallStatusCompleted,
		fmt.Sprintf("From about %d tokens to %d.\n\n%s", done.TokensBefore, done.TokensAfter, done.Summary))
	if c.native() {
		update = c.update(sdk.CompactionStatusCompleted)
		update.CompactionUpdate.Summary = sdk.PatchSet([]sdk.ContentBlock{sdk.TextBlock(done.Summary)})
	}
	c.finish(update, done.Summary, "")
}

// abandoned closes a summary that its turn has not stored.
func (c *compactions) abandoned(end ports.TurnEnded) {
	c.pressed = false
	status, reason := sdk.CompactionStatusCancelled, "It was interrupted."
	if end.Error != nil && end.Outcome == ports.TurnFailed {
		status, reason = sdk.CompactionStatusFailed, end.Error.Message
	} else if end.Outcome == ports.TurnOK {
		reason = "There was nothing to gain, so the conversation was left as it was."
	}
	update := c.endCall(sdk.ToolCallStatusFailed, reason)
	if c.native() {
		update = c.update(status)
	}
	c.finish(update, "", reason)
}

func (c *compactions) endCall(status sdk.ToolCallStatus, text string) sdk.SessionUpdate {
	return sdk.UpdateToolCall(sdk.ToolCallId(c.id), sdk.WithUpdateStatus(status), sdk.WithUpdateContent(verbatim(text)))
}

func (c *compactions) finish(update sdk.SessionUpdate, summary, failure string) {
	if c.id != "" {
		c.session.out.update(update)
		took := time.Since(c.began)
		c.session.out.notify("compaction_finished", chrys.CompactionFinished(c.id, took, summary, failure))
		c.id = ""
	}
}

func (c *compactions) warned(warning ports.Warning) {
	if warning.Code == ports.NoteBudgetSpent && !c.pressed {
		c.pressed = true
		c.session.out.notify("context_pressure", object{"reason": "side_call_budget", "invocationId": ""})
	}
}
