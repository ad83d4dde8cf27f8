package secrets

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
)

const (
	schemeEnd = "://"
	// maxUserInfo is longer than any name and password in a URL.
	maxUserInfo = 4096
	// tokenLength is the length from which the user's name in a URL is taken for a token.
	tokenLength = 20
	// slight is the most of a word's end that a pause shows although a secret starts that way.
	slight = 3
)

// flow says whether more output may follow.
type flow int

const (
	flowing flow = iota
	paused
	ended
)

// values masks known secrets and the credentials in URLs.
type values struct {
	known []Secret
	out   io.Writer
	// pending starts where a match still may. Its first shown bytes have been passed on.
	pending []byte
	shown   int
	// before is the byte ahead of pending.
	before byte
}

type span struct {
	start, end int
	label      string
}

func (v *values) write(p []byte) {
	v.pending = append(v.pending, p...)
	v.pass(flowing)
}

// pass writes all that is settled.
func (v *values) pass(f flow) {
	keep, hold := v.unsettled(f)
	spans := v.spans()
	for _, s := range slices.Backward(spans) { // a match waits for a longer one that overlaps it
		if s.start < hold && hold < s.end {
			hold = s.start
		}
	}
	var masked []byte
	for _, s := range spans {
		if s.start >= hold {
			break
		}
		if s.end > v.shown {
			masked = append(append(masked, v.pending[v.shown:max(v.shown, s.start)]...), Mask(s.label)...)
			v.shown = s.end
		}
	}
	if v.shown < hold {
		masked, v.shown = append(masked, v.pending[v.shown:hold]...), hold
	}
	if len(masked) > 0 {
		_, _ = v.out.Write(masked)
	}
	if hold < len(v.pending) { // what is held may be a password, which is known by the text before it
		keep = min(keep, hold)
		if at := bytes.LastIndex(v.pending[:keep], []byte(schemeEnd)); at >= 0 && keep-at < maxUserInfo {
			keep = at
		}
	}
	v.before = v.byteBefore(keep)
	v.pending, v.shown = append(v.pending[:0], v.pending[keep:]...), v.shown-keep
}

// unsettled finds the end that more output may turn into a match. It must be remembered from
// keep on, and may not be shown from hold on.
func (v *values) unsettled(f flow) (keep, hold int) {
	text := v.pending
	keep, hold = len(text), len(text)
	if f == ended {
		return keep, hold
	}
	for _, secret := range v.known {
		start := partialStart(text, secret.Value)
		if keep = min(keep, start); f == flowing || len(text)-start > slight || !isLetter(v.byteBefore(start)) {
			hold = min(hold, start)
		}
	}
	keep = min(keep, partialStart(text, schemeEnd))
	if at := bytes.LastIndex(text, []byte(schemeEnd)); at >= 0 {
		start := at + len(schemeEnd)
		if rest := text[start:]; len(rest) < maxUserInfo && len(authority(rest)) == len(rest) {
			if keep = min(keep, at); f == flowing || !isHostAndPort(rest) {
				hold = min(hold, start)
			}
		}
	}
	return keep, hold
}

func (v *values) byteBefore(at int) byte {
	if at == 0 {
		return v.before
	}
	return v.pending[at-1]
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }

// partialStart is where the longest end of text begins that value starts with and goes on from.
func partialStart(text []byte, value string) int {
	for i := max(len(text)-len(value)+1, 0); i < len(text); i++ {
		if text[i] == value[0] && string(text[i:]) == value[:len(text)-i] {
			return i
		}
	}
	return len(text)
}

func isHostAndPort(text []byte) bool {
	host, port, _ := bytes.Cut(text, []byte(":"))
	return len(host) < tokenLength && len(port) <= len("65535") && len(bytes.Trim(port, "0123456789")) == 0
}

// spans lists the matches by their start, the longest first.
func (v *values) spans() (spans []span) {
	for _, secret := range v.known {
		for _, start := range occurrences(v.pending, secret.Value) {
			spans = append(spans, span{start, start + len(secret.Value), secret.Name})
		}
	}
	for _, at := range occurrences(v.pending, schemeEnd) {
		at += len(schemeEnd)
		if start, end := credential(string(authority(v.pending[at:]))); start < end {
			spans = append(spans, span{at + start, at + end, "credential"})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return spans
}

func occurrences(text []byte, value string) (starts []int) {
	wanted := []byte(value)
	for from := 0; ; from++ {
		next := bytes.Index(text[from:], wanted)
		if next < 0 {
			return starts
		}
		from += next
		starts = append(starts, from)
	}
}

// authority is the part of a URL between its scheme and its path.
func authority(text []byte) []byte {
	text = text[:min(len(text), maxUserInfo)]
	if end := bytes.IndexAny(text, "/ \t\r\n\"'`"); end >= 0 {
		return text[:end]
	}
	return text
}

// credential finds the password in an authority, or the token that stands for its user.
func credential(authority string) (start, end int) {
	if end = strings.LastIndex(authority, "@"); end < 0 {
		return 0, 0
	}
	user, password, _ := strings.Cut(authority[:end], ":")
	switch {
	case len(user) >= tokenLength && strings.ContainsAny(user, "0123456789") && !isPlaceholder(user):
		return 0, end
	case password == "" || password == user || isPlaceholder(password):
		return 0, 0
	}
	return len(user) + 1, end
}

// isPlaceholder knows what source code and examples put where a password goes.
func isPlaceholder(text string) bool {
	const words = "%s %v pass passwd password pwd secret token test example changeme"
	return strings.ContainsAny(text[:1], "${<[*") || strings.Contains(text, "{") && strings.HasSuffix(text, "}") ||
		slices.Contains(strings.Fields(words), strings.ToLower(text))
}
