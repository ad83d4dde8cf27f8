package mcp

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// roots is the workspace's folders, as a server is told of them.
type roots struct {
	client *sdk.Client // nil if the server is not told

	mu      sync.Mutex
	folders []string
}

func (r *roots) set(folders []string) {
	r.mu.Lock()
	same := slices.Equal(r.folders, folders)
	r.folders = folders
	r.mu.Unlock()
	if !same && r.client != nil {
		r.client.AddRoots(r.list()...) // which announces the change
	}
}

func (r *roots) list() []*sdk.Root {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := []*sdk.Root{}
	for _, folder := range r.folders {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
		all = append(all, &sdk.Root{URI: address.String(), Name: filepath.Base(folder)})
	}
	return all
}

// answer replaces the SDK's list, which is sorted, since servers take the first root for the project.
func (r *roots) answer(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method == "roots/list" && r.client != nil {
			return &sdk.ListRootsResult{Roots: r.list()}, nil
		}
		return next(ctx, method, request)
	}
}
