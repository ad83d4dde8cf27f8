package memory

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"icode/ports"
)

// Decode reads the frontmatter and the body of the file that is named after an id.
// Only the title and the body are required, and unknown keys are passed over.
func Decode(fields ports.Node, body, id string, redact func(string) string) (Entry, error) {
	var d decoder
	text := func(n ports.Node, key string) string { return d.Text(n.Get(key)) }
	source, basis := d.Map(fields.Get("source")), d.Map(fields.Get("basis"))
	validity, cover := d.Map(fields.Get("validity")), d.Map(fields.Get("covered_by"))
	e := clean(Entry{
		ID: id, Type: cmp.Or(text(fields, "type"), defaultType), Title: text(fields, "title"), Body: body,
		Status:  ports.MemoryStatus(cmp.Or(text(fields, "status"), string(ports.MemoryActive))),
		Pinned:  d.Bool(fields.Get("pinned"), false),
		Created: d.time(fields.Get("created")), Updated: d.time(fields.Get("updated")), Reason: text(fields, "reason"),
		Source: ports.MemorySource{
			Writer: text(source, "writer"), Session: text(source, "session"), Turn: d.Int(source.Get("turn"), 0),
		},
		Basis: ports.MemoryBasis{
			Kind: text(basis, "kind"), Note: text(basis, "note"), Refs: d.Texts(basis.Get("refs")),
		},
		Validity:   ports.MemoryValidity{Check: text(validity, "check"), Until: d.time(validity.Get("until"))},
		Supersedes: text(fields, "supersedes"), SupersedesRevision: text(fields, "supersedes_revision"),
		SupersededBy: text(fields, "superseded_by"), PendingAction: ports.MemoryAction(text(fields, "pending_action")),
		CoveredBy: ports.MemoryLink{ID: text(cover, "id"), Revision: text(cover, "revision")},
	}, redact)
	file := ports.Node{File: fields.File}
	switch {
	case !ValidID(id):
		d.Fail(file, `its name is no id; use "m_" and then letters, digits and "_", as in m_style.md`)
	case cmp.Or(text(fields, "id"), id) != id:
		d.Fail(fields.Get("id"), "the id is not the file's name; make them the same, or remove the line")
	case !slices.Contains(Statuses(), e.Status):
		d.Fail(fields.Get("status"), "the status is %.40q; write active, superseded or archived", e.Status)
	case fault(e) != "":
		d.Fail(file, "%s", fault(e))
	}
	return e, d.Err
}

// Statuses lists all that there are.
func Statuses() []ports.MemoryStatus {
	return []ports.MemoryStatus{ports.MemoryActive, ports.MemoryPending, ports.MemorySuperseded, ports.MemoryArchived}
}

type decoder struct{ ports.Decoder }

func (d *decoder) time(n ports.Node) time.Time {
	moment, ok := ParseTime(d.Text(n))
	if !ok {
		d.Fail(n, "%s is %s; write a date such as 2027-03-31, or 2027-03-31T12:00:00Z", n.Key, n.Describe())
	}
	return moment
}

// ParseTime reads a date, or a date and a time, which is UTC unless it says otherwise. "" is no time.
func ParseTime(text string) (_ time.Time, ok bool) {
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05"} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UTC(), true
		}
	}
	return time.Time{}, text == ""
}

// Encode gives an entry's frontmatter. It keeps the unknown keys of the old one.
func Encode(e Entry, old ports.Node) ports.Node {
	var pinned, turn, refs ports.Node
	if e.Pinned || old.Has("pinned") {
		pinned = ports.BoolNode(e.Pinned)
	}
	if e.Source.Turn > 0 {
		turn = ports.Node{Kind: ports.NodeNumber, Text: strconv.Itoa(e.Source.Turn)}
	}
	if len(e.Basis.Refs) > 0 {
		refs = ports.ListNode(e.Basis.Refs)
	}
	source := mapping{}.text("writer", e.Source.Writer).text("session", e.Source.Session).set("turn", turn)
	return mapping{old}.
		text("id", e.ID).text("type", e.Type).text("title", e.Title).text("status", string(e.Status)).
		set("pinned", pinned).time("created", e.Created).time("updated", e.Updated).text("reason", e.Reason).
		set("source", source.Node).
		set("basis", mapping{}.text("kind", e.Basis.Kind).text("note", e.Basis.Note).set("refs", refs).Node).
		set("validity", mapping{}.text("check", e.Validity.Check).time("until", e.Validity.Until).Node).
		text("supersedes", e.Supersedes).text("supersedes_revision", e.SupersedesRevision).
		text("superseded_by", e.SupersededBy).text("pending_action", string(e.PendingAction)).
		set("covered_by", mapping{}.text("id", e.CoveredBy.ID).text("revision", e.CoveredBy.Revision).Node).Node
}

// mapping builds a node that has no key without a value.
type mapping struct{ ports.Node }

func (m mapping) set(key string, value ports.Node) mapping {
	if value.Kind == ports.NodeNull {
		return mapping{m.Without(key)}
	}
	return mapping{m.With(key, value)}
}

func (m mapping) text(key, text string) mapping {
	if text == "" {
		return mapping{m.Without(key)}
	}
	return m.set(key, ports.TextNode(text))
}

func (m mapping) time(key string, moment time.Time) mapping {
	if moment.IsZero() {
		return mapping{m.Without(key)}
	}
	return m.text(key, moment.Format(time.RFC3339Nano))
}
