// Package provider connects a model profile to its server, in the wire format
// that the profile names.
package provider

import (
	"cmp"
	"fmt"
	"net/http"

	"icode/adapters/provider/chat"
	"icode/adapters/provider/gemini"
	"icode/adapters/provider/mend"
	"icode/adapters/provider/messages"
	"icode/adapters/provider/mock"
	"icode/adapters/provider/responses"
	"icode/adapters/provider/transport"
	"icode/adapters/provider/wire"
	"icode/ports"
)

// Options is how the servers of all models are reached.
type Options struct {
	// Version is named to the servers.
	Version string
	// RefusalsPath, if set, is the file that keeps what refusals teach.
	RefusalsPath string
	// Network, if set, gives each transport its proxy and trusted certificates.
	Network func(*http.Transport)
	// Record, if set, sees every exchange.
	Record func(http.RoundTripper) http.RoundTripper
}

// New makes a way to models that share their connections.
func New(options Options) ports.ModelServers {
	return &connector{
		version:  options.Version,
		pool:     transport.Pool{Network: options.Network, Record: options.Record},
		refusals: mend.Memory{Path: options.RefusalsPath},
	}
}

// NewConnector is New with no proxy, no file and no recording.
func NewConnector(version string) ports.ModelServers { return New(Options{Version: version}) }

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
	case ports.FormatGemini:
		return gemini.New(profile, options)
	}
	return nil, fmt.Errorf("%q is not a known API style", profile.Format)
}
