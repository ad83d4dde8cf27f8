package main

import (
	"cmp"
	"context"
	"slices"

	"icode/adapters/headless"
	"icode/app/userfile"
	"icode/ports"
)

type personasCmd struct {
	JSON   bool              `help:"Write JSON."`
	List   personasListCmd   `cmd:"" default:"withargs" help:"List the personas, and the cards that were skipped."`
	Show   personasShowCmd   `cmd:"" help:"Show a persona's card."`
	Add    personasAddCmd    `cmd:"" help:"Write a new card."`
	Delete personasDeleteCmd `cmd:"" help:"Delete a persona and its memory."`
}

func (c *personasCmd) apply(w *wiring) { w.printer.JSON = c.JSON }

type personasListCmd struct {
	All bool `help:"List archived personas too."`
}

func (c personasListCmd) Perform(w *wiring) error { //nolint:unparam // kong wants the error
	cards, skipped := w.userConfig().Personas().List()
	hidden := func(card ports.Persona) bool { return card.Archived && !c.All }
	headless.PrintPersonas(w.printer, slices.DeleteFunc(cards, hidden), skipped)
	return nil
}

type personasShowCmd struct {
	ID string `arg:"" help:"The persona's id."`
}

func (c personasShowCmd) Perform(w *wiring) error {
	card, err := w.userConfig().Personas().Load(c.ID)
	if err == nil {
		headless.PrintPersona(w.printer, card)
	}
	return err
}

type personasAddCmd struct {
	ID       string `arg:"" help:"Its id, such as release-notes."`
	Identity string `arg:"" help:"Who it is, written to the model."`
	Name     string `help:"The name to show (default: the id)."`
}

func (c personasAddCmd) Perform(ctx context.Context, w *wiring) error {
	card, err := w.userConfig().PersonaLibrary().Add(ctx, c.ID, cmp.Or(c.Name, c.ID), c.Identity)
	if err == nil {
		headless.PrintPersona(w.printer, card)
	}
	return err
}

type personasDeleteCmd struct {
	ID  string `arg:"" help:"The persona's id."`
	Yes bool   `short:"y" help:"Delete it without asking."`
}

// Perform deletes the memory first, so that a later persona of the same id never inherits any.
func (c personasDeleteCmd) Perform(ctx context.Context, w *wiring) error {
	cfg := w.userConfig()
	folder, err := cfg.PersonaLibrary().OwnFolder(c.ID)
	if err != nil {
		return err
	}
	if !c.Yes && !agrees(ctx, "Delete "+c.ID+" and all that it remembers, for good?") {
		return ports.Errorf(ports.CodeInvalidInput, "Nothing was deleted. Answer yes in a terminal, or pass --yes.")
	}
	if err := memoryStore(w, cfg).DeletePersona(ctx, c.ID); err != nil {
		return err
	}
	if err := userfile.RemoveAll(cfg.Deps.Files, folder); err != nil {
		return err
	}
	headless.PrintPersonaDeleted(w.printer, c.ID)
	return nil
}
