//go:build !darwin

package osfs

// asStored has nothing to do: on Windows, following links gives the stored names already.
func asStored(path string) string { return path }
