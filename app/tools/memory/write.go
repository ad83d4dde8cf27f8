package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"icode/app/memory"
	"icode/app/tools"
	rules "icode/domain/memory"
	"icode/ports"
)

const writeDescription = "Save a lasting preference, correction or fact for later sessions. " +
	"Not what the repository says."

type writeArguments struct {
	Title    string             `json:"title,omitempty" jsonschema:"One line"`
	Body     string             `json:"body,omitempty" jsonschema:"The note"`
	Scope    ports.MemoryScope  `json:"scope,omitempty" jsonschema:"global for all projects"`
	Action   ports.MemoryAction `json:"action,omitempty" jsonschema:"To do" enum:"create update supersede archive"`
	ID       string             `json:"id,omitempty" jsonschema:"Its id"`
	Revision string             `json:"expected_revision,omitempty" jsonschema:"As read"`

	Type      string             `json:"type,omitempty" enum:"user feedback project reference"`
	Reason    string             `json:"reason,omitempty"`
	Basis     *ports.MemoryBasis `json:"basis,omitempty"`
	Validity  *validity          `json:"validity,omitempty"`
	CoveredBy *cover             `json:"covered_by,omitempty"`
}

type validity struct {
	Check string `json:"check,omitempty"`
	Until string `json:"until,omitempty"`
}

type cover struct {
	ID       string `json:"id"`
	Revision string `json:"expected_revision"`
}

// Writing returns memory_write.
func Writing(d Deps) []ports.Tool {
	if d.View == nil || d.ReadOnly {
		return nil
	}
	unlisted := []string{"type", "reason", "basis", "validity", "covered_by"}
	if !d.Stocked {
		unlisted = append(unlisted, "action", "id", "expected_revision")
	}
	spec := ports.ToolSpec{Name: "memory_write", Kind: ports.KindMemoryWrite, Description: writeDescription}
	return []ports.Tool{nullClears{tools.Define(spec, writeArguments{}, d.prepareWrite, unlisted...)}}
}

// nullClears lets a null validity clear the entry's, where any other null is an argument left out.
type nullClears struct{ ports.Tool }

func (t nullClears) Prepare(ctx context.Context, arguments json.RawMessage) (ports.Plan, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(arguments, &given) == nil && string(given["validity"]) == "null" {
		given["validity"] = json.RawMessage("{}")
		arguments, _ = json.Marshal(given) // its values are valid JSON
	}
	return t.Tool.Prepare(ctx, arguments)
}

func (a writeArguments) change() (rules.Change, error) {
	change := rules.Change{
		Action: cmp.Or(a.Action, ports.MemoryCreate), Target: ports.MemoryLink{ID: a.ID, Revision: a.Revision},
		Type: a.Type, Title: a.Title, Body: a.Body, Reason: a.Reason, Basis: a.Basis,
	}
	if a.CoveredBy != nil {
		change.CoveredBy = ports.MemoryLink(*a.CoveredBy)
	}
	if a.Validity != nil {
		until, ok := rules.ParseTime(a.Validity.Until)
		if !ok {
			return change, errors.New("validity.until must be a date such as 2027-03-31")
		}
		change.Validity = &ports.MemoryValidity{Check: a.Validity.Check, Until: until}
	}
	if (change.Action == ports.MemoryCreate) != (a.ID == "") {
		return change, errors.New(
			"a new entry takes no id, and a change needs one, with the action update, supersede or archive")
	}
	return change, nil
}

func (d Deps) prepareWrite(_ context.Context, args writeArguments) (ports.Plan, error) {
	change, err := args.change()
	if err != nil {
		return ports.Plan{}, err
	}
	all := d.View()
	view, err := all.Only(args.Scope)
	if err != nil {
		return ports.Plan{}, withCode(err)
	}
	old, err := view.Find(args.ID)
	if elsewhere, _ := all.Find(args.ID); err != nil && args.Scope != "" && elsewhere.ID != "" {
		return ports.Plan{}, withCode(ports.Errorf(rules.CodeScopeMismatch,
			"%s is in the scope %s, and cannot move. Leave scope out.", args.ID, elsewhere.Scope))
	}
	title := ports.Title{Verb: "remember", Subject: view.Title(cmp.Or(args.Title, old.Title, args.ID))}
	if change.Action == ports.MemoryArchive {
		title.Verb = "forget"
	}
	return plan(title, func(ctx context.Context) (ports.Output, error) { return d.write(ctx, view, change) }), nil
}

func (d Deps) write(ctx context.Context, view memory.View, change rules.Change) (ports.Output, error) {
	source, whyProposed := d.Author(ctx)
	result, err := view.Write(ctx, change, memory.Author{Source: source, Proposes: whyProposed != ""})
	if err != nil {
		return ports.Output{}, err
	}
	output := ports.Output{View: summary("saved"), Text: jsonLines(struct {
		Outcome   ports.MemoryOutcome `json:"outcome"`
		Operation string              `json:"operation_id,omitempty"`
		shown
	}{result.Outcome, result.Operation, d.show(result.Entry)})}
	switch result.Outcome {
	case ports.MemoryUnchanged:
		output.View = summary("unchanged")
	case ports.MemoryProposed:
		output.View = summary("proposed; /memory keeps it")
		output.Text += fmt.Sprintf(
			"This is only a proposal, since %s. The user can keep it in /memory; you cannot.", whyProposed)
		d.Warn(ports.Warnf("memory_proposed",
			"The agent proposed a change to the memory: %s. See it with `icode memory review`.", result.Entry.Title))
	case ports.MemoryApplied:
	}
	return output, nil
}
