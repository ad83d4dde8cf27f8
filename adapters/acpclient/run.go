package acpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	// grace is how long a program gets to end its turn once cancelled, and again to exit.
	grace       = time.Second
	stderrBytes = 2000
)

// link is one running program.
type link struct {
	task    ports.ExternalTask
	dir     string
	conn    *sdk.Connection
	process ports.Process
	stderr  clip.Last
	// life ends, with the reason, when the program is given up on.
	life    context.Context
	giveUp  context.CancelCauseFunc
	updates *updates
}

// Run implements ports.ExternalAgents.
func (c Client) Run(ctx context.Context, task ports.ExternalTask) ports.TurnEnded {
	l, err := c.start(ctx, task)
	if err != nil {
		return ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.Errorf(ports.CodeTurnFailed, "It cannot be started: %w.", err)}
	}
	var response sdk.PromptResponse
	session, err := l.handshake(ctx, c.Version)
	opened := err == nil
	if opened {
		response, err = l.prompt(ctx, session)
	}
	if err != nil {
		failure := l.explain(err)
		if opened && !needsLogin(err) {
			failure.Failure = ports.FailureTransient
		}
		err = failure
	} else if response.StopReason != sdk.StopReasonEndTurn {
		err = ports.Errorf(ports.CodeTurnFailed, "It stopped early: %.40s.", response.StopReason)
	}
	l.stop()

	end := ports.TurnEnded{Outcome: ports.TurnOK, Answer: l.updates.finish(), Usage: usage(response.Usage)}
	if err != nil && ctx.Err() != nil {
		end.Outcome = ports.TurnInterrupted
	} else if err != nil {
		end.Outcome, end.Error = ports.TurnFailed, ports.AsError(err)
	}
	return end
}

func (c Client) start(ctx context.Context, task ports.ExternalTask) (*link, error) {
	spec, err := c.process(task)
	if err != nil {
		return nil, err
	}
	l := &link{task: task, dir: spec.Dir, stderr: clip.Last{Limit: stderrBytes}}
	stdin, requests := io.Pipe()
	responses, stdout := io.Pipe()
	spec.Stdin, spec.Stdout, spec.Stderr = stdin, stdout, &l.stderr
	if l.process, err = task.Processes.Start(spec); err != nil {
		return nil, err
	}
	l.life, l.giveUp = context.WithCancelCause(context.WithoutCancel(ctx))
	l.updates = &updates{task: task, dir: spec.Dir, giveUp: l.giveUp}
	// Questions go by the task's context, so that they close when it is cancelled.
	l.conn = sdk.NewConnection(func(asked context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
		asked, cancel := context.WithCancel(asked)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		return l.updates.handle(asked, method, params)
	}, requests, responses)
	l.conn.SetLogger(slog.New(slog.DiscardHandler))
	// A write to a program that does not read ends only when its pipe is closed.
	context.AfterFunc(l.life, func() { _, _ = requests.Close(), responses.Close() })
	go func() {
		<-l.process.Exited()
		_, _ = stdin.Close(), stdout.Close()
	}()
	return l, nil
}

func (l *link) prompt(ctx context.Context, session sdk.SessionId) (sdk.PromptResponse, error) {
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(grace, func() { l.giveUp(ctx.Err()) })
		_ = l.conn.SendNotification(l.life, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: session})
	})()
	l.updates.begin()
	return sdk.SendRequest[sdk.PromptResponse](l.conn, l.life, sdk.AgentMethodSessionPrompt,
		sdk.PromptRequest{SessionId: session, Prompt: []sdk.ContentBlock{sdk.TextBlock(l.task.Prompt)}})
}

// stop closes the program's input, which is how an agent is told to exit.
func (l *link) stop() {
	l.giveUp(nil)
	l.awaitExit()
	l.process.Stop()
}

func (l *link) awaitExit() bool {
	select {
	case <-l.process.Exited():
		return true
	case <-time.After(grace):
		return false
	}
}

// explain finds the cause of a failed request, of which the request's own error may only be a sign.
func (l *link) explain(err error) *ports.Error {
	failure := ports.Errorf(ports.CodeTurnFailed, "%s", refusal(err))
	switch {
	case l.life.Err() != nil: // first, since giving up also ends the connection and the program
		failure = ports.Errorf(ports.CodeTimeout, "%w", context.Cause(l.life))
	case !closed(l.conn.Done()) && !closed(l.process.Exited()):
	case l.awaitExit():
		failure = ports.Errorf(ports.CodeTurnFailed,
			"The program exited with status %d before it had answered. Check that acp.command and acp.args start an ACP agent.", l.process.Exit().Code)
	default:
		failure = ports.Errorf(ports.CodeTurnFailed, "The program broke off the connection.")
	}
	failure.Detail = strings.TrimSpace(termtext.Plain(l.stderr.String()))
	return failure
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// refusal words an error for people; the SDK's own text is JSON.
func refusal(err error) string {
	if failure, ok := errors.AsType[*sdk.RequestError](err); ok {
		return strings.TrimSuffix(clip.Line(failure.Message, 500), ".") + "."
	}
	return fmt.Sprintf("%.700s", err)
}

func needsLogin(err error) bool {
	failure, refused := errors.AsType[*sdk.RequestError](err)
	return refused && failure.Code == sdk.NewAuthRequired(nil).Code
}

func usage(counted *sdk.Usage) ports.Usage {
	if counted == nil {
		return ports.Usage{}
	}
	count := func(n *int64) int {
		if n == nil {
			return 0
		}
		return int(max(0, *n))
	}
	return ports.Usage{
		Input: count(&counted.InputTokens), Output: count(&counted.OutputTokens),
		CacheRead: count(counted.CachedReadTokens), CacheWrite: count(counted.CachedWriteTokens), Reasoning: count(counted.ThoughtTokens),
	}
}
