package secrets_test

import (
	"strings"
	"testing"

	"icode/domain/secrets"
)

func TestRedact(t *testing.T) {
	noise := strings.Repeat("aB3x", 10)
	for text, want := range map[string]string{
		"key sk-" + noise + ".":                                              "key #.",
		"ghp_" + noise + " and hf_" + noise:                                  "# and #",
		"AKIA" + strings.Repeat("Q7", 8):                                     "#",
		"eyJ" + noise + "." + noise + ".sig":                                 "#",
		"Authorization: Bearer " + noise:                                     "Authorization: Bearer #",
		"DB_PASSWORD=hunter, then go":                                        "DB_PASSWORD=#, then go",
		`{"api_key": "two words"}`:                                           `{"api_key": #}`,
		"AWS_SECRET_ACCESS_KEY = abc/def":                                    "AWS_SECRET_ACCESS_KEY = #",
		"password: hunter2":                                                  "password: #",
		"postgres://app:s3cr3t-pw@db/shop":                                   "postgres://app:#@db/shop",
		"a " + secrets.Mask("KEY") + " b":                                    "a # b",
		"-----BEGIN EC PRIVATE KEY-----\nabc":                                "#",
		"-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----\nafter": "#\nafter",

		"The token: ask the team. Use TOKEN=$TOKEN or password=<yours>.": "",
		"max_tokens=100, and a task-with-a-very-long-name-indeed":        "",
		"The bearer of this note":                                        "",
	} {
		if want = strings.ReplaceAll(want, "#", secrets.Redacted); want == "" {
			want = text
		}
		if got := secrets.Redact(text); got != want || secrets.Redact(got) != got {
			t.Errorf("%q: got %q and then %q, want %q", text, got, secrets.Redact(got), want)
		}
	}
}
