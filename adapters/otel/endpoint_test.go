package otel

import "testing"

func TestAnAddressWithoutASchemeGetsTLSUnlessItIsLocalOrInsecure(t *testing.T) {
	for _, c := range []struct{ address, insecure, want string }{
		{"localhost:4317", "", "http://localhost:4317"},
		{"[::1]:4318", "", "http://[::1]:4318"},
		{"localhost:4317", "false", "https://localhost:4317"},
		{"collector.test:4317", "", "https://collector.test:4317"},
		{"collector.test:4317", "true", "http://collector.test:4317"},
		{"https://collector.test", "true", "https://collector.test"},
	} {
		if got, err := parseAddress(c.address, c.insecure); err != nil || got.String() != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func FuzzPartialSuccess(f *testing.F) {
	f.Add([]byte("\x0a\x06\x08\x02\x12\x02no"))
	f.Add([]byte("\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Add([]byte("<html>"))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, protocol := range []string{protocolGRPC, protocolProtobuf} {
			if got := readPartialSuccess(protocol, body); len(got.reason) > len(body) {
				t.Errorf("%s: got %+v", protocol, got)
			}
		}
	})
}
