package osfs

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAWriteClearsAwayTheDraftThatAKillLeft(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	path, earlier := filepath.Join(dir, "a"), time.Now().Add(-time.Minute)
	killed, _ := newDraft(path, 0o644)
	killed.discard()
	if os.WriteFile(killed.name, []byte("half"), 0o600) != nil || os.Chtimes(killed.name, earlier, earlier) != nil {
		t.Fatal("cannot leave a draft")
	}

	err := Files{}.Write(t.Context(), path, []byte("whole"), 0o644)

	entries, _ := os.ReadDir(dir)
	if content, _ := os.ReadFile(path); err != nil || len(entries) != 1 || string(content) != "whole" {
		t.Errorf("got %v, %q and the files %v", err, content, entries)
	}
}
