package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	"icode/adapters/osfs"
	"icode/app/workspace"
)

func TestACheckoutsFoldersShareAWorkspaceUntilTheLastRelease(t *testing.T) {
	checkout := t.TempDir()
	for _, folder := range []string{".git", "pkg"} {
		if err := os.Mkdir(filepath.Join(checkout, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	registry := &workspace.Registry{Deps: workspace.Deps{Files: osfs.Files{}}}

	top, below := registry.Open(checkout), registry.Open(filepath.Join(checkout, "pkg"))
	if top != below || top == registry.Open(t.TempDir()) {
		t.Fatal("a workspace is not one checkout")
	}
	top.Release()
	if registry.Open(checkout) != below {
		t.Fatal("it closed while it was held")
	}
	below.Release()
	below.Release()
	if registry.Open(checkout) == below {
		t.Error("it outlived its last holder")
	}
}
