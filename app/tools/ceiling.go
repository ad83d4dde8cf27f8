package tools

// Ceiling gives the most tokens that one result may hold. That falls when a server turns out to have a small window.
type Ceiling func() int

// Tokens is 0 for no limit.
func (c Ceiling) Tokens() int {
	if c == nil {
		return 0
	}
	return c()
}
