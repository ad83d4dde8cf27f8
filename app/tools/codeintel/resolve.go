package codeintel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"icode/app/intel"
	"icode/domain/lsp"
	"icode/ports"
)

const (
	maxMentions  = 2000
	maxDeclaring = 20 // files that declare a name
	maxUses      = 20 // that are followed to their definitions
)

// target is a symbol that a name may mean.
type target struct {
	server  *intel.Server
	at      ports.CodePlace   // where to ask about it
	defined []ports.CodePlace // empty if the server does not say
}

// resolve finds the symbols that the name may mean. Its notes say what may be missing.
func (r *request) resolve(ctx context.Context) (targets []target, notes []string, err error) {
	notes, err = r.onEachServer(ctx, func(ctx context.Context, a asking) error {
		found, err := a.targets(ctx)
		targets = append(targets, found...)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if len(targets) == 0 {
		return nil, nil, noted(fmt.Errorf("no symbol named %s was found; check the name with symbols or grep, "+
			"or give the path and line of a use", r.Name), notes)
	}
	return targets, notes, nil
}

// onEachServer passes over servers whose files lack the name, so that they need
// not start. It fails only if all the others do.
func (r *request) onEachServer(
	ctx context.Context, work func(context.Context, asking) error,
) (notes []string, err error) {
	asked := 0
	for _, server := range r.servers {
		if len(r.servers) > 1 && !server.Holds(ctx, r.word()) {
			continue
		}
		asked++
		if err = r.ask(ctx, server, work); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			notes = append(notes, fmt.Sprintf("[Nothing from %s is included: %v]", server.Spec.Name, err))
		}
	}
	if len(notes) == asked {
		return nil, err
	}
	return notes, nil
}

func noted(err error, notes []string) error {
	for _, note := range notes {
		err = fmt.Errorf("%w\n%s", err, note)
	}
	return err
}

// targets prefers declarations. A local variable or a library's symbol is found by its uses.
func (a asking) targets(ctx context.Context) (targets []target, err error) {
	files, err := a.mentioning(ctx)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	if err := a.OpenHolders(ctx, a.word()); err != nil {
		return nil, err
	}
	var places []ports.CodePlace
	if a.Line == 0 {
		if places, err = a.declarations(ctx); err != nil {
			return nil, err
		}
	}
	declared := len(places) > 0
	if !declared {
		if places, err = a.uses(ctx, files); err != nil {
			return nil, err
		}
	}
	for _, place := range places {
		defined, err := a.Definitions(ctx, place)
		if err != nil && (ctx.Err() != nil || a.Err() != nil) { // any other says that there is no symbol there
			return nil, err
		}
		slices.SortFunc(defined, lsp.ComparePlaces)
		same := func(t target) bool { return len(defined) > 0 && slices.Contains(t.defined, defined[0]) }
		if (declared || len(defined) > 0) && !slices.ContainsFunc(targets, same) {
			targets = append(targets, target{a.server, place, defined})
		}
	}
	return targets, nil
}

// mentioning lists the files to look for uses in.
func (a asking) mentioning(ctx context.Context) (files []string, err error) {
	if a.file != "" {
		_, err := a.Read(ctx, a.file)
		return []string{a.file}, err
	}
	found, err := a.Mentions(ctx, a.word(), maxMentions, a.withheld)
	for _, file := range found.Files {
		files = append(files, file.Path)
	}
	return files, err
}

func (a asking) declarations(ctx context.Context) (places []ports.CodePlace, err error) {
	files := []string{a.file}
	if a.file == "" {
		if files, err = a.declaringFiles(ctx); err != nil {
			return nil, err
		}
	}
	if err := a.Open(ctx, files...); err != nil {
		return nil, err
	}
	for _, path := range files {
		outline, err := a.Outline(ctx, path)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return nil, err
		}
		text, _ := a.Read(ctx, path) // one that cannot be read has no lines to match
		lines := lsp.Lines(text)
		for _, symbol := range outline {
			if lsp.Names(a.parts, symbol) {
				places = append(places, nameFrom(lines, symbol.CodePlace, a.word()))
			}
		}
	}
	return places, nil
}

func (a asking) declaringFiles(ctx context.Context) (files []string, err error) {
	symbols, err := a.Symbols(ctx, a.word())
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, err
	}
	symbols = slices.DeleteFunc(symbols, func(s ports.Symbol) bool {
		return !lsp.Names([]string{a.word()}, s) || !ports.Within(a.server.Root, s.Path) || a.withheld(s.Path)
	})
	if fitting := slices.DeleteFunc(slices.Clone(symbols), a.misfits); len(fitting) > 0 {
		symbols = fitting // not every server says here what holds a symbol
	}
	for _, symbol := range symbols {
		files = append(files, symbol.Path)
	}
	slices.Sort(files)
	if files = slices.Compact(files); len(files) > maxDeclaring {
		return nil, fmt.Errorf("%d files declare %s; give path, or a longer name such as Type.%[2]s",
			len(files), a.word())
	}
	return files, nil
}

func (a asking) misfits(symbol ports.Symbol) bool { return !lsp.Names(a.parts, symbol) }

// nameFrom moves from the start of a declaration to its name.
func nameFrom(lines []string, start ports.CodePlace, word string) ports.CodePlace {
	for at := start; at.Line >= 0 && at.Line < len(lines); at.Line, at.Character = at.Line+1, 0 {
		if columns := lsp.FindWord(lines[at.Line], word, at.Character); len(columns) > 0 {
			at.Character = columns[0]
			return at
		}
	}
	return start
}

// uses finds the name in the text. Unless a line is given, its qualifier must stand before it.
func (a asking) uses(ctx context.Context, files []string) (places []ports.CodePlace, err error) {
	for _, path := range files {
		text, _ := a.Read(ctx, path) // one that cannot be read has no lines to match
		for number, line := range lsp.Lines(text) {
			if a.Line > 0 && a.Line != number+1 {
				continue
			}
			for _, column := range lsp.FindUses(line, a.parts, a.Line > 0) {
				at := ports.TextPosition{Line: number, Character: column}
				places = append(places, ports.CodePlace{Path: path, TextPosition: at})
			}
		}
		if len(places) >= maxUses {
			break
		}
	}
	places = places[:min(len(places), maxUses)]
	if a.Line > 0 && len(places) == 0 {
		return nil, fmt.Errorf("line %d of %s does not hold %s; read the file again", a.Line, a.Path, a.word())
	}
	var holders []string
	for _, place := range places {
		holders = append(holders, place.Path)
	}
	return places, a.Open(ctx, holders...)
}
