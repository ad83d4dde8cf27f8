package secrets

import (
	"maps"
	"slices"
	"strings"
)

// maxMore bounds the values that a project adds, since all output is searched for each.
const maxMore = 500

// Environment is what icode knows of the user's credentials.
type Environment struct {
	Variables []string          // NAME=value, as the process has them
	Dotenv    map[string]string // those of the user's .env, which no program inherits
	// ModelVariables name the variables that a model's key may come from, and ModelKeys are the keys
	// that profiles hold themselves.
	ModelVariables, ModelKeys []string
	// IsSecret tells the other credentials by their name.
	IsSecret func(name string) bool
}

// Inherited is the environment of a program that icode starts: its own, without the keys of
// models under whatever name, but for the variables that the user passes.
func (e Environment) Inherited(passed []string) []string {
	keys := NewMasker(e.secrets(func(string) bool { return false }))
	return slices.DeleteFunc(slices.Clone(e.Variables), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		holds := func(key Secret) bool { return key.Value == strings.TrimSpace(value) }
		return !hasName(passed, name) && (hasName(e.ModelVariables, name) || slices.ContainsFunc(keys.known, holds))
	})
}

// Masker masks every credential, also one that is passed on, and some more.
func (e Environment) Masker(more ...Secret) Masker {
	return NewMasker(append(e.secrets(e.IsSecret), more[:min(len(more), maxMore)]...))
}

// OfProject picks the credentials among the variables of a project's .env file. What its example
// file holds too is no secret, and like a number or a public key it is likely to stand in the code.
func OfProject(variables, examples map[string]string, isSecret func(name string) bool) (found []Secret) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value, upper := variables[name], strings.ToUpper(name)
		isAmount := strings.Trim(value, "0123456789") == "" && !strings.Contains(upper, "PASS")
		isPublic := strings.Contains(upper, "PUBLIC") && !strings.Contains(upper, "SECRET")
		if (isSecret(name) || isKey(value)) && value != examples[name] && !isAmount && !isPublic && !isReference(value) {
			found = append(found, Secret{name, value})
		}
	}
	return found
}

// isReference knows $NAME, ${NAME} and $(command), which only say where a value is.
func isReference(value string) bool {
	return strings.Contains(value, "${") || strings.HasPrefix(value, "$(") ||
		strings.HasPrefix(value, "$") && value == strings.ToUpper(value)
}

// secrets lists the keys of models, and the other variables that a test picks.
func (e Environment) secrets(picks func(name string) bool) (all []Secret) {
	add := func(name, value string) {
		if hasName(e.ModelVariables, name) || picks(name) {
			all = append(all, Secret{name, value})
		}
	}
	for _, variable := range e.Variables {
		name, value, _ := strings.Cut(variable, "=")
		add(name, value)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Dotenv)) {
		add(name, e.Dotenv[name])
	}
	for _, key := range e.ModelKeys {
		all = append(all, Secret{"a model's key", key})
	}
	return all
}

// hasName ignores letter case, as Windows does.
func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
