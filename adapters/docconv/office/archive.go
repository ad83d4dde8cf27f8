// Package office converts DOCX, PPTX and XLSX files, which are ZIP archives of XML parts.
package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
)

// Archive is an open Office file. Like a bufio.Scanner it keeps its first error,
// and a part that cannot be read looks empty.
type Archive struct {
	files map[string]*zip.File // by lower-case name
	size  uint64
	err   error
}

// Open reads an archive's list of parts.
func Open(data []byte) (*Archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	a := &Archive{files: map[string]*zip.File{}}
	for _, file := range reader.File {
		a.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
		a.size += min(file.UncompressedSize64, 1<<40)
	}
	return a, nil
}

// Size is how large the parts are unpacked. Reading one beyond its stated size fails.
func (a *Archive) Size() uint64 { return a.size }

// Has reports whether a part is there.
func (a *Archive) Has(name string) bool { return a.files[strings.ToLower(name)] != nil }

// Main is the name of the part that holds the document, such as "word/document.xml".
func (a *Archive) Main() string { return part{archive: a, links: a.links("")}.ofKind("officeDocument") }

// Root is the name of the main part's outermost element, such as "workbook", which tells the format.
func (a *Archive) Root() (string, error) {
	data, err := a.read(a.Main())
	for decoder := decoderOf(data); err == nil; {
		var token xml.Token
		token, err = decoder.Token()
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local, nil
		}
	}
	return "", fmt.Errorf("%s: %w", a.Main(), err)
}

func (a *Archive) read(name string) ([]byte, error) {
	file := a.files[strings.ToLower(name)]
	if file == nil {
		return nil, fmt.Errorf("its part %s is missing", name)
	}
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

func (a *Archive) tree(name string) *node { return a.stream(name, "", nil) }

// stream is tree for a large part: elements with a name are visited and not kept.
func (a *Archive) stream(name, element string, visit func(*node)) *node {
	data, err := a.read(name)
	if err != nil {
		a.err = cmp.Or(a.err, err)
		return nil
	}
	root, err := parse(data, element, visit)
	if err != nil {
		a.err = cmp.Or(a.err, fmt.Errorf("%s: %w", name, err))
	}
	return root
}

// part is an XML part with its links to other parts and to the web.
type part struct {
	archive *Archive
	root    *node
	links   []link
}

type link struct{ id, kind, target string }

// part opens a part; with no name it is empty.
func (a *Archive) part(name string) part {
	if name == "" {
		return part{archive: a}
	}
	return part{archive: a, root: a.tree(name), links: a.links(name)}
}

func (a *Archive) links(name string) []link {
	dir, base := path.Split(name)
	name = dir + "_rels/" + base + ".rels"
	if !a.Has(name) {
		return nil
	}
	var links []link
	for _, entry := range a.tree(name).all("Relationship") {
		target := entry.attr("Target")
		if entry.attr("TargetMode") != "External" {
			if plain, err := url.PathUnescape(target); err == nil {
				target = plain
			}
			if !path.IsAbs(target) {
				target = path.Join("/", dir, target)
			}
			target = target[1:]
		}
		links = append(links, link{id: entry.attr("Id"), kind: path.Base(entry.attr("Type")), target: target})
	}
	return links
}

func (p part) target(id string) string {
	for _, link := range p.links {
		if link.id == id {
			return link.target
		}
	}
	return ""
}

func (p part) ofKind(kind string) string {
	for _, link := range p.links {
		if link.kind == kind && p.archive.Has(link.target) {
			return link.target
		}
	}
	return ""
}

// related opens the first part of a kind that this one links to, if there is one.
func (p part) related(kind string) part { return p.archive.part(p.ofKind(kind)) }
