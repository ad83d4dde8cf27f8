// Package netenv applies the proxy and certificate variables to HTTP transports.
// Unlike net/http, it also reads them from the home's .env, and knows ALL_PROXY.
package netenv

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"icode/ports"
)

// Network is the user's way to the network. It reads nothing until it is used.
type Network struct {
	getenv, dotenv func(string) string
	warn           func(ports.Warning)

	proxy func() func(*url.URL) (*url.URL, error)
	roots func() *x509.CertPool
}

// New makes a Network in which the environment wins over the .env file.
func New(getenv, dotenv func(string) string, warn func(ports.Warning)) *Network {
	n := &Network{getenv: getenv, dotenv: dotenv, warn: warn}
	n.proxy, n.roots = sync.OnceValue(n.readProxy), sync.OnceValue(n.readRoots)
	return n
}

// Apply gives a transport the proxy and the trusted certificates.
func (n *Network) Apply(transport *http.Transport) {
	transport.Proxy = func(request *http.Request) (*url.URL, error) { return n.proxy()(request.URL) }
	if roots := n.roots(); roots != nil {
		transport.TLSClientConfig = cmp.Or(transport.TLSClientConfig, &tls.Config{})
		transport.TLSClientConfig.RootCAs = roots
	}
}

// TLS is nil where the system's certificates are all that is trusted.
func (n *Network) TLS() *tls.Config {
	if roots := n.roots(); roots != nil {
		return &tls.Config{RootCAs: roots}
	}
	return nil
}

func (n *Network) readProxy() func(*url.URL) (*url.URL, error) {
	variable := func(name string) string {
		lower := strings.ToLower(name)
		return strings.TrimSpace(cmp.Or(n.getenv(name), n.getenv(lower), n.dotenv(name), n.dotenv(lower)))
	}
	proxy := func(name string) string {
		address := cmp.Or(variable(name), variable("ALL_PROXY"))
		if rest, found := strings.CutPrefix(address, "socks://"); found { // as GNOME's settings write it
			return "socks5://" + rest
		}
		return address
	}
	config := httpproxy.Config{
		HTTPProxy:  proxy("HTTP_PROXY"),
		HTTPSProxy: proxy("HTTPS_PROXY"),
		NoProxy:    variable("NO_PROXY"),
	}
	return config.ProxyFunc()
}

// readRoots is nil unless a variable adds certificates that the runtime does not see.
func (n *Network) readRoots() *x509.CertPool {
	var roots *x509.CertPool
	for _, name := range []string{"SSL_CERT_FILE", "SSL_CERT_DIR"} {
		paths := cmp.Or(n.getenv(name), n.dotenv(name))
		if paths == "" || runtime.GOOS == "linux" && n.getenv(name) != "" {
			continue
		}
		if roots == nil {
			system, _ := x509.SystemCertPool() // without the system's, the user's own still count
			roots = cmp.Or(system, x509.NewCertPool())
		}
		for _, path := range filepath.SplitList(paths) {
			if err := addCertificates(roots, path); err != nil {
				n.warn(ports.Warnf("invalid_value",
					"%s is ignored: %v. Point it at certificates in PEM form.", name, err))
			}
		}
	}
	return roots
}

// addCertificates reads a file, or the files of a folder.
func addCertificates(roots *x509.CertPool, path string) error {
	entries, err := os.ReadDir(path)
	if err != nil {
		return addFile(roots, path)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			_ = addCertificates(roots, filepath.Join(path, entry.Name())) // such folders hold other files too
		}
	}
	return nil
}

func addFile(roots *x509.CertPool, path string) error {
	const maxBytes = 16 << 20
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	pem, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	switch {
	case err != nil:
		return err
	case len(pem) > maxBytes:
		return errors.New(path + " is over 16 MiB")
	case !roots.AppendCertsFromPEM(bytes.TrimPrefix(pem, []byte("\ufeff"))):
		return errors.New(path + " holds no certificate")
	}
	return nil
}
