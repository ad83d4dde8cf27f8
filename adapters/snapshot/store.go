package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"icode/domain/rollback"
	"icode/ports"
)

const (
	// trailName holds a file history on its first line, and a later footprint on each of the others.
	historyName = "trail.jsonl"
	contentsDir = "contents"
	// asideDir holds a folder for each of the last asidesKept rollbacks.
	asideDir    = "replaced"
	asidesKept  = 10
	privateDir  = 0o700
	privateFile = 0o600
)

// store implements ports.SnapshotStore. It lies in the session's folder and holds all that
// a rollback needs, so that a session can be copied or moved by itself.
type store struct{ dir string }

func (s store) Load() (history ports.FileHistory, found bool, err error) {
	text, err := os.ReadFile(filepath.Join(s.dir, historyName))
	if errors.Is(err, fs.ErrNotExist) {
		return history, false, nil
	} else if err != nil {
		return history, false, s.explain(err)
	}
	head, rest, _ := bytes.Cut(text, []byte("\n"))
	if err := json.Unmarshal(head, &history); err != nil {
		return ports.FileHistory{}, false, ports.Errorf(
			ports.CodeStorage,
			"%s is damaged (%v). Delete it to go on without the snapshots so far.",
			filepath.Join(s.dir, historyName),
			err,
		)
	}
	last := ports.Footprint{Turn: history.Floor + 1}
	for line := range bytes.Lines(rest) {
		var footprint ports.Footprint
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if json.Unmarshal(line, &footprint) != nil {
			footprint = ports.Footprint{Turn: last.Turn + 1, Gap: "The record of some changes is damaged."}
		}
		history.Footprints, last = append(history.Footprints, footprint), footprint
	}
	return recoding(unescape).history(history), true, nil
}

func (s store) Save(history ports.FileHistory) error {
	text, err := json.Marshal(recoding(escape).history(history))
	if err == nil {
		err = replace(filepath.Join(s.dir, historyName), text)
	}
	if err != nil {
		return s.explain(err)
	}
	needed := rollback.Digests(history)
	for _, entry := range s.contents() {
		if !needed[entry.Name()] {
			_ = os.Remove(s.path(entry.Name())) // the next save tries again
		}
	}
	return nil
}

// Append starts a line rather than ending one, so that a write cut short spoils no later one.
func (s store) Append(footprint ports.Footprint) error {
	text, err := json.Marshal(recoding(escape).footprint(footprint))
	if err != nil {
		return s.explain(err)
	}
	file, err := os.OpenFile(filepath.Join(s.dir, historyName), os.O_WRONLY|os.O_APPEND, privateFile)
	if err != nil {
		return s.explain(err)
	}
	_, err = file.Write(append([]byte("\n"), text...))
	return s.explain(errors.Join(err, file.Close()))
}

// dropTorn removes a last footprint that a kill has cut short. If that fails, it counts as damage.
func (s store) dropTorn() {
	path := filepath.Join(s.dir, historyName)
	text, _ := os.ReadFile(path)
	if start := bytes.LastIndexByte(text, '\n'); start >= 0 && !json.Valid(text[start:]) {
		_ = os.Truncate(path, int64(start))
	}
}

func (s store) Content(digest string) ([]byte, error) {
	content, err := os.ReadFile(s.path(digest))
	if err == nil && rollback.Digest(content) != digest {
		err = errors.New("the copy of a file is damaged")
	}
	if err != nil {
		return nil, s.explain(err)
	}
	return content, nil
}

// Keep also mends a copy that is damaged.
func (s store) Keep(content []byte) (string, error) {
	digest := rollback.Digest(content)
	if known, err := os.ReadFile(s.path(digest)); err == nil && bytes.Equal(known, content) {
		return digest, nil
	}
	return digest, s.explain(create(s.path(digest), content))
}

func (s store) SetAside(digests map[string]string) (string, error) {
	top := filepath.Join(s.dir, asideDir)
	earlier, _ := os.ReadDir(top) // there may be none yet
	dir := filepath.Join(top, time.Now().UTC().Format("20060102-150405.000000"))
	for name, digest := range digests {
		content, err := s.Content(digest)
		if !filepath.IsLocal(name) {
			name = filepath.Join("(outside)", strings.TrimPrefix(name, filepath.VolumeName(name)))
		}
		if err == nil {
			err = s.explain(create(filepath.Join(dir, name), content))
		}
		if err != nil {
			return "", errors.Join(err, os.RemoveAll(dir))
		}
	}
	for _, old := range earlier[:max(0, len(earlier)-asidesKept+1)] {
		_ = os.RemoveAll(filepath.Join(top, old.Name())) // the next rollback tries again
	}
	return dir, nil
}

// put reports how many bytes it added. A copy that was cut short shows by its size.
func (s store) put(digest string, content []byte) (int64, error) {
	if known := stampOf(s.path(digest)); known.exists && known.size == int64(len(content)) {
		return 0, nil
	}
	return int64(len(content)), create(s.path(digest), content)
}

func (s store) exists() bool { return stampOf(filepath.Join(s.dir, historyName)).exists }

func (s store) path(digest string) string {
	return filepath.Join(s.dir, contentsDir, filepath.Base(digest))
}

func (s store) contents() []fs.DirEntry {
	entries, _ := os.ReadDir(filepath.Join(s.dir, contentsDir)) // there may be none yet
	return entries
}

func (s store) size() (total int64) {
	for _, entry := range s.contents() {
		total += stampOf(s.path(entry.Name())).size
	}
	return total
}

func (s store) explain(err error) error { return explain(s.dir, err) }

func explain(dir string, err error) error {
	if err == nil {
		return nil
	}
	return ports.Errorf(ports.CodeStorage,
		"The snapshots in %s cannot be used: %w. Check that the disk has room and can be written to.", dir, err)
}

// replace writes a private file whole or not at all. The session's claim keeps other writers away.
func replace(path string, content []byte) error {
	if err := create(path+".new", content); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func create(path string, content []byte) error {
	err := os.WriteFile(path, content, privateFile)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), privateDir); err == nil {
			err = os.WriteFile(path, content, privateFile)
		}
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}
