package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// handler answers one method.
type handler func(ctx context.Context, params json.RawMessage) (any, error)

// later is the result of a standard method that has to wait for its real one.
type later func() (any, error)

// object is a JSON object in a shape that the SDK has no type for.
type object = map[string]any

// none is the parameters or the result of a method that has none.
type none struct{}

func (s *server) standardMethods() map[string]handler {
	return map[string]handler{
		sdk.AgentMethodInitialize:             takes(handshake{s}.initialize),
		sdk.AgentMethodSessionNew:             takes(s.newSession),
		sdk.AgentMethodSessionLoad:            takes(s.loadSession),
		sdk.AgentMethodSessionResume:          takes(s.resumeSession),
		"session/fork":                        takes(s.forkSession),
		sdk.AgentMethodSessionList:            takes(archive{s}.listSessions),
		sdk.AgentMethodSessionDelete:          takes(archive{s}.deleteIfStored),
		sdk.AgentMethodSessionSetTitle:        takes(archive{s}.setTitle),
		sdk.AgentMethodSessionClose:           inSession(s, closeSession),
		sdk.AgentMethodSessionPrompt:          inSession(s, prompt),
		sdk.AgentMethodSessionCancel:          inSession(s, cancelTurn),
		sdk.AgentMethodSessionSetMode:         inSession(s, setMode),
		sdk.AgentMethodSessionSetConfigOption: inSession(s, setOption),
		"session/set_model":                   inSession(s, setModel),
	}
}

// extensions lists iCode's requests by topic, without the "_" that starts their names.
func (s *server) extensions() []map[string]handler {
	return []map[string]handler{
		s.sessionExtensions(),
		s.rollbackExtensions(),
		s.runtimeExtensions(),
		s.subAgentExtensions(),
		s.settingsExtensions(),
		s.profileExtensions(),
	}
}

// takes decodes a method's parameters.
func takes[P, R any](do func(context.Context, P) (R, error)) handler {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, badParams(err)
			}
		}
		return do(ctx, params)
	}
}

func badParams(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid("%s cannot be a JSON %s.", cmp.Or(mismatch.Field, "params"), mismatch.Value)
	}
	return invalid("The parameters do not fit the method: %v.", err)
}

// sessionParams names a session in either of the ways that clients do.
type sessionParams struct {
	Camel string `json:"sessionId"`
	Snake string `json:"session_id"`
}

func (p sessionParams) id() string { return cmp.Or(p.Camel, p.Snake) }

// inSession is takes for a method of an open session.
func inSession[P, R any](s *server, do func(context.Context, *session, P) (R, error)) handler {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		return takes(func(ctx context.Context, named sessionParams) (any, error) {
			session, err := s.session(named.id())
			if err != nil {
				return nil, err
			}
			return takes(func(ctx context.Context, params P) (R, error) { return do(ctx, session, params) })(ctx, raw)
		})(ctx, raw)
	}
}

func (s *server) session(id string) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id == "" {
		return nil, missing("sessionId")
	}
	if session := s.sessions[id]; session != nil {
		return session, nil
	}
	return nil, ports.Errorf(ports.CodeSessionNotFound, "The session %.80q is not open. Start one with session/new, or restore it with session/load.", id)
}

func invalid(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}

func missing(name string) error { return invalid("%s is missing.", name) }

func details(text string) object { return object{"details": text} }

// The JSON-RPC error codes that icode sends or acts on.
const (
	rpcMethodNotFound = -32601
	rpcInvalidParams  = -32602
	rpcInternal       = -32603
	rpcAuthRequired   = -32000
	rpcNotFound       = -32002
)

// rpcError puts icode's own words in the message, which is all that most editors show.
func rpcError(err error) *sdk.RequestError {
	if err == nil {
		return nil
	}
	if ready, ok := errors.AsType[*sdk.RequestError](err); ok {
		return ready
	}
	coded := ports.AsError(err)
	switch coded.Code {
	case ports.CodeInvalidInput, ports.CodeAgentNotFound, ports.CodeModelNotFound, ports.CodeWorkingDirMissing,
		ports.CodeSessionNotFound, ports.CodeSessionAmbiguous, ports.CodeSessionDirMissing, ports.CodeSessionClosed,
		ports.CodeSessionBusy, ports.CodeTurnRunning, ports.CodeNoTurn:
		return sdk.NewRequestError(rpcInvalidParams, coded.Message, object{"code": coded.Code, "details": explain(coded)})
	default:
		return sdk.NewRequestError(rpcInternal, coded.Message, object{"code": coded.Code, "message": explain(coded)})
	}
}

func explain(err *ports.Error) string {
	if err.Detail == "" {
		return err.Message
	}
	return fmt.Sprintf("%s (%s)", err.Message, err.Detail)
}

// clientError words a failed request to the client, and gives its code.
func clientError(err error) (text string, code int) {
	failure, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err.Error(), 0
	}
	if failure.Data == nil {
		return fmt.Sprintf("%.200s", failure.Message), failure.Code
	}
	return fmt.Sprintf("%.200s %.300s", failure.Message, failure.Data), failure.Code
}
