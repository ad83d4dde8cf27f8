package files

import "icode/ports"

// revisionOf describes a write for whatever checks edits. One that changed nothing needs no check.
func revisionOf(t target, before current, text string) []ports.Revision {
	if before.exists && before.text == text {
		return nil
	}
	return []ports.Revision{{Path: t.real, Before: before.text, After: text, Created: !before.exists}}
}

func (b *batch) revisions() (all []ports.Revision) {
	for _, d := range b.drafts {
		r := ports.Revision{
			Path: d.real, Before: d.before.text, After: d.after.text,
			Created: !d.before.exists, Deleted: !d.after.exists,
		}
		if source := d.movedFrom(); source != nil {
			r.MovedFrom = source.real
		}
		if d.changed() {
			all = append(all, r)
		}
	}
	return all
}
