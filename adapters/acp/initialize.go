package acp

import (
	"cmp"
	"context"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// terminalAuth is the flag, and the entry of _meta, from before the schema had terminal methods.
const terminalAuth = "terminal-auth"

// handshake tells a client what icode can do, and how to set up a model.
type handshake struct{ server *server }

// initialize answers every protocol version with the one that icode speaks.
func (h handshake) initialize(_ context.Context, request sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	h.server.client.offered.Store(&request.ClientCapabilities)
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "icode", Title: new("icode"), Version: h.server.Version},
		AuthMethods:     h.authMethods(),
		AgentCapabilities: sdk.AgentCapabilities{
			McpCapabilities:    sdk.McpCapabilities{Http: true},
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{EmbeddedContext: true, Image: h.launchModelSees()},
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
func (h handshake) launchModelSees() bool {
	config := h.server.Config(h.server.Defaults.Dir)
	agent, _ := config.Agent(h.server.Defaults.Agent)
	model, err := config.Model(cmp.Or(agent.Model, h.server.Defaults.Model))
	return model.Vision || h.setupWouldMend(err)
}

func (h handshake) canRunSetup() bool {
	return h.server.client.capabilities().Auth.Terminal || h.server.client.offersExtension(terminalAuth)
}

func (h handshake) setupWouldMend(err error) bool {
	return err != nil && ports.AsError(err).Code == ports.CodeModelNotConfigured && h.canRunSetup()
}

// authMethods is empty for a client that has no terminal, since some call any method that they are offered.
func (h handshake) authMethods() []sdk.AuthMethod {
	if !h.canRunSetup() {
		return []sdk.AuthMethod{}
	}
	method := sdk.AuthMethodTerminalInline{
		Id:          "setup",
		Name:        "Set up a model",
		Description: new("Choose where your model runs, and give its key"),
		Args:        []string{h.server.SetupFlag},
	}
	if h.server.client.offersExtension(terminalAuth) {
		method.Meta = withMeta(nil, terminalAuth, object{
			"label": method.Name, "command": h.server.Program, "args": []string{"acp", h.server.SetupFlag},
		})
	}
	return []sdk.AuthMethod{{Terminal: &method}}
}

// offerSetup gives a missing model or key the code at which an editor shows the authMethods.
func (h handshake) offerSetup(err error) error {
	if !h.setupWouldMend(err) {
		return err
	}
	failure := rpcError(err)
	failure.Code = rpcAuthRequired
	return failure
}
