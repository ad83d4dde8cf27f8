package settings

import (
	"testing"

	"icode/ports"
)

func TestAListIsShownAsLinesThatReadBackTheSame(t *testing.T) {
	paths, endpoints := Field{Key: string(ports.DenyPaths)}, Field{Key: string(ports.WebSearchEndpoints)}
	for _, c := range []struct {
		field        Field
		value, lines string
	}{
		{paths, "", ""},
		{paths, `[".env","my keys/*.{pem,key}"]`, ".env\nmy keys/*.{pem,key}"},
		{paths, `["a, b"]`, `["a, b"]`},
		{paths, `["[ab]*"]`, `["[ab]*"]`},
		{paths, `["a\nb"," c"]`, `["a\nb"," c"]`},
		{paths, `[""]`, `[""]`},
		{endpoints, `[{"url":"https://a.test","credential_env_names":["A","B"]},{"url":"https://b.test"}]`,
			"https://a.test A B\nhttps://b.test"},
		{endpoints, `[{"url":"https://a.test","typo":1}]`, `[{"url":"https://a.test","typo":1}]`},
	} {
		if got := c.field.Lines(c.value); got != c.lines {
			t.Errorf("%s is shown as %q, want %q", c.value, got, c.lines)
		}
		if got, ok := c.field.FromLines(c.lines); got != c.value || !ok {
			t.Errorf("%q is read as %s, want %s", c.lines, got, c.value)
		}
	}
}

func TestTypedLinesAreTidiedAndCommasRefused(t *testing.T) {
	for text, want := range map[string]string{
		" git push \r\n\nrm\n": `["git push","rm"]`,
		"git push, rm":         "",
		"*.{pem,key},.env":     "",
		"a\nb,c":               "",
	} {
		if got, ok := (Field{}).FromLines(text); got != want || ok != (want != "") {
			t.Errorf("%q gives %q, %t; want %q", text, got, ok, want)
		}
	}
}
