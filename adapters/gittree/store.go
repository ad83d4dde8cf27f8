package gittree

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/natefinch/atomic"

	"icode/domain/rollback"
	"icode/ports"
)

const recordFile = "record.json"

// store implements ports.WorktreeStore.
type store struct {
	dir        string
	repository git
}

func (s store) SaveHeader(tree ports.Worktree) error { return s.save(ports.WorktreeHeader, tree) }

func (s store) Save(record ports.WorktreeRecord) error {
	return s.save(recordFile, respelled(record, escape))
}

func (s store) save(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(s.dir, name), bytes.NewReader(content))
}

func (s store) Load() (record ports.WorktreeRecord, err error) {
	path := filepath.Join(s.dir, recordFile)
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &record)
	}
	if err != nil {
		return record, fmt.Errorf("%s cannot be read (%w), so the worktree's changes cannot be told", path, err)
	}
	return respelled(record, unescape), nil
}

func (s store) Keep(content []byte) (digest string, err error) {
	digest = rollback.Digest(content)
	if exists(s.copyOf(digest)) {
		return digest, nil
	}
	if err := os.MkdirAll(s.copyOf(""), 0o700); err != nil {
		return "", err
	}
	return digest, atomic.WriteFile(s.copyOf(digest), bytes.NewReader(content))
}

func (s store) copyOf(digest string) string { return filepath.Join(s.dir, "copies", digest) }

func (s store) Content(ctx context.Context, file ports.BaseFile) ([]byte, error) {
	content, err := os.ReadFile(s.copyOf(file.Content))
	if err != nil && file.Object != "" {
		content, err = s.repository.run(ctx, "cat-file", "blob", file.Object)
	}
	if err != nil || rollback.Digest(content) != file.Content {
		return nil, fmt.Errorf("its copy in %s is missing or damaged", s.dir)
	}
	return append([]byte{}, content...), nil // nil would mean no content
}

// escape lets a name that is not UTF-8 pass through JSON unharmed.
func escape(name string) string {
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}

func unescape(name string) string {
	if plain, err := strconv.Unquote(`"` + name + `"`); err == nil {
		return plain
	}
	return name
}

// respelled copies a record, with its names and link targets spelled anew.
func respelled(record ports.WorktreeRecord, spell func(string) string) ports.WorktreeRecord {
	base := func(file ports.BaseFile) ports.BaseFile {
		file.Content = spell(file.Content)
		return file
	}
	transfer := func(t ports.Transfer) ports.Transfer {
		writes := make([]ports.Mutation, len(t.Writes))
		for i, write := range t.Writes {
			write.Before.Content, write.After.Content = spell(write.Before.Content), spell(write.After.Content)
			write.Path = spell(write.Path)
			writes[i] = write
		}
		t.Writes, t.Bases = writes, rekeyed(t.Bases, spell, base)
		return t
	}
	next := ports.WorktreeRecord{
		Base:    rekeyed(record.Base, spell, base),
		Ignored: rekeyed(record.Ignored, spell, spell),
		Staged:  rekeyed(record.Staged, spell, spell),
	}
	for _, applied := range record.Applied {
		next.Applied = append(next.Applied, transfer(applied))
	}
	if record.Pending != nil {
		next.Pending = new(transfer(*record.Pending))
	}
	return next
}

func rekeyed[V any](old map[string]V, key func(string) string, value func(V) V) map[string]V {
	next := make(map[string]V, len(old))
	for k, v := range old {
		next[key(k)] = value(v)
	}
	return next
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
