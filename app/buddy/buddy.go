// Package buddy keeps the companion that /buddy hatches. Until then it costs a stat.
package buddy

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"icode/app/textfile"
	"icode/ports"
)

const (
	nameChars = 24
	fileBytes = 16 << 10
)

// Species lists what can hatch.
func Species() []string { return []string{"cat", "rabbit", "frog", "owl", "crab", "ghost"} }

// Rarities lists each as often as it comes in 16 eggs.
func Rarities() []string {
	return slices.Concat(slices.Repeat([]string{"common"}, 11), slices.Repeat([]string{"rare"}, 4), []string{"legendary"})
}

// Traits lists what a buddy has two of.
func Traits() []string {
	return []string{"curious", "sleepy", "cheerful", "grumpy", "patient", "mischievous", "shy", "bold"}
}

// Keeper implements ports.Buddies. It reads the file for each call, since other processes share it.
type Keeper struct {
	Path      string
	Files     ports.Files
	Config    func() ports.Config
	Connector ports.Connector
	Clock     ports.Clock

	changing sync.Mutex
}

// Load implements ports.Buddies.
func (k *Keeper) Load(ctx context.Context) (ports.Buddy, error) {
	var b ports.Buddy
	if _, err := k.Files.Stat(k.Path); errors.Is(err, fs.ErrNotExist) {
		return b, nil
	}
	text, err := textfile.Read(ctx, k.Files, k.Path, fileBytes)
	if err == nil {
		err = json.Unmarshal([]byte(text), &b)
	}
	if err == nil && (!b.Exists() || b.Turns < 0 || !slices.Contains(Species(), b.Species)) {
		err = errors.New("it needs a name, a known species and 0 or more turns")
	}
	if err != nil {
		return ports.Buddy{}, ports.Errorf(ports.CodeInvalidInput, "%s cannot be read: %w. Mend it, or delete it and hatch another buddy.", k.Path, err)
	}
	return b, nil
}

// Hatch implements ports.Buddies.
func (k *Keeper) Hatch(ctx context.Context) (ports.Buddy, error) {
	k.changing.Lock()
	defer k.changing.Unlock()
	b, err := k.Load(ctx)
	if err != nil {
		return b, err
	}
	if b.Exists() {
		return b, ports.Errorf(ports.CodeInvalidInput, "%s has hatched already.", b.Name)
	}
	first := pick(Traits())
	b = ports.Buddy{
		Name:    pick([]string{"Mochi", "Pip", "Bean", "Tofu", "Nib", "Sprout", "Pixel", "Miso"}),
		Species: pick(Species()), Rarity: pick(Rarities()), Hatched: k.Clock.Now().UTC().Truncate(time.Second),
		Traits: []string{first, pick(slices.DeleteFunc(Traits(), func(trait string) bool { return trait == first }))},
	}
	return b, k.save(ctx, b)
}

func pick(from []string) string {
	var roll [1]byte
	_, _ = rand.Read(roll[:]) // it never fails
	return from[int(roll[0])%len(from)]
}

// Rename implements ports.Buddies.
func (k *Keeper) Rename(ctx context.Context, name string) (ports.Buddy, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > nameChars || strings.ContainsFunc(name, unicode.IsControl) {
		return ports.Buddy{}, ports.Errorf(ports.CodeInvalidInput, "A name is one line of 1 to %d characters, as in /buddy name Pip.", nameChars)
	}
	return k.change(ctx, func(b *ports.Buddy) { b.Name = name })
}

// ToggleMute implements ports.Buddies.
func (k *Keeper) ToggleMute(ctx context.Context) (ports.Buddy, error) {
	return k.change(ctx, func(b *ports.Buddy) { b.Muted = !b.Muted })
}

// CountTurn credits a buddy, if there is one, with a successful turn. A failure is not worth a word to the turn.
func (k *Keeper) CountTurn(ctx context.Context) {
	_, _ = k.change(ctx, func(b *ports.Buddy) { b.Turns++ })
}

func (k *Keeper) hatched(ctx context.Context) (ports.Buddy, error) {
	b, err := k.Load(ctx)
	if err == nil && !b.Exists() {
		err = ports.Errorf(ports.CodeInvalidInput, "You have no buddy yet. Hatch one with /buddy hatch.")
	}
	return b, err
}

func (k *Keeper) change(ctx context.Context, edit func(*ports.Buddy)) (ports.Buddy, error) {
	k.changing.Lock()
	defer k.changing.Unlock()
	b, err := k.hatched(ctx)
	if err != nil {
		return b, err
	}
	edit(&b)
	return b, k.save(ctx, b)
}

func (k *Keeper) save(ctx context.Context, b ports.Buddy) error {
	content, err := json.MarshalIndent(b, "", "  ")
	if err == nil {
		err = k.Files.Write(ctx, k.Path, append(content, '\n'), 0o600)
	}
	if err != nil {
		return ports.Errorf(ports.CodeStorage, "The buddy cannot be saved to %s: %w", k.Path, err)
	}
	return nil
}
