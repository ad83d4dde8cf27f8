package memory

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"icode/ports"
)

const (
	maxQueryChars = 200
	maxQueryWords = 10
	maxPage       = 20
	searchPage    = 8
	snippetChars  = 200
)

// Query selects entries. Without Text it lists them.
type Query struct {
	Text     string               `json:"q,omitempty"`
	Scope    ports.MemoryScope    `json:"s,omitempty"`
	Type     string               `json:"t,omitempty"`
	Statuses []ports.MemoryStatus `json:"u,omitempty"`
	PageSize int                  `json:"n,omitempty"`
	// Skip and Seen come from a cursor: how many hits were on the earlier pages, and which there were in all.
	Skip int    `json:"k,omitempty"`
	Seen string `json:"h,omitempty"`
}

// Hit is an entry that a query has found.
type Hit struct {
	Entry
	Score   int
	Snippet string
}

// Page is some of a query's hits.
type Page struct {
	Hits  []Hit
	Total int
	// Next is the cursor of the next page, if there is one.
	Next string
}

// ParseCursor gives the query for the page that a cursor stands for.
func ParseCursor(cursor string) (query Query, err error) {
	content, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(content, &query) != nil || query.Seen == "" || query.Skip < 0 {
		return query, errStaleCursor()
	}
	return query, nil
}

func errStaleCursor() error {
	return ports.Errorf(CodeStaleCursor, "The cursor is not one of the memory as it is now. Search again without it.")
}

// Search finds the entries that hold any word of a query, in any letter case, the best first.
func Search(entries []Entry, query Query) (Page, error) {
	terms := strings.Fields(fold(query.Text))
	switch {
	case utf8.RuneCountInString(query.Text) > maxQueryChars || len(terms) > maxQueryWords:
		return Page{}, ports.Errorf(CodeInvalidQuery, "A query has at most 200 characters and 10 words.")
	case query.PageSize < 0 || query.PageSize > maxPage:
		return Page{}, ports.Errorf(CodeInvalidQuery, "page_size is from 1 to %d.", maxPage)
	}
	hits := query.hits(entries, terms)
	var revisions strings.Builder
	for _, hit := range hits {
		revisions.WriteString(hit.Revision)
	}
	seen := ShortRevision(Revision(revisions.String()))
	if query.Seen != "" && (query.Seen != seen || query.Skip > len(hits)) {
		return Page{}, errStaleCursor()
	}
	size := cmp.Or(query.PageSize, maxPage)
	if len(terms) > 0 {
		size = cmp.Or(query.PageSize, searchPage)
	}
	end := min(query.Skip+size, len(hits))
	page := Page{Hits: hits[query.Skip:end], Total: len(hits)}
	for i, hit := range page.Hits {
		page.Hits[i].Snippet = snippet(hit.Body, terms)
	}
	if end < len(hits) {
		query.Skip, query.Seen = end, seen
		content, _ := json.Marshal(query) // it is plain data
		page.Next = base64.RawURLEncoding.EncodeToString(content)
	}
	return page, nil
}

func (q Query) hits(entries []Entry, terms []string) (hits []Hit) {
	if len(q.Statuses) == 0 {
		q.Statuses = []ports.MemoryStatus{ports.MemoryActive}
	}
	entries = WithStatus(entries, q.Statuses...)
	Sort(entries)
	for _, e := range entries {
		hit := Hit{Entry: e, Score: score(e, terms)}
		selected := cmp.Or(q.Scope, e.Scope) == e.Scope && cmp.Or(q.Type, e.Type) == e.Type
		if selected && (hit.Score > 0 || len(terms) == 0) {
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return b.Score - a.Score })
	return hits
}

// score ranks the whole query in the title above any words in the title, and those above any in the body.
func score(e Entry, terms []string) (total int) {
	const inBody, inTitle, whole = 1, maxQueryWords + 1, (maxQueryWords + 1) * (maxQueryWords + 1)
	title, body := fold(e.Title), fold(e.Body)
	if len(terms) > 0 && strings.Contains(title, strings.Join(terms, " ")) {
		total = whole
	}
	for _, term := range terms {
		if strings.Contains(title, term) {
			total += inTitle
		} else if strings.Contains(body, term) {
			total += inBody
		}
	}
	return total
}

// fold keeps the number of characters, so that a place in its result is one in the text.
func fold(text string) string { return strings.Map(unicode.ToLower, text) }

// snippet is the part of a body around the first word of the query that it holds.
func snippet(body string, terms []string) string {
	chars, folded, start := []rune(body), fold(body), 0
	for _, term := range terms {
		if before, _, found := strings.Cut(folded, term); found {
			start = max(0, min(utf8.RuneCountInString(before)-snippetChars/4, len(chars)-snippetChars))
			break
		}
	}
	part := slices.Clone(chars[start:min(len(chars), start+snippetChars)])
	if start > 0 {
		part[0] = '…'
	}
	if start+len(part) < len(chars) {
		part[len(part)-1] = '…'
	}
	return string(part)
}
