package rollback

import (
	"cmp"

	"icode/app/textdiff"
	rules "icode/domain/rollback"
	"icode/ports"
)

// contents implements the rules' Contents on a store.
type contents struct {
	store ports.SnapshotStore
	// drafts, if it is not nil, takes new contents in place of the store.
	drafts map[string][]byte
	err    error // of the first content that could not be kept
}

// newDraft is for looking: it writes nothing.
func newDraft(store ports.SnapshotStore) *contents {
	return &contents{store: store, drafts: map[string][]byte{}}
}

// get is nil for a content that is not there.
func (c *contents) get(digest string) []byte {
	if content, ok := c.drafts[digest]; ok {
		return content
	}
	content, _ := c.store.Content(digest)
	return content
}

func (c *contents) add(content []byte) string {
	if c.drafts != nil {
		digest := rules.Digest(content)
		c.drafts[digest] = content
		return digest
	}
	digest, err := c.store.Keep(content)
	c.err = cmp.Or(c.err, err)
	return digest
}

func (c *contents) Has(digest string) bool { return c.get(digest) != nil }

func (c *contents) Merge(base, ours, theirs string) (string, bool) {
	merged, ok := MergeTexts(c.get(base), c.get(ours), c.get(theirs))
	if !ok {
		return "", false
	}
	return c.add(merged), true
}

// MergeTexts joins what ours and theirs have changed in base. It reports false if the
// changes overlap, or if one of the three is nil or binary.
func MergeTexts(base, ours, theirs []byte) ([]byte, bool) {
	for _, content := range [][]byte{base, ours, theirs} {
		if content == nil || rules.IsBinary(content) {
			return nil, false
		}
	}
	text := string(base)
	merged, ok := rules.Merge(text, edits(text, string(ours)), edits(text, string(theirs)))
	return []byte(merged), ok
}

func edits(before, after string) (edits []rules.Edit) {
	for _, edit := range textdiff.Edits(before, after) {
		edits = append(edits, rules.Edit(edit))
	}
	return edits
}
