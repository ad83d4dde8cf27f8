package main

import (
	"cmp"
	"net/http"
	"path/filepath"

	"icode/adapters/netenv"
	"icode/adapters/proc"
	"icode/adapters/provider"
	"icode/adapters/web"
	"icode/app/apikey"
	"icode/ports"
)

func (m *machine) newNetwork() *netenv.Network {
	dotenv := func(name string) string { return m.userConfig().Values.Dotenv(name) }
	return netenv.New(m.getenv, dotenv, func(warning ports.Warning) { m.warn(warning) })
}

func (m *machine) newKeys() *apikey.Keys {
	return apikey.New(proc.New(), proc.UserShell(m.getenv), cmp.Or(m.userHome, m.home))
}

// web is the client of the web tools, which have a proxy setting of their own.
func (m *machine) web() web.Client {
	client := web.New()
	client.TLS = m.network.TLS()
	return client
}

// modelServers is the way to models. Every exchange passes through record, unless that is nil.
func (m *machine) modelServers(record func(http.RoundTripper) http.RoundTripper) ports.ModelServers {
	servers := provider.New(provider.Options{
		Version: m.version, RefusalsPath: filepath.Join(m.home, "cache", "refusals.json"),
		Network: m.network.Apply, Record: record,
	})
	return apikey.Servers{Next: servers, Keys: m.keys()}
}
