package profile

import (
	"slices"
	"strings"

	"icode/ports"
)

// effortName is an effort as the providers spell it.
func effortName(effort string) string {
	effort = strings.ToLower(strings.TrimSpace(effort))
	if effort == "off" {
		return "none"
	}
	return effort
}

const inheritedMark = "inherited:"

// InheritEffort marks an effort as taken over from another session, whose model may have been another.
func InheritEffort(effort string) string {
	if effort == "" {
		return ""
	}
	return inheritedMark + effort
}

// InheritedEffort undoes InheritEffort.
func InheritedEffort(choice string) (effort string, inherited bool) {
	return strings.CutPrefix(choice, inheritedMark)
}

// Efforts lists what a user can choose for a model, least first. A model that does not say gets every usual one.
func Efforts(model ports.ModelProfile) []string {
	if model.Efforts == nil {
		return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	}
	return model.Efforts
}

// ChooseEffort reads a user's choice for a model; ports.DefaultEffort gives "".
// To ask for less thinking than the model allows gives its least.
func ChooseEffort(model ports.ModelProfile, choice string) (string, error) {
	effort, efforts := effortName(choice), Efforts(model)
	switch {
	case effort == ports.DefaultEffort, effort == "none" && len(efforts) == 0:
		return "", nil
	case slices.Contains(efforts, effort):
		return effort, nil
	case len(efforts) == 0:
		return "", ports.Errorf(ports.CodeInvalidInput,
			"%s has no efforts to choose from. If it does think, list them as support_efforts in its profile.", model.Name)
	case effort == "none", effort == "minimal":
		least := slices.IndexFunc(efforts, func(e string) bool { return e != "none" })
		return efforts[max(least, 0)], nil
	}
	return "", ports.Errorf(ports.CodeInvalidInput,
		"%s has no effort %.40q. Choose %s or %s.", model.Name, choice, wordList(efforts), ports.DefaultEffort)
}
