package snapshot

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"
)

const (
	// A pack's index of version 2 starts with packMagic and 256 running counts. Its ids follow, in order.
	packMagic = "\xfftOc\x00\x00\x00\x02"
	packIDsAt = int64(len(packMagic)) + 256*4
	// An index of up to smallPackIndex is searched in memory.
	smallPackIndex = 8 << 20
	gitPatience    = 5 * time.Minute
)

// packs spares a large tree the copy of what git has. It is a bare repository of our own with
// hard links to the project's packs, so it outlasts their removal and has none of the project's
// settings. A file is borrowed only if its bytes hash to an object in it, which rules out
// filters, converted line ends and stale stamps without knowing of any.
type packs struct {
	dir  string
	root string // of the tree
	// The process that hands out objects runs from the first that is needed until close.
	stop    func()
	asks    io.Writer
	answers *bufio.Reader
}

func packFolder(gitDir string) string { return filepath.Join(gitDir, "objects", "pack") }

// link does nothing without a repository, or across file systems.
func (p *packs) link() {
	_, common := gitFolders(p.root)
	if common == "" {
		return
	}
	indexes, own := pathsIn(packFolder(common), "*.idx"), packFolder(p.dir)
	if len(indexes) == 0 || p.create() != nil {
		return
	}
	for _, index := range indexes {
		pack := strings.TrimSuffix(index, ".idx") + ".pack"
		if err := os.Link(pack, filepath.Join(own, filepath.Base(pack))); err == nil || errors.Is(err, os.ErrExist) {
			_ = os.Link(index, filepath.Join(own, filepath.Base(index))) // without it the pack is not used
		}
	}
}

func (p *packs) create() error {
	return errors.Join(
		os.MkdirAll(packFolder(p.dir), privateDir), os.MkdirAll(filepath.Join(p.dir, "refs"), privateDir),
		os.WriteFile(filepath.Join(p.dir, "HEAD"), []byte("ref: refs/heads/none\n"), privateFile),
	)
}

// stale reports whether a pack is kept on the disk only by our link.
func (p *packs) stale() bool {
	_, common := gitFolders(p.root)
	return slices.ContainsFunc(pathsIn(packFolder(p.dir), "*.pack"), func(path string) bool {
		return common == "" || !stampOf(filepath.Join(packFolder(common), filepath.Base(path))).exists
	})
}

// catalogue tells which objects some packs hold. It is safe for concurrent use.
type catalogue []packIndex

type packIndex struct {
	io.ReaderAt
	counts [257]int // of the ids whose first byte is less
}

// catalogue is empty without git, which alone can read the packs.
func (p *packs) catalogue() (c catalogue) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil
	}
	p.link()
	for _, path := range pathsIn(packFolder(p.dir), "*.idx") {
		var index packIndex
		if stampOf(path).size <= smallPackIndex {
			text, _ := os.ReadFile(path) // an empty one has no magic
			index.ReaderAt = bytes.NewReader(text)
		} else if file, err := os.Open(path); err == nil {
			index.ReaderAt = file
		} else {
			continue
		}
		head := make([]byte, packIDsAt)
		if _, err := index.ReadAt(head, 0); err == nil && bytes.HasPrefix(head, []byte(packMagic)) {
			for i := range 256 {
				index.counts[i+1] = int(binary.BigEndian.Uint32(head[len(packMagic)+4*i:]))
			}
		}
		c = append(c, index)
	}
	slices.SortFunc(c, func(a, b packIndex) int { return b.counts[256] - a.counts[256] })
	return c
}

func (c catalogue) has(id blobID) bool {
	other := make([]byte, len(id))
	for i := range c {
		first, end := c[i].counts[id[0]], c[i].counts[int(id[0])+1]
		_, found := sort.Find(end-first, func(at int) int {
			if _, err := c[i].ReadAt(other, packIDsAt+int64(first+at)*int64(len(id))); err != nil {
				return -1
			}
			return bytes.Compare(id[:], other)
		})
		if found {
			return true
		}
	}
	return false
}

func (c catalogue) close() {
	for i := range c {
		if file, ok := c[i].ReaderAt.(*os.File); ok {
			_ = file.Close()
		}
	}
}

// get is nil unless git gives exactly the content that an entry had.
func (p *packs) get(e entry) []byte {
	if p.stop == nil && !p.start() {
		return nil
	}
	_, _ = fmt.Fprintf(p.asks, "%x\n", e.id) // if this fails, so does the read
	head, _ := p.answers.ReadString('\n')
	if head != fmt.Sprintf("%x blob %d\n", e.id, e.stamp.size) {
		p.close()
		return nil
	}
	content := make([]byte, e.stamp.size+1)
	if _, err := io.ReadFull(p.answers, content); err != nil || identify(content[:e.stamp.size]) != e.id {
		return nil
	}
	return content[:e.stamp.size]
}

func (p *packs) start() bool {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	cmd := git(ctx, p.dir, "--git-dir", p.dir, "cat-file", "--batch")
	cmd.Env = append(cmd.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null")
	asks, errIn := cmd.StdinPipe()
	answers, errOut := cmd.StdoutPipe()
	if errIn != nil || errOut != nil || cmd.Start() != nil {
		cancel()
		return false
	}
	p.asks, p.answers = asks, bufio.NewReader(answers)
	p.stop = func() {
		cancel()
		_ = cmd.Wait() // it was just killed
	}
	return true
}

func (p *packs) close() {
	if p.stop != nil {
		p.stop()
		p.stop = nil
	}
}
