//go:build unix

package e2e

import (
	"strings"

	fake "icode/test/fakemodel"
)

func UserTexts(model *fake.Server) string {
	return strings.Join(LastRequest(model).Texts(fake.User), "|")
}
