package acp

import "strings"

const byteOrderMark = "\ufeff"

// marks are the parts of a file that editors keep out of a buffer. Some put them
// back as they save and some do not, so the file is checked afterwards.
type marks struct{ bom, crlf bool }

func droppedMarks(saved, buffer string) marks {
	return marks{
		bom:  strings.HasPrefix(saved, byteOrderMark) && !strings.HasPrefix(buffer, byteOrderMark),
		crlf: strings.Contains(saved, "\r\n") && !strings.Contains(buffer, "\r\n"),
	}
}

// strip gives text the form in which the editor holds it.
func (m marks) strip(text string) string {
	if m.bom {
		text = strings.TrimPrefix(text, byteOrderMark)
	}
	if m.crlf {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}

// restore gives a buffer the form of the saved file. With unsaved changes, all
// its lines end as most of the file's do.
func (m marks) restore(buffer, saved string) string {
	if buffer == m.strip(saved) {
		return saved
	}
	if m.crlf && 2*strings.Count(saved, "\r\n") >= strings.Count(saved, "\n") {
		buffer = strings.ReplaceAll(buffer, "\n", "\r\n")
	}
	if m.bom {
		buffer = byteOrderMark + buffer
	}
	return buffer
}

// differsInMarks reports whether the editor saved the wanted text, but with other marks.
func differsInMarks(saved, wanted string) bool {
	bare := strings.NewReplacer(byteOrderMark, "", "\r", "").Replace
	return saved != wanted && bare(saved) == bare(wanted)
}
