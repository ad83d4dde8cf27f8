package importer

import "testing"

func TestWhatLooksLikeACredentialIsMasked(t *testing.T) {
	for line, want := range map[string]string{
		"API_KEY=abc deploy":                           "API_KEY=*** deploy",
		`serve --api-key abc --token="a b" --port 80`:  "serve --api-key *** --token=*** --port 80",
		`curl -H 'Authorization: Bearer abc' x`:        `curl -H 'Authorization: Bearer ***' x`,
		`serve --config {"apiKey":"abc"}`:              `serve --config {"apiKey":***}`,
		"curl -u me:abc x":                             "curl -u me:*** x",
		"mysql -u root -pabc":                          "mysql -u root -p***",
		"https://x/mcp?a=abc&b=def":                    "https://x/mcp?a=***&b=***",
		"https://x/s/0a1b2c3d4e5f6a7b8c9d0e1f/mcp":     "https://x/s/***/mcp",
		"serve 123e4567-e89b-12d3-a456-426614174000":   "serve ***",
		"TOKEN=${TOKEN} KEY=$(pass show key) serve":    "TOKEN=${TOKEN} KEY=$(pass show key) serve",
		"npx @modelcontextprotocol/server-github@1.20": "npx @modelcontextprotocol/server-github@1.20",
		"/home/me/secrets/keys.json: it is sensitive":  "/home/me/secrets/keys.json: it is sensitive",
	} {
		if got := newRedactor().redact(line); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}
