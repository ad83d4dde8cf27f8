package e2e

import (
	"testing"

	fake "icode/test/fakemodel"
)

// NewMenuFamily has the models small, deep and huge on the children's server, which always answers.
func NewMenuFamily(t *testing.T, settings ...string) family {
	f := NewFamily(t, settings...)
	f.Profile("deep", f.Child.URL, fake.Chat)
	f.Profile("huge", f.Child.URL, fake.Chat)
	f.Child.Otherwise(fake.Say("Found."))
	return f
}
