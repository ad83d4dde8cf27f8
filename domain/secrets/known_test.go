package secrets_test

import (
	"testing"

	"icode/domain/secrets"
)

func TestKnownValuesAreMaskedInFilesAlsoWhereALineIsCut(t *testing.T) {
	masker, mask := secrets.NewMasker([]secrets.Secret{{Name: "KEY", Value: "hush-0123456789"}}), secrets.Mask("KEY")
	for text, want := range map[string]string{
		"a hush-0123456789 b":      "a " + mask + " b",
		"a hush-0123…":             "a " + mask + "…",
		"…123456789 b":             "…" + mask + " b",
		"hush… https://me:xyz1@db": "hush… https://me:xyz1@db",
	} {
		if got := masker.Known(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
