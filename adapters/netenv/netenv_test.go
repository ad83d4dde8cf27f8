package netenv_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"icode/adapters/netenv"
)

type variables map[string]string

func (v variables) get(name string) string { return v[name] }

func TestTheProxyIsTheMostSpecificOneSet(t *testing.T) {
	for _, c := range []struct {
		environment, file variables
		want              string
	}{
		{nil, nil, "<nil>"},
		{nil, variables{"HTTPS_PROXY": "file:1 "}, "http://file:1"},
		{variables{"https_proxy": "env:1"}, variables{"HTTPS_PROXY": "file:1"}, "http://env:1"},
		{variables{"all_proxy": "socks5h://all:1"}, nil, "socks5h://all:1"},
		{variables{"ALL_PROXY": "socks://all:1/"}, nil, "socks5://all:1/"},
		{variables{"ALL_PROXY": "all:1", "HTTPS_PROXY": "own:1"}, nil, "http://own:1"},
		{variables{"HTTP_PROXY": "plain:1"}, nil, "<nil>"},
		{variables{"ALL_PROXY": "all:1"}, variables{"NO_PROXY": ".example"}, "<nil>"},
	} {
		var transport http.Transport
		netenv.New(c.environment.get, c.file.get, nil).Apply(&transport)
		proxy, err := transport.Proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: "models.example"}})
		if got := fmt.Sprint(proxy); err != nil || got != c.want {
			t.Errorf("%v over %v: got %s, %v; want %s", c.environment, c.file, got, err, c.want)
		}
	}
}
