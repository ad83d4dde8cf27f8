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

func (w *wiring) newNetwork() *netenv.Network {
	dotenv := func(name string) string { return w.userConfig().Values.Dotenv(name) }
	return netenv.New(w.getenv, dotenv, func(warning ports.Warning) { w.warn(warning) })
}

func (w *wiring) newKeys() *apikey.Keys {
	return apikey.New(proc.New(), proc.UserShell(w.getenv), cmp.Or(w.userHome, w.home))
}

// web is the client of the web tools, which have a proxy setting of their own.
func (w *wiring) web() web.Client {
	client := web.New()
	client.TLS = w.network.TLS()
	return client
}

// modelServers is the way to models. Every exchange passes through record, unless that is nil.
func (w *wiring) modelServers(record func(http.RoundTripper) http.RoundTripper) ports.ModelServers {
	servers := provider.New(provider.Options{
		Version: w.version, RefusalsPath: filepath.Join(w.home, "cache", "refusals.json"),
		Network: w.network.Apply, Record: record,
	})
	return apikey.Servers{Next: servers, Keys: w.keys()}
}
