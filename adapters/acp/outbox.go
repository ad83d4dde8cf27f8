package acp

import (
	"context"
	"crypto/rand"
	"encoding/json"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// outbox sends the client what concerns one session.
type outbox struct {
	client *client
	id     sdk.SessionId
}

func (o outbox) update(update sdk.SessionUpdate) {
	o.send(sdk.ClientMethodSessionUpdate, sdk.SessionNotification{SessionId: o.id, Update: update})
}

// notify sends one of iCode's own notifications.
func (o outbox) notify(name string, params object) { o.send("_chrys/"+name, o.signed(params)) }

// signed adds the session's id to an object.
func (o outbox) signed(fields object) object {
	fields["sessionId"] = o.id
	return fields
}

func (o outbox) send(method string, params any) {
	_ = o.client.conn.SendNotification(context.Background(), method, params) // a broken output ends the server
}

// warn reaches every kind of client: by its log, by iCode's notification, and by a notice if it shows those.
func (o outbox) warn(warnings ...ports.Warning) {
	for _, warning := range warnings {
		o.client.log(warning)
		o.notify("warning", object{"code": warning.Code, "message": warning.Message})
		if o.client.sessionCapabilities().Notices != nil {
			o.update(sdk.SessionUpdate{Notice: &sdk.SessionUpdateNotice{
				Severity: sdk.NoticeSeverityWarning,
				Title:    warning.Message,
			}})
		}
	}
}

// tellFailure tells iCode's clients of a failed turn, and returns its words.
func (o outbox) tellFailure(failure *ports.Error) string {
	message := explain(failure)
	o.notify("error", object{"code": failure.Code, "message": message, "recoverable": true})
	return message
}

func newMessageID() sdk.MessageId { return sdk.MessageId(rand.Text()) }

// say sends a whole message of icode's own.
func (o outbox) say(text string) { o.write(newMessageID(), ports.PartText, text) }

// write sends a piece of the agent's words or thoughts.
func (o outbox) write(message sdk.MessageId, kind ports.PartKind, text string) {
	switch {
	case text == "":
	case kind == ports.PartText:
		update := sdk.UpdateAgentMessageText(text)
		update.AgentMessageChunk.MessageId = &message
		o.update(update)
	case kind == ports.PartReasoning:
		update := sdk.UpdateAgentThoughtText(text)
		update.AgentThoughtChunk.MessageId = new(message + "-thought")
		o.update(update)
	}
}

// quote sends a message that the agent was given.
func (o outbox) quote(message ports.UserMessage) {
	blocks, id := each(message.Images, imageBlock), newMessageID()
	if message.Text != "" {
		blocks = append([]sdk.ContentBlock{sdk.TextBlock(message.Text)}, blocks...)
	}
	for _, block := range blocks {
		update := sdk.UpdateUserMessage(block)
		update.UserMessageChunk.MessageId = &id
		o.update(update)
	}
}

// withMeta adds an entry to a _meta, which may be nil.
func withMeta(meta sdk.Meta, name string, fields object) sdk.Meta {
	if meta == nil {
		meta = sdk.Meta{}
	}
	meta[name], _ = json.Marshal(fields) // texts and numbers always marshal
	return meta
}
