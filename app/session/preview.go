package session

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"icode/ports"
)

// Preview shows an agent's prompt without opening a session. With a session's
// id it shows that session's, which nobody may have open.
func (v *Service) Preview(
	ctx context.Context, config ports.Config, dir, agent, id string,
) (ports.PromptPreview, error) {
	stored := setup{record: ports.SessionRecord{Dir: dir}}
	if id == "" {
		profile, err := config.Agent(agent)
		if err != nil {
			return ports.PromptPreview{}, err
		}
		binding, err := v.rebuilt(ctx, stored, config, profile)
		return ports.PromptPreview{Agent: profile, System: binding.System, Changes: []string{}}, err
	}
	var err error
	if stored.record, err = v.Store.Find(ctx, id); err != nil {
		return ports.PromptPreview{}, err
	}
	log, binding, err := v.Store.Claim(ctx, stored.record.ID)
	if err != nil {
		return ports.PromptPreview{}, err
	}
	stored.binding = binding
	return v.preview(ctx, stored), log.Close()
}

func (v *Service) preview(ctx context.Context, now setup) ports.PromptPreview {
	bound := now.binding
	preview := ports.PromptPreview{
		Session: now.record.ID,
		Agent:   bound.Agent,
		System:  bound.System,
		Changes: []string{},
		Last:    bound.Sent,
	}
	config := v.Workspaces.Config(now.record.Dir, bound.AgentFile)
	var rebuilt ports.Binding
	profile, err := config.Agent(bound.Agent.Name)
	if err == nil {
		rebuilt, err = v.rebuilt(ctx, now, config, profile)
	}
	if err != nil {
		preview.Changes = append(preview.Changes, "A rebuild would fail. "+err.Error())
		return preview
	}
	if fields := changedFields(bound.Agent, profile); len(fields) > 0 {
		preview.Changes = append(preview.Changes,
			cmp.Or(profile.Path, "The built-in profile")+" differs in: "+strings.Join(fields, ", ")+".")
	}
	if !reflect.DeepEqual(rebuilt.Prompting, bound.Prompting) {
		preview.Changes = append(preview.Changes, "The prompt fields, or the prompts for this model, differ.")
	}
	if rebuilt.System != bound.System {
		preview.Changes = append(preview.Changes, "A rebuild would change the system prompt.")
		preview.Diff = udiff.Unified("bound", "on disk", bound.System+"\n", rebuilt.System+"\n")
	}
	return preview
}

// rebuilt is the binding that a profile would get now. It needs no model to be set up.
func (v *Service) rebuilt(
	ctx context.Context, now setup, config ports.Config, profile ports.AgentProfile,
) (ports.Binding, error) {
	built := cmp.Or(now.binding.Built, v.Workspaces.Clock.Now()) // the clock is no change on disk
	b := &binder{setup: now, now: built}
	b.config = config
	b.binding.Agent, b.binding.System, b.notices = profile, "", nil
	b.model, _ = b.chooseModel("")
	err := b.bindPrompting(now.binding.Prompting.Position)
	v.bindProject(ctx, b, now.record.Dir)
	b.writePrompt(v.Workspaces.Machine)
	return b.binding, err
}

// changedFields compares profiles as they are stored, where empty and absent are the same.
func changedFields(a, b ports.AgentProfile) (fields []string) {
	stored := func(profile ports.AgentProfile) (values map[string]json.RawMessage) {
		content, _ := json.Marshal(profile) // a profile is plain data
		_ = json.Unmarshal(content, &values)
		return values
	}
	before, after := stored(a), stored(b)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, field := range slices.Sorted(maps.Keys(all)) {
		if !bytes.Equal(before[field], after[field]) {
			fields = append(fields, strings.ReplaceAll(field, "_", " "))
		}
	}
	return fields
}
