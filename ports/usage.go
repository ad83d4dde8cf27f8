package ports

import "fmt"

// CachePercent is how much of the input came from the provider's cache.
func (u Usage) CachePercent() int { return 100 * u.CacheRead / max(1, u.Input) }

// String puts a usage into a line of English.
func (u Usage) String() string {
	text := fmt.Sprintf("%d tokens in", u.Input)
	if u.CacheRead > 0 {
		text += fmt.Sprintf(" (%d%% cached)", u.CachePercent())
	}
	text += fmt.Sprintf(", %d out", u.Output)
	if u.Cost > 0 {
		text += fmt.Sprintf(", $%.4f", u.Cost)
	}
	if u.Estimated {
		text += " (estimated)"
	}
	return text
}
