package snapshot

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
)

// A journal file starts with a header, and goes on with records: the length and the checksum
// of the rest, a kind, and a body. Each record replaces earlier ones about the same thing, and
// any start of the file is a sound index, so a kill in the middle of a write does no harm.
const (
	journalName  = "index"
	journalMagic = "icode index 1\n"
	headerSize   = len(journalMagic) + 16
	frameSize    = 8
	entrySize    = 5*8 + 4 + len(blobID{}) + 2
	maxRecord    = 1 << 28
	writeBuffer  = 64 << 10
)

// The kinds of records.
const (
	entryRecord byte = iota + 1 // an entry, and its path from the root
	pinRecord                   // an entry, and its whole path
	unpinRecord                 // a path
	claimRecord                 // a claim, in JSON
)

// header says which edition of the journal this is, and which file holds its blobs.
type header struct{ edition, blobs uint64 }

// journal is open only while the tree is locked, as Windows cannot replace a file that is open.
type journal struct {
	path    string
	header  header
	size    int64 // how much of the file is in the index
	records int
	file    *os.File
	out     []byte
	err     error // of the first write that failed
}

// open reports whether the file is another than was read so far. It starts one that is missing or foreign.
func (j *journal) open() (replaced bool, err error) {
	if j.file, err = os.OpenFile(j.path, os.O_RDWR|os.O_CREATE, privateFile); err != nil {
		return false, err
	}
	var text [headerSize]byte
	n, _ := j.file.ReadAt(text[:], 0) // a short one is told by n
	numbers, ours := bytes.CutPrefix(text[:], []byte(journalMagic))
	if n < headerSize || !ours {
		j.start(rand.Uint64())
		return true, errors.Join(j.file.Truncate(0), j.flush())
	}
	found := header{binary.LittleEndian.Uint64(numbers), binary.LittleEndian.Uint64(numbers[8:])}
	if found == j.header {
		return false, nil
	}
	j.header, j.size, j.records = found, int64(headerSize), 0
	return true, nil
}

func (j *journal) start(blobs uint64) {
	j.header, j.size, j.records = header{rand.Uint64(), blobs}, 0, 0
	j.out = binary.LittleEndian.AppendUint64(append(j.out[:0], journalMagic...), j.header.edition)
	j.out = binary.LittleEndian.AppendUint64(j.out, blobs)
}

// catchUp reads the records that others have added, and cuts off one that was left unfinished.
func (j *journal) catchUp(apply func(kind byte, body []byte)) error {
	end, err := j.file.Seek(0, io.SeekEnd)
	if err != nil || end == j.size {
		return err
	}
	news := max(end-j.size, 0)
	in := bufio.NewReaderSize(io.NewSectionReader(j.file, j.size, news), int(min(news, writeBuffer)))
	frame, record := make([]byte, frameSize), []byte(nil)
	for {
		_, err := io.ReadFull(in, frame)
		length := int(binary.LittleEndian.Uint32(frame))
		if err != nil || length == 0 || length > maxRecord {
			break
		}
		record = append(record[:0], make([]byte, length)...)
		_, err = io.ReadFull(in, record)
		if err != nil || crc32.ChecksumIEEE(record) != binary.LittleEndian.Uint32(frame[4:]) {
			break
		}
		apply(record[0], record[1:])
		j.size, j.records = j.size+int64(frameSize+length), j.records+1
	}
	if j.size == end {
		return nil
	}
	return j.file.Truncate(j.size)
}

// add writes a record with an entry, if there is one, and a text.
func (j *journal) add(kind byte, e *entry, text string) {
	start := len(j.out)
	j.out = append(append(j.out, make([]byte, frameSize)...), kind)
	if e != nil {
		j.out = e.encode(j.out)
	}
	j.out = append(j.out, text...)
	record := j.out[start+frameSize:]
	binary.LittleEndian.PutUint32(j.out[start:], uint32(len(record)))
	binary.LittleEndian.PutUint32(j.out[start+4:], crc32.ChecksumIEEE(record))
	if j.records++; len(j.out) > writeBuffer {
		_ = j.flush() // close reports it
	}
}

func (j *journal) addClaim(c claim) {
	text, _ := json.Marshal(recoding(escape).claim(c)) // it holds only texts and numbers
	j.add(claimRecord, nil, string(text))
}

func (j *journal) flush() error {
	if len(j.out) > 0 && j.err == nil {
		_, j.err = j.file.WriteAt(j.out, j.size)
		j.size += int64(len(j.out))
	}
	j.out = j.out[:0]
	return j.err
}

func (j *journal) close() error {
	if j.file == nil {
		return nil
	}
	err := errors.Join(j.flush(), j.file.Close())
	j.file, j.err = nil, nil
	return err
}

// rewrite replaces the file, at once, with one that holds only what is in force.
func (j *journal) rewrite(x index, blobs uint64) (err error) {
	j.out = j.out[:0]
	_ = j.close() // nothing in it is needed
	if j.file, err = os.OpenFile(j.path+".new", os.O_RDWR|os.O_CREATE|os.O_TRUNC, privateFile); err != nil {
		return err
	}
	j.start(blobs)
	j.add(entryRecord, &x.root.entry, "")
	x.root.visitBelow(x.root.name, func(dir string, n *node) {
		rest, _ := x.relative(join(dir, n.name))
		j.add(entryRecord, &n.entry, rest)
	})
	for path, n := range x.pins {
		j.add(pinRecord, &n.entry, path)
	}
	for _, c := range x.claims {
		j.addClaim(c)
	}
	if err := j.close(); err != nil {
		return err
	}
	if err := os.Rename(j.path+".new", j.path); err != nil {
		return err
	}
	_, err = j.open()
	return err
}

func (e *entry) flags() [6]*bool {
	return [...]*bool{&e.stamp.exists, &e.stamp.hidden, &e.stamp.linked, &e.fresh, &e.skipped, &e.unlisted}
}

func (e *entry) encode(out []byte) []byte {
	for _, number := range [...]int64{e.stamp.size, e.stamp.modified, e.stamp.changed, int64(e.stamp.inode), e.offset} {
		out = binary.LittleEndian.AppendUint64(out, uint64(number))
	}
	var bits byte
	for i, flag := range e.flags() {
		if *flag {
			bits |= 1 << i
		}
	}
	out = binary.LittleEndian.AppendUint32(out, uint32(e.stamp.mode))
	return append(append(out, e.id[:]...), byte(e.held), bits)
}

func decodeEntry(body []byte) (e entry, path string) {
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(body[8*i:])) }
	e.stamp = stamp{size: number(0), modified: number(1), changed: number(2), inode: uint64(number(3))}
	e.offset, e.stamp.mode = number(4), fs.FileMode(binary.LittleEndian.Uint32(body[40:]))
	e.id, e.held = blobID(body[44:]), holding(body[entrySize-2])
	for i, flag := range e.flags() {
		*flag = body[entrySize-1]&(1<<i) != 0
	}
	return e, string(body[entrySize:])
}
