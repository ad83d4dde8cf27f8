package main

import (
	"strings"
	"testing"
)

func release(models string) map[string][]byte {
	files := map[string][]byte{"package/package.json": []byte(`{"version": "9.9.9"}`)}
	for _, s := range sources() {
		files["package/dist/providers/data/"+s.file+".json"] = []byte(models)
	}
	return files
}

func TestChatModelsBecomeRows(t *testing.T) {
	table, err := render(release(`{"api": {
		"a": {"id": "wise", "type": "chat", "contextWindow": 9000, "maxTokens": 800, "input": ["text", "image"],
			"reasoning": true, "thinkingLevelMap": {"off": null, "minimal": null, "max": "max"},
			"cost": {"input": 1, "output": 2.5, "tiers": [{"inputTokensAbove": 4000, "input": 2, "output": 5}]}},
		"b": {"id": "router", "type": "chat", "contextWindow": 2000, "maxTokens": 100, "cost": {"input": -1}},
		"c": {"id": "painter", "type": "image", "contextWindow": 2000}}}`))
	const want = "\nxai\trouter\t2000\t100\ttext\t-\t0\t0\t0\t0" +
		"\nxai\twise\t9000\t800\timage\tlow,medium,high,max\t1\t2.5\t0\t0\t4000\t2\t5\t0\t0\ngroq\t"
	if text := string(table); err != nil || !strings.Contains(text, want) || !strings.Contains(text, "pi-ai 9.9.9") {
		t.Errorf("got %s, %v", table, err)
	}
}

func TestAReleaseOfAnotherLayoutIsRefused(t *testing.T) {
	for _, models := range []string{``, `[]`, `{"api": {"a": {"name": "x"}}}`} {
		if _, err := render(
			release(models),
		); err == nil ||
			!strings.Contains(err.Error(), "anthropic.json lists no models") {
			t.Errorf("%s: got %v", models, err)
		}
	}
}
