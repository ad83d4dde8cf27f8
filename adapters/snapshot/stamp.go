package snapshot

import (
	"cmp"
	"io/fs"
	"strconv"
	"time"

	"icode/ports"
)

// stamp is what the file system says of a path without reading it.
type stamp struct {
	size              int64
	modified, changed int64 // Unix nanoseconds; changed also moves when modified is set back
	inode             uint64
	mode              fs.FileMode
	exists            bool
	// hidden is set if the path could not be asked about.
	hidden bool
	// linked is set for a file that has other names too.
	linked bool
}

func (s stamp) kind() ports.FileKind {
	switch {
	case !s.exists:
		return ports.FileAbsent
	case s.mode.IsRegular():
		return ports.FileRegular
	case s.mode.IsDir():
		return ports.FileFolder
	case s.mode&fs.ModeSymlink != 0:
		return ports.FileLink
	}
	return ports.FileSpecial
}

func (s stamp) hasContent() bool { return s.kind() == ports.FileRegular || s.kind() == ports.FileLink }

// essence drops the times of a path without content, as they move with no change that matters.
func (s stamp) essence() stamp {
	if s.hasContent() {
		return s
	}
	return stamp{mode: s.mode, exists: s.exists, hidden: s.hidden}
}

// identity is what a file keeps when it is renamed.
func (s stamp) identity() uint64 { return cmp.Or(s.inode, uint64(s.modified^s.size)) }

func (s stamp) exceeds(maxBytes int64) bool { return maxBytes > 0 && s.size > maxBytes }

// state is that of a path that has not been read.
func (s stamp) state(maxBytes int64) ports.FileState {
	state := ports.FileState{Kind: s.kind()}
	if s.hasContent() {
		state.Content, state.Unkept = string(s.appendVersion(nil)), noRoom
		if s.exceeds(maxBytes) {
			state.Unkept = tooLarge
		}
	}
	if state.Kind != ports.FileLink {
		state.Mode = s.mode &^ fs.ModeType
	}
	return state
}

func (s stamp) appendVersion(text []byte) []byte {
	return strconv.AppendInt(append(strconv.AppendInt(text, s.size, 36), '@'), s.modified, 36)
}

// fresh reports whether a path could change again, after a moment, within the
// same tick of its file system's clock, and so keep its stamp.
func (s stamp) fresh(at time.Time) bool {
	tick := 20 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return s.changed > at.Add(-tick).UnixNano()
}
