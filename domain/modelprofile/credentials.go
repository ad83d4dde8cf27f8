package modelprofile

import (
	"fmt"
	"strings"

	"icode/ports"
)

// Credentials lists the variables that a model's key may be read from, and the keys that the
// profiles hold themselves. IsSecret tells, by its name, a header that carries one.
func (s Set) Credentials(isSecret func(name string) bool) (variables, keys []string) {
	variables = KeyVariables()
	add := func(text string) {
		before := len(variables)
		ports.FillVariables(text, func(name string) string {
			variables = append(variables, name)
			return ""
		})
		if text != "" && len(variables) == before {
			keys = append(keys, strings.TrimPrefix(text, "Bearer "))
		}
	}
	for _, entry := range s {
		add(entry.Profile.APIKey)
		for name, value := range entry.headers {
			if isSecret(strings.ReplaceAll(name, "-", "_")) {
				add(fmt.Sprint(value))
			}
		}
	}
	return variables, keys
}
