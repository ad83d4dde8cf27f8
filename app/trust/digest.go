package trust

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"path/filepath"
	"strings"

	"icode/app/userfile"
	"icode/ports"
)

// The limits of one digest. The first also ends a cycle of links.
const (
	maxDigestEntries = 1000
	maxDigestBytes   = 64 << 20
)

// digest identifies the names and contents of a file or a folder, through links.
func digest(files ports.Files, path string) (string, error) {
	d := digester{files: files, root: path, sum: sha256.New()}
	if err := d.add("."); err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", d.sum.Sum(nil)), nil
}

type digester struct {
	files   ports.Files
	root    string
	sum     hash.Hash
	entries int
	bytes   int64
}

func (d *digester) add(name string) error {
	path := filepath.Join(d.root, name)
	d.entries++
	if d.entries > maxDigestEntries {
		return ports.Node{File: d.root}.Errorf("holds more than %d files; move the rest elsewhere", maxDigestEntries)
	}
	info, err := d.files.Stat(path)
	if err != nil {
		return userfile.ReadError(path, err)
	}
	if !info.IsDir() {
		return d.addFile(name, path)
	}
	entries, err := d.files.ReadDir(path)
	if err != nil {
		return userfile.ReadError(path, err)
	}
	for _, entry := range entries {
		// Running a hook leaves these behind, and must not end the trust in it.
		if entry.Name() == "__pycache__" || strings.HasSuffix(entry.Name(), ".log") {
			continue
		}
		if err := d.add(filepath.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (d *digester) addFile(name, path string) error {
	file, err := d.files.Open(context.Background(), path)
	if err != nil {
		return userfile.ReadError(path, err)
	}
	defer file.Close()
	content := sha256.New()
	size, err := io.Copy(content, io.LimitReader(file, maxDigestBytes-d.bytes+1))
	if err != nil {
		return userfile.ReadError(path, err)
	}
	d.bytes += size
	if d.bytes > maxDigestBytes {
		return ports.Node{File: d.root}.Errorf("is larger than %d MiB; move large files elsewhere", maxDigestBytes>>20)
	}
	fmt.Fprintf(d.sum, "%q %x\n", filepath.ToSlash(name), content.Sum(nil))
	return nil
}
