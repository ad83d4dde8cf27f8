package otel

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

// endpoint is where a signal goes and how, but for the protocol.
type endpoint struct {
	signal  signal
	address *url.URL
	// whole says that the address has the signal's path already.
	whole     bool
	header    http.Header
	gzip      bool
	timeout   time.Duration
	transport *http.Transport
}

// collector is where a signal is sent, or nil if it has no endpoint.
func (o Options) collector(s signal) (sink, error) {
	own, general := o.variable(s, "ENDPOINT")
	address := cmp.Or(own, general, o.Settings.Text(ports.TelemetryEndpoint))
	if address == "" {
		return nil, nil
	}
	e, err := o.endpoint(s, address)
	if err != nil {
		return nil, err
	}
	e.whole = own != "" && strings.Contains(own, "/")
	protocol := strings.ToLower(cmp.Or(o.option(s, "PROTOCOL"), o.Settings.Text(ports.TelemetryProtocol)))
	switch protocol {
	case protocolGRPC, protocolProtobuf, protocolJSON:
		return newCollector(e, protocol), nil
	case protocolAuto:
		candidates := []*collector{newCollector(e, protocolProtobuf), newCollector(e, protocolGRPC)}
		if e.address.Port() == grpcPort {
			slices.Reverse(candidates)
		}
		return &undecided{candidates}, nil
	default:
		return nil, fmt.Errorf("the protocol %.40q is unknown. Set %sPROTOCOL to grpc, http/protobuf or http/json",
			protocol, variablePrefix)
	}
}

func (o Options) endpoint(s signal, address string) (e endpoint, err error) {
	e = endpoint{signal: s, timeout: defaultTimeout}
	if e.address, err = parseAddress(address, strings.ToLower(o.option(s, "INSECURE"))); err != nil {
		return e, err
	}
	if ms, valid := o.number(variablePrefix+"*TIMEOUT", o.option(s, "TIMEOUT")); valid {
		e.timeout = time.Duration(ms) * time.Millisecond // 0 is no limit
	}
	switch compression := strings.ToLower(o.option(s, "COMPRESSION")); compression {
	case "", "none":
	case "gzip":
		e.gzip = true
	default:
		o.Warn(ports.Warnf(warningCode, "%s*COMPRESSION is ignored: it must be gzip or none.", variablePrefix))
	}
	if e.header, err = o.header(s); err != nil {
		return e, err
	}
	e.transport, err = o.transport(s)
	return e, err
}

// parseAddress gives TLS to an address without a scheme, unless it is called insecure or is this machine's.
func parseAddress(address, insecure string) (*url.URL, error) {
	bare := !strings.Contains(address, "://")
	if bare {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("the endpoint must be an address such as http://localhost:4318. "+
			"Check %s and %s*ENDPOINT", ports.TelemetryEndpoint, variablePrefix)
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name is no loopback address
	local := ip.IsLoopback() || parsed.Hostname() == "localhost"
	if bare && (insecure == "true" || insecure == "" && local) {
		parsed.Scheme = "http"
	}
	return parsed, nil
}

func (o Options) transport(s signal) (*http.Transport, error) {
	secure := &tls.Config{}
	transport := &http.Transport{ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute, TLSClientConfig: secure}
	if o.Network != nil {
		o.Network(transport)
	}
	if path := o.option(s, "CERTIFICATE"); path != "" {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s*CERTIFICATE cannot be read: %w", variablePrefix, err)
		}
		secure.RootCAs = x509.NewCertPool()
		if !secure.RootCAs.AppendCertsFromPEM(content) {
			return nil, fmt.Errorf("%s holds no PEM certificate. Check %s*CERTIFICATE", path, variablePrefix)
		}
	}
	if certificate, key := o.option(s, "CLIENT_CERTIFICATE"), o.option(s, "CLIENT_KEY"); certificate+key != "" {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("%s*CLIENT_CERTIFICATE and *CLIENT_KEY must name a pair of PEM files: %w",
				variablePrefix, err)
		}
		secure.Certificates = []tls.Certificate{pair}
	}
	return transport, nil
}
