package e2e

import (
	"slices"
	"strings"

	fake "icode/test/fakemodel"
)

func AllText(request fake.Request) string {
	return strings.Join(slices.Concat(request.Texts(fake.User), request.Texts(fake.Assistant), request.Texts(fake.Tool)), "\n")
}
