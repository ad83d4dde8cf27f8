// Command catalog writes the built-in list of models from the model data in an
// npm archive of pi (@earendil-works/pi-ai). `just catalog` runs it.
package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: catalog ARCHIVE.tgz OUTPUT.tsv")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintf(os.Stderr, "%s was not written: %v\n", os.Args[2], err)
		os.Exit(1)
	}
}

func run(archive, output string) error {
	files, err := readJSONFiles(archive)
	if err != nil {
		return fmt.Errorf("reading %s: %w", archive, err)
	}
	table, err := render(files)
	if err != nil {
		return err
	}
	return os.WriteFile(output, table, 0o644)
}

func readJSONFiles(archive string) (map[string][]byte, error) {
	file, err := os.Open(archive)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	files, entries := map[string][]byte{}, tar.NewReader(unzipped)
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err == nil && path.Ext(entry.Name) == ".json" {
			files[entry.Name], err = io.ReadAll(entries)
		}
		if err != nil {
			return nil, err
		}
	}
}
