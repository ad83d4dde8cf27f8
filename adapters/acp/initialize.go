package acp

import (
	"cmp"
	"context"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// terminalAuth is the flag, and the entry of _meta, from before the schema had terminal methods.
const terminalAuth = "terminal-auth"

// initialize answers every protocol version with the one that icode speaks.
func (s *server) initialize(_ context.Context, request sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	s.client.offered.Store(&request.ClientCapabilities)
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "icode", Title: new("icode"), Version: s.Version},
		AuthMethods:     s.authMethods(),
		AgentCapabilities: sdk.AgentCapabilities{
			McpCapabilities:    sdk.McpCapabilities{Http: true},
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{EmbeddedContext: true, Image: s.launchModelSees()},
			SessionCapabilities: sdk.SessionCapabilities{
				List:                  &sdk.SessionListCapabilities{},
				Fork:                  &sdk.SessionForkCapabilities{},
				Resume:                &sdk.SessionResumeCapabilities{},
				Close:                 &sdk.SessionCloseCapabilities{},
				Delete:                &sdk.SessionDeleteCapabilities{},
				Title:                 &sdk.SessionTitleCapabilities{},
				AdditionalDirectories: &sdk.SessionAdditionalDirectoriesCapabilities{},
			},
		},
	}, nil
}

// launchModelSees reports whether a new session may take images, as one may whose
// model the client is about to set up. Why there is no model is for session/new to say.
func (s *server) launchModelSees() bool {
	config := s.Config(s.Defaults.Dir)
	agent, _ := config.Agent(s.Defaults.Agent)
	model, err := config.Model(cmp.Or(agent.Model, s.Defaults.Model))
	return model.Vision || s.setupWouldMend(err)
}

func (s *server) canRunSetup() bool {
	return s.client.capabilities().Auth.Terminal || s.client.offersExtension(terminalAuth)
}

func (s *server) setupWouldMend(err error) bool {
	return err != nil && ports.AsError(err).Code == ports.CodeModelNotConfigured && s.canRunSetup()
}

// authMethods is empty for a client that has no terminal, since some call any method that they are offered.
func (s *server) authMethods() []sdk.AuthMethod {
	if !s.canRunSetup() {
		return []sdk.AuthMethod{}
	}
	method := sdk.AuthMethodTerminalInline{
		Id:          "setup",
		Name:        "Set up a model",
		Description: new("Choose where your model runs, and give its key"),
		Args:        []string{s.SetupFlag},
	}
	if s.client.offersExtension(terminalAuth) {
		method.Meta = withMeta(nil, terminalAuth, object{
			"label": method.Name, "command": s.Program, "args": []string{"acp", s.SetupFlag},
		})
	}
	return []sdk.AuthMethod{{Terminal: &method}}
}

// offerSetup gives a missing model or key the code at which an editor shows the authMethods.
func (s *server) offerSetup(err error) error {
	if !s.setupWouldMend(err) {
		return err
	}
	failure := rpcError(err)
	failure.Code = rpcAuthRequired
	return failure
}
