package modelprofile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"icode/ports"
)

// Set is the model profiles in force, sorted by name. A broken file keeps its
// place in it, so that selecting it says what is wrong.
type Set []Entry

// NewSet keeps the first file of each id. It warns of the files that cannot be used.
func NewSet(files []Entry) (Set, []ports.Warning) {
	var set Set
	var warnings []ports.Warning
	for _, file := range files {
		if i := slices.IndexFunc(set, func(e Entry) bool { return e.Profile.ID == file.Profile.ID }); i >= 0 {
			file.Err = cmp.Or(file.Err, error(file.source.Get("id").Errorf(
				"%s also has the id %s; change one of them", set[i].Profile.Path, file.Profile.ID)))
		} else {
			set = append(set, file)
		}
		if file.Err != nil {
			warnings = append(warnings, ports.Warnf("invalid_file", "A model profile is skipped: %v", file.Err))
		}
	}
	slices.SortStableFunc(set, func(a, b Entry) int {
		return strings.Compare(strings.ToLower(a.Profile.Name), strings.ToLower(b.Profile.Name))
	})
	return set, warnings
}

// Find selects by id, then exact name, then name in any letter case, and failing
// those reads the selector as PROFILE@model-id or provider/model-id. The entry may be a broken file.
func (s Set) Find(selector string) (Entry, error) {
	selector = strings.TrimSpace(selector)
	for _, matches := range []func(ports.ModelProfile) bool{
		func(p ports.ModelProfile) bool { return p.ID == selector },
		func(p ports.ModelProfile) bool { return p.Name != "" && p.Name == selector },
		func(p ports.ModelProfile) bool { return p.Name != "" && strings.EqualFold(p.Name, selector) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(s), func(e Entry) bool { return !matches(e.Profile) }); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return Entry{}, ports.Errorf(ports.CodeModelNotFound,
				"More than one model profile is named %q. Use an id, such as %s or %s.", selector, found[0].Profile.ID, found[1].Profile.ID)
		}
	}
	if entry, ok := s.sibling(selector); ok {
		return entry, nil
	}
	if entry, ok := withoutFile(selector); ok {
		return entry, nil
	}
	var names []string
	for _, entry := range s {
		names = append(names, entry.Profile.Name, entry.Profile.ID)
	}
	return Entry{}, ports.Errorf(ports.CodeModelNotFound,
		"Model profile not found: %s%s Run `icode models` to list the profiles, or write provider/model-id with one of these providers: %s.",
		selector, cmp.Or(ports.DidYouMean(selector, names), "."), serviceNames())
}

// withoutFile splits at the first slash only: model ids hold slashes and colons.
func withoutFile(selector string) (Entry, bool) {
	name, modelID, _ := strings.Cut(selector, "/")
	service, known := serviceNamed(name)
	if !known || modelID == "" {
		return Entry{}, false
	}
	p := service.defaults()
	p.ID, p.ModelID = service.short()+"/"+modelID, modelID
	p.Name = p.ID
	p.Vision = true // until the catalogue or the server says otherwise
	return Entry{Profile: p, service: service}, true
}

// NotConfigured is the error for when no model is chosen. It gives the command
// that is most likely to work here.
func (s Set) NotConfigured(getenv func(string) string, catalog ports.ModelCatalog) error {
	say := func(situation, model string) error {
		return ports.Errorf(ports.CodeModelNotConfigured,
			"No model is configured. %s run `icode config set %s %s`, or add `-m %[3]s` for one run.", situation, ports.ActiveModel, model)
	}
	for _, entry := range s {
		if p := entry.Profile; entry.Err == nil && p.ModelID != "" {
			return say(fmt.Sprintf("To use your profile %q (`icode models` lists them all),", p.Name), shellWord(p.ID))
		}
	}
	for _, service := range services() {
		if service.provider.IsLocal() || service.provider == ports.ProviderMock {
			continue
		}
		if getenv(service.urlVariable()) != "" {
			situation := service.urlVariable() + " is set, so with the name of a model on that server,"
			return say(situation, service.short()+"/MODEL")
		}
		if variable := service.keyVariableFor(service.url, getenv); getenv(variable) != "" {
			return say(variable+" is set, so", service.short()+"/"+cmp.Or(catalog.Suggest(service.provider), "MODEL"))
		}
	}
	return say("For a hosted model, set its provider's key, such as ANTHROPIC_API_KEY, OPENAI_API_KEY, "+
		"GEMINI_API_KEY or OPENROUTER_API_KEY, and try again. "+
		"For a local server (ollama, lmstudio, llamacpp or vllm), with the name of its model,", "ollama/MODEL")
}

// shellWord quotes a word, if need be, for a command that will be pasted.
func shellWord(word string) string {
	if strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789-_./:") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
