package files

import (
	"bufio"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"icode/app/tools"
	"icode/domain/edit"
	"icode/ports"
)

//go:embed read_file.md
var readDescription string

const (
	// defaultTokens holds a thousand lines of 60 characters.
	defaultTokens = 16_500
	maxTokens     = 25_000
	// noteTokens is room for the header and the notes around a page.
	noteTokens   = 300
	maxLineChars = 2048
	// maxScanBytes is how far into a file read_file looks for a line.
	maxScanBytes = 256 << 20
)

type readArgs struct {
	Path      string `json:"path" jsonschema:"Relative to the working directory, or absolute"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"Most to return"`
	LineRange []int  `json:"line_range,omitempty" jsonschema:"[first, last], from 1; -1 is the end"`
}

func (s *set) readTool() ports.Tool {
	spec := ports.ToolSpec{Name: "read_file", Kind: ports.KindRead, Description: readDescription, Concurrent: true}
	return tools.Define(spec, readArgs{MaxTokens: defaultTokens}, func(_ context.Context, args readArgs) (ports.Plan, error) {
		w, err := args.window(s.ceiling.Tokens())
		if err != nil {
			return ports.Plan{}, err
		}
		t, err := s.locate(args.Path)
		if err != nil {
			return ports.Plan{}, err
		}
		return s.plan("read", ports.EffectRead, t, func(ctx context.Context) (ports.Output, error) { return s.read(ctx, t, w) }), nil
	})
}

func (a readArgs) window(ceiling int) (window, error) {
	if a.MaxTokens <= 0 {
		a.MaxTokens = defaultTokens
	}
	if ceiling > 0 { // the gate would cut the middle out of a longer page
		a.MaxTokens = min(a.MaxTokens, max(ceiling-noteTokens, ceiling/2))
	}
	w := window{first: 1, last: math.MaxInt, bytes: min(a.MaxTokens, maxTokens) * ports.BytesPerToken, lineChars: maxLineChars}
	if !slices.ContainsFunc(a.LineRange, func(line int) bool { return line != -1 }) { // at most "to the end"
		return w, nil
	}
	w.first = max(a.LineRange[0], 1)
	// An open range is how a file is paged through, so only a closed one asks for long lines whole.
	if len(a.LineRange) > 1 && a.LineRange[1] != -1 {
		w.last, w.lineChars = a.LineRange[1], w.bytes
	}
	if len(a.LineRange) > 2 || a.LineRange[0] < 0 || w.last < w.first {
		return w, fmt.Errorf("line_range %v is not [first, last]; lines count from 1, and a last of -1 is the end", a.LineRange)
	}
	return w, nil
}

func (s *set) read(ctx context.Context, t target, w window) (ports.Output, error) {
	if info, err := s.files.Stat(t.real); err == nil && info.IsDir() {
		return s.list(t, w)
	}
	file, size, err := s.open(ctx, t)
	if err != nil {
		return ports.Output{}, err
	}
	defer file.Close()
	// A file too large to change needs no digest, and is not read to its end for a count.
	whole := size <= edit.MaxBytes || t.isNotebook() && size <= maxNotebookBytes
	limited, hash := &io.LimitedReader{R: file, N: maxScanBytes}, sha256.New()
	source := io.Reader(limited)
	if whole {
		source = io.TeeReader(source, hash)
	}
	lines := bufio.NewReaderSize(transform.NewReader(bufio.NewReaderSize(source, 64<<10), decoder()), 64<<10)
	head, err := lines.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return ports.Output{}, err
	}
	if err := s.requireText(head); err != nil {
		return ports.Output{}, err
	}
	p := page{window: w}
	if whole && (t.isNotebook() || endsLinesInCR(head)) {
		if lines, err = rewritten(t, lines, &p); err != nil {
			return ports.Output{}, err
		}
	}
	if err := p.scan(lines, whole); err != nil {
		return ports.Output{}, err
	}
	beyond := fmt.Sprintf("only the first %d MiB of a file can be read; use the shell for the rest", maxScanBytes>>20)
	switch {
	case p.lines == 0 && p.text == nil:
		p.note("The file is empty.")
	case p.shown == 0 && limited.N == 0:
		return ports.Output{}, errors.New(beyond)
	case p.shown == 0 && p.lines > 0:
		return ports.Output{}, fmt.Errorf("has %s, so there is no line %d", ports.Counted(p.lines, "line"), w.first)
	case limited.N == 0:
		p.note(beyond)
	}
	output := ports.Output{View: located(t, w.first, p.summary())}
	extent := ports.Counted(p.lines, "line") + ", " + ports.Counted(p.chars, "char")
	if whole {
		output.Seen = s.remember(t, hash.Sum(nil))
	} else {
		extent = fmt.Sprintf("%d bytes, lines not counted", size)
	}
	output.Text = fmt.Sprintf("File: %s (%s)%s", t.name, extent, p.text)
	return output, nil
}

// rewritten gives the lines of a file that can be shown only once all of it is known.
func rewritten(t target, source io.Reader, p *page) (*bufio.Reader, error) {
	data, err := io.ReadAll(source)
	text := withLineFeeds(data)
	if t.isNotebook() {
		var note string
		text, note = showNotebook(text)
		p.note(note)
	}
	return bufio.NewReader(strings.NewReader(text)), err
}
