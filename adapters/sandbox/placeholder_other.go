//go:build !linux

package sandbox

func holdFolder(string) (release func()) { return func() {} }
