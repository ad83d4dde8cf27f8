package guide

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// page is one file of the manual.
type page struct {
	folder, file, text string
	sections           []section // the first is the title and what stands under it
}

// section is a heading and its text, without markup, on one line.
type section struct{ heading, text string }

func (p *page) title() string { return p.sections[0].heading }

// place is where a link or a search leads: a page, and the anchor of a heading or "".
type place struct {
	page   *page
	anchor string
}

type manual []*page

// readManual puts the guide first, then the reference, and within each goes by title.
func readManual(files fs.FS) (manual, error) {
	names, err := fs.Glob(files, "*/*.md")
	if err != nil {
		return nil, err
	}
	link := regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
	var m manual
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		m = append(m, &page{path.Dir(name), path.Base(name), string(text), sections(link.ReplaceAllString(string(text), "$1"))})
	}
	leading := []string{"terminal.md", "getting-started.md"}
	folders := []string{"guide", "reference", "dev"}
	slices.SortFunc(m, func(a, b *page) int {
		return cmp.Or(
			slices.Index(leading, b.file)-slices.Index(leading, a.file),
			slices.Index(folders, a.folder)-slices.Index(folders, b.folder),
			cmp.Compare(a.title(), b.title()))
	})
	return m, nil
}

func sections(text string) []section {
	markup := strings.NewReplacer("`", "", "**", "", "|", " ")
	var all []section
	var heading string
	var words []string
	fenced := false
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), "```"):
			fenced = !fenced
		case !fenced && strings.HasPrefix(line, "#"):
			if heading != "" {
				all = append(all, section{heading, strings.Join(words, " ")})
			}
			heading, words = markup.Replace(strings.TrimSpace(strings.TrimLeft(line, "#"))), nil
		case !strings.HasPrefix(line, "|--"):
			words = append(words, strings.Fields(markup.Replace(line))...)
		}
	}
	return append(all, section{heading, strings.Join(words, " ")})
}

// anchor is a heading as a link names it, by GitHub's rule.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// named finds a page by its file or its title.
func (m manual) named(name string) *page {
	for _, p := range m {
		if strings.EqualFold(p.file, name) || strings.EqualFold(p.file, name+".md") || strings.EqualFold(p.title(), name) {
			return p
		}
	}
	return nil
}

// resolve reports false for a link that leads out of the manual.
func (m manual) resolve(from *page, target string) (place, bool) {
	file, fragment, _ := strings.Cut(target, "#")
	if file != "" {
		from = m.named(path.Base(file))
	}
	return place{from, fragment}, from != nil
}

// hit is a row of the contents, or of a search's results.
type hit struct {
	place
	label, excerpt string
	score          int
}

// search lists the sections that hold every word, best first, or with no words the pages.
func (m manual) search(query string) (hits []hit) {
	words := strings.Fields(strings.ToLower(query))
	for _, p := range m {
		if len(words) == 0 {
			hits = append(hits, hit{place: place{page: p}, label: p.title(), excerpt: p.sections[0].text})
			continue
		}
		for i, s := range p.sections {
			found := hit{place: place{p, anchor(s.heading)}, label: s.heading, score: s.score(p.title(), words)}
			if i > 0 {
				found.label = p.title() + " › " + s.heading
			}
			if found.score > 0 {
				found.excerpt = excerpt(s.text, words[0])
				hits = append(hits, found)
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return b.score - a.score })
	return hits
}

// score is 0 if a word is missing. A word in the heading beats one in the title, and that any in the text.
func (s section) score(title string, words []string) (score int) {
	heading, title, text := strings.ToLower(s.heading), strings.ToLower(title), strings.ToLower(s.text)
	for _, word := range words {
		points := 20*strings.Count(heading, word) + 10*strings.Count(title, word) + min(9, strings.Count(text, word))
		if points == 0 {
			return 0
		}
		score += points
	}
	return score
}

// excerpt starts a text shortly before a word.
func excerpt(text, word string) string {
	const lead = 2
	words := strings.Fields(text)
	at := slices.IndexFunc(words, func(w string) bool { return strings.Contains(strings.ToLower(w), word) })
	if at <= lead {
		return text
	}
	return "…" + strings.Join(words[at-lead:], " ")
}
