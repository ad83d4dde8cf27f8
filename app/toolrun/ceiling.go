package toolrun

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"icode/domain/clip"
	"icode/ports"
)

// capped makes a result fit to store and send: valid UTF-8, and under the
// ceiling, with the whole of it saved where the model can read on.
func (g *Gate) capped(result ports.ToolResult) ports.ToolResult {
	ceiling := g.CeilingTokens
	if g.Window != nil {
		ceiling = min(ceiling, g.Window()/3)
	}
	result.Text = Fit(strings.ToValidUTF8(result.Text, "\uFFFD"), ceiling, g.Spiller)
	return result
}

// Fit cuts the middle out of a text of more than the given tokens, unless that is 0, and saves all of it.
func Fit(text string, tokens int, spiller ports.Spiller) string {
	limit := tokens * ports.BytesPerToken
	if limit == 0 || len(text) <= limit {
		return text
	}
	saved := "it could not be saved"
	if path, err := spill(spiller, text); err == nil {
		saved = "all of it is in " + path
	}
	head, tail := clip.Ends(text, limit)
	return fmt.Sprintf("%s\n[%d bytes of this result are left out; %s]\n%s", head, len(text)-len(head)-len(tail), saved, tail)
}

func spill(spiller ports.Spiller, text string) (string, error) {
	file, path, err := spiller.Spill("result")
	if err != nil {
		return "", err
	}
	_, err = io.WriteString(file, text)
	return path, errors.Join(err, file.Close())
}
