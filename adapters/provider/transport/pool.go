// Package transport carries a wire format over HTTP: connections, headers, quick
// retries, time and size limits, event streams, and failures put into words.
package transport

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"sync"
	"time"

	"icode/ports"
)

const (
	maxRedirects = 5
	idleConns    = 16 // per host: sub-agents make requests side by side
	idleTimeout  = 90 * time.Second
)

// Pool shares connections among the profiles that connect in the same way. The
// zero Pool is ready for use.
type Pool struct {
	// Network, if set, gives each transport its proxy and trusted certificates.
	Network func(*http.Transport)
	// Record, if set, wraps each transport.
	Record func(http.RoundTripper) http.RoundTripper

	mu      sync.Mutex
	clients map[dialing]*http.Client
	roots   sync.Once
}

type dialing struct {
	timeout     time.Duration
	verify      bool
	bypassProxy bool
}

func (p *Pool) client(profile ports.ModelProfile, secure bool) *http.Client {
	if secure && profile.VerifySSL {
		// The runtime keeps the roots, so reading them now overlaps the rest of start-up.
		p.roots.Do(func() { go func() { _, _ = x509.SystemCertPool() }() })
	}
	key := dialing{profile.ConnectTimeout, profile.VerifySSL, profile.BypassProxy}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.clients == nil {
		p.clients = map[dialing]*http.Client{}
	}
	if p.clients[key] == nil {
		client := key.newClient(p.Network)
		if p.Record != nil {
			client.Transport = p.Record(client.Transport)
		}
		p.clients[key] = client
	}
	return p.clients[key]
}

func (d dialing) newClient(network func(*http.Transport)) *http.Client {
	transport := &http.Transport{
		DialContext:         (&net.Dialer{Timeout: d.timeout}).DialContext,
		TLSHandshakeTimeout: d.timeout,
		TLSClientConfig:     &tls.Config{InsecureSkipVerify: !d.verify},
		ForceAttemptHTTP2:   true,
		// Pings find a shared connection that died while the machine slept.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		MaxIdleConnsPerHost: idleConns,
		IdleConnTimeout:     idleTimeout,
		ReadBufferSize:      32 << 10,
		DisableCompression:  true, // compressing proxies hold a stream back
	}
	if network != nil {
		network(transport)
	}
	if d.bypassProxy {
		transport.Proxy = nil
	}
	return &http.Client{Transport: transport, CheckRedirect: stayOnServer}
}

// stayOnServer follows only a redirect that repeats the request to the same
// server, so that neither the key nor the conversation goes anywhere else.
func stayOnServer(next *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > maxRedirects || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}
