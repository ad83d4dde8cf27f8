package snapshot

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

const (
	// Past maxLargeBytes of blobs only files of up to smallFile are copied, so that
	// data cannot crowd out someone's work, and past maxBlobBytes none.
	smallFile, maxLargeBytes, maxBlobBytes = 1 << 20, 1 << 30, 2 << 30
	// Contents that are no longer needed may take as much as the others, within these bounds.
	leastSlack, mostSlack = 32 << 20, 512 << 20
)

// blobID names a content as git does, so that one hash also tells whether git has it.
type blobID [sha1.Size]byte

func identify(content []byte) (id blobID) {
	hash := sha1.New()
	hash.Write(append(strconv.AppendInt([]byte("blob "), int64(len(content)), 10), 0))
	hash.Write(content)
	hash.Sum(id[:0])
	return id
}

// blobs holds each of a tree's contents once. They lie end to end in one file, since to
// create a file for each would take several times as long. It is open only under the tree's lock.
type blobs struct {
	dir     string
	edition uint64
	offsets map[blobID]int64
	file    *os.File
	size    int64 // as last seen
	// tidyAt is the size at which it pays to drop what is no longer needed.
	tidyAt int64
}

func newBlobs(dir string, edition uint64) blobs {
	return blobs{dir: dir, edition: edition, offsets: map[blobID]int64{}}
}

func (b *blobs) path() string { return filepath.Join(b.dir, fmt.Sprintf("blobs-%016x", b.edition)) }

func (b *blobs) open() (err error) {
	if b.file != nil {
		return nil
	}
	if b.file, err = os.OpenFile(b.path(), os.O_RDWR|os.O_CREATE, privateFile); err == nil {
		b.size, err = b.file.Seek(0, io.SeekEnd)
	}
	return err
}

func (b *blobs) close() error {
	if b.file == nil {
		return nil
	}
	defer func() { b.file = nil }()
	return b.file.Close()
}

func (b *blobs) fits(size int64) bool {
	return b.size+size <= maxLargeBytes || size <= smallFile && b.size+size <= maxBlobBytes
}

// put makes the copy of an entry that has its id.
func (b *blobs) put(e *entry, content []byte) error {
	offset, known := b.offsets[e.id]
	if !known {
		if err := b.open(); err != nil {
			return err
		}
		if !b.fits(int64(len(content))) {
			e.held = crowded
			return nil
		}
		if _, err := b.file.WriteAt(content, b.size); err != nil {
			return err
		}
		offset, b.offsets[e.id] = b.size, b.size
		b.size += int64(len(content))
	}
	e.held, e.offset = copied, offset
	return nil
}

// get is nil if the copy is damaged.
func (b *blobs) get(e entry) []byte {
	content := make([]byte, e.stamp.size)
	if b.open() == nil {
		if _, err := b.file.ReadAt(content, e.offset); err == nil && identify(content) == e.id {
			return content
		}
	}
	delete(b.offsets, e.id)
	return nil
}

// untidy reports whether much of the file is no longer needed.
func (b *blobs) untidy(x index) bool {
	if b.size <= max(b.tidyAt, leastSlack) {
		return false
	}
	var needed int64
	seen := map[blobID]bool{}
	x.visitAll(func(n *node) {
		if n.held == copied && !seen[n.id] {
			needed, seen[n.id] = needed+n.stamp.size, true
		}
	})
	b.tidyAt = needed + min(max(needed, leastSlack), mostSlack)
	return b.size > b.tidyAt
}

// tidied moves an index's contents to a new file.
func (b *blobs) tidied(x index) (next blobs, err error) {
	next = newBlobs(b.dir, rand.Uint64())
	x.visitAll(func(n *node) {
		if n.held == crowded {
			n.held = unread
		}
		if n.held != copied || err != nil {
			return
		}
		content := b.get(n.entry)
		if n.held = unread; content != nil {
			err = next.put(&n.entry, content)
		}
	})
	return next, errors.Join(err, b.close(), next.close())
}

// removeOthers deletes earlier editions, and one that a kill left unfinished.
func (b *blobs) removeOthers() {
	for _, path := range pathsIn(b.dir, "blobs-*") {
		if path != b.path() {
			_ = os.Remove(path) // the next tidying tries again
		}
	}
}

// pathsIn is filepath.Glob for a folder whose own name is no pattern.
func pathsIn(dir, pattern string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a missing folder holds nothing
	for _, entry := range entries {
		if matches, _ := filepath.Match(pattern, entry.Name()); matches {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
