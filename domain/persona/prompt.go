package persona

import (
	"fmt"
	"hash/crc32"
	"strings"

	"icode/ports"
)

// ownIdentity opens the built-in prompts.
const ownIdentity = "You are icode, "

// Prompt puts a persona ahead of a system prompt, in the place of icode's own name.
// Every other sentence stays, since the profile still says how to work.
func Prompt(card ports.Persona, system string) string {
	if card.ID == "" {
		return system
	}
	attributes := fmt.Sprintf("name=%q", card.Name)
	if card.Title != "" {
		attributes += fmt.Sprintf(" title=%q", card.Title)
	}
	parts := []string{
		"<persona " + attributes + ">\n" + card.Identity + "\n</persona>",
		"You are this persona, and you work with icode's tools.",
	}
	if len(card.Skills) > 0 {
		parts[1] += " Prefer these skills where they apply: " + strings.Join(card.Skills, ", ") + "."
	}
	if card.Examples != "" {
		parts = append(parts, "<examples>\n"+card.Examples+"\n</examples>")
	}
	if role, named := strings.CutPrefix(system, ownIdentity); named {
		system = "You are " + role
	}
	return strings.Join(append(parts, system), "\n\n")
}

// Greeting picks one of a card's greetings, always the same for one session.
func Greeting(card ports.Persona, sessionID string) string {
	if len(card.Greetings) == 0 {
		return ""
	}
	return card.Greetings[crc32.ChecksumIEEE([]byte(sessionID))%uint32(len(card.Greetings))]
}
