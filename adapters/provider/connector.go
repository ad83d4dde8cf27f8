// Package provider connects a model profile to its server, in the wire format
// that the profile names.
package provider

import (
	"cmp"
	"fmt"
	"net/http"

	"icode/adapters/provider/chat"
	"icode/adapters/provider/mend"
	"icode/adapters/provider/messages"
	"icode/adapters/provider/mock"
	"icode/adapters/provider/responses"
	"icode/adapters/provider/transport"
	"icode/adapters/provider/wire"
	"icode/ports"
)

// NewConnector makes a connector whose models share their connections. Requests
// name the version to the server.
func NewConnector(version string) ports.Connector {
	return NewRecordingConnector(version, "", nil)
}

// NewRecordingConnector is NewConnector with what refusals teach kept in a file, unless
// its path is empty, and with every exchange passed through record, unless that is nil.
func NewRecordingConnector(version, refusalsPath string, record func(http.RoundTripper) http.RoundTripper) ports.Connector {
	return &connector{version: version, pool: transport.Pool{Record: record}, refusals: mend.Memory{Path: refusalsPath}}
}

type connector struct {
	version  string
	pool     transport.Pool
	refusals mend.Memory
}

func (c *connector) Connect(profile ports.ModelProfile) (ports.Model, error) {
	if profile.Provider == ports.ProviderMock {
		return mock.Model{Origin: profile.Origin()}, nil
	}
	connect := func(mended ports.ModelProfile) (mend.Endpoint, error) { return c.connect(mended) }
	model, err := mend.New(profile, connect, &c.refusals)
	if err != nil {
		return nil, ports.Errorf(ports.CodeInvalidInput, "The model %s cannot be used: %w.", cmp.Or(profile.Path, profile.ID), err)
	}
	return model, nil
}

func (c *connector) connect(profile ports.ModelProfile) (*transport.Model, error) {
	options, err := wire.ParseOptions(profile)
	if err != nil {
		return nil, err
	}
	codec, err := newCodec(profile, options)
	if err != nil {
		return nil, err
	}
	return c.pool.Model(profile, codec, c.version, options.Headers)
}

func newCodec(profile ports.ModelProfile, options wire.Options) (wire.Codec, error) {
	switch profile.Format {
	case ports.FormatChat:
		return chat.New(profile, options)
	case ports.FormatResponses:
		return responses.New(profile, options)
	case ports.FormatMessages:
		return messages.New(profile, options)
	}
	return nil, fmt.Errorf("%q is not a known API style", profile.Format)
}
