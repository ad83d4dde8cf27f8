package docconv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/richardlehane/mscfb"

	"icode/adapters/docconv/markup"
	"icode/adapters/docconv/office"
	"icode/adapters/docconv/pdf"
	"icode/adapters/docconv/sheet"
	"icode/ports"
)

const (
	maxUnpackedBytes = 512 << 20
	maxMarkdownBytes = 32 << 20
	supported        = "PDF, DOCX, PPTX, XLSX or XLS"
)

// refusal says why a file that may be sound is not converted. Other errors mean damage.
type refusal string

func (r refusal) Error() string { return string(r) }

const encrypted = refusal("is encrypted; ask the user for a copy without the password")

// conversion is the work on one file.
type conversion struct {
	markup.Writer
	data      []byte
	extension string
	format    string // such as "PDF", once it is known
	extent    string // such as "3 pages"
}

// convert goes by the content, whatever the extension says.
func convert(data []byte, extension string, images bool, engine func() (*pdf.Engine, error)) (ports.Document, error) {
	c := &conversion{data: data, extension: strings.ToUpper(strings.TrimPrefix(extension, "."))}
	c.WantImages = images
	if err := c.run(engine); err != nil {
		return ports.Document{}, explain(err)
	}
	if c.claimsFormat() && c.extension != c.format {
		c.Note("The file is named as %s, but its content is %s.", c.extension, c.format)
	}
	doc := c.Document(strings.TrimSuffix(c.format+", "+c.extent, ", "))
	if len(doc.Markdown) > maxMarkdownBytes {
		return ports.Document{}, fmt.Errorf("gives over %d MiB of Markdown; split it into smaller files", maxMarkdownBytes>>20)
	}
	return doc, nil
}

func explain(err error) error {
	if reason, ok := errors.AsType[refusal](err); ok {
		return reason
	}
	switch {
	case errors.Is(err, pdf.ErrEncrypted), errors.Is(err, sheet.ErrEncrypted):
		return encrypted
	case errors.Is(err, pdf.ErrNoText):
		return refusal("has no text, only scanned or drawn pages; run OCR on it, or use a model that can view images")
	case errors.Is(err, sheet.ErrTooOld):
		return refusal("is a workbook from before Excel 97; save it as XLSX")
	}
	return fmt.Errorf("is damaged or incomplete (%s); get another copy, or open it and save it again", markup.OneLine(err.Error()))
}

func (c *conversion) claimsFormat() bool {
	return strings.Contains(" PDF DOCX PPTX XLSX XLS ", " "+c.extension+" ")
}

func (c *conversion) run(engine func() (*pdf.Engine, error)) error {
	switch head := c.data[:min(len(c.data), 1024)]; {
	case len(head) == 0:
		return refusal("is empty")
	case len(c.data) > maxFileBytes:
		return refusal(fmt.Sprintf("is over %d MiB; split it into smaller files", maxFileBytes>>20))
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return c.zipped()
	case bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")):
		return c.compound()
	case bytes.HasPrefix(head, []byte("%PDF-")), c.extension == "PDF" && bytes.Contains(head, []byte("%PDF-")): // readers allow a preamble
		return c.pdf(engine)
	}
	kind, _, _ := strings.Cut(http.DetectContentType(c.data), ";")
	switch {
	case strings.HasPrefix(kind, "text/"):
		return c.foreign("text ("+kind+")", "read it with read_file")
	case strings.HasPrefix(kind, "image/"):
		return c.foreign("an image ("+kind+")", "it has no text to convert")
	}
	return c.foreign("of another format", "only "+supported+" can be converted")
}

func (c *conversion) foreign(what, advice string) error {
	if c.claimsFormat() {
		return refusal(fmt.Sprintf("is named as %s, but is %s; %s", c.extension, what, advice))
	}
	return refusal(fmt.Sprintf("is %s; %s", what, advice))
}

// counted notes the result of a converter that counts what it writes.
func (c *conversion) counted(format, unit string, write func() (int, error)) error {
	n, err := write()
	c.format, c.extent = format, ports.Counted(n, unit)
	return err
}

func (c *conversion) pdf(start func() (*pdf.Engine, error)) error {
	engine, err := start()
	if err != nil {
		return refusal(err.Error())
	}
	if engine.Uncached != nil {
		c.Note("Each PDF takes seconds longer, because the PDF engine cannot be cached: %v.", engine.Uncached)
	}
	return c.counted("PDF", "page", func() (int, error) { return engine.Convert(c.data, &c.Writer) })
}

func (c *conversion) zipped() error {
	archive, err := office.Open(c.data)
	if err != nil {
		return err
	}
	if archive.Size() > maxUnpackedBytes {
		return refusal(fmt.Sprintf("unpacks to over %d MiB; split it into smaller files", maxUnpackedBytes>>20))
	}
	switch main := strings.ToLower(archive.Main()); {
	case path.Ext(main) == ".bin":
		return c.foreign("a binary Excel workbook (XLSB)", "save it as XLSX")
	case main != "":
		return c.office(archive)
	case archive.Has("content.xml"):
		return c.foreign("an OpenDocument file", "save it as "+supported)
	case main == "" && archive.Has("[Content_Types].xml"):
		return errors.New("its main part is missing")
	}
	return c.foreign("a ZIP archive", "unpack it with the shell")
}

// office goes by what the main part holds, since it may have any name.
func (c *conversion) office(archive *office.Archive) error {
	switch root, err := archive.Root(); {
	case err != nil:
		return err
	case root == "document":
		c.format = "DOCX"
		return office.Word(archive, &c.Writer)
	case root == "presentation":
		return c.counted("PPTX", "slide", func() (int, error) { return office.Slides(archive, &c.Writer) })
	case root == "workbook":
		return c.counted("XLSX", "sheet", func() (int, error) { return office.Workbook(archive, &c.Writer) })
	}
	return c.foreign("of another format", "only "+supported+" can be converted")
}

// compound reads the container of the old Office formats, and of the new ones when encrypted.
func (c *conversion) compound() error {
	container, err := mscfb.New(bytes.NewReader(c.data))
	if err != nil {
		return err
	}
	for _, entry := range container.File {
		if len(entry.Path) > 0 { // part of an embedded object
			continue
		}
		switch strings.ToLower(entry.Name) {
		case "encryptedpackage":
			return encrypted
		case "worddocument":
			return c.foreign("an old Word document (DOC)", "save it as DOCX")
		case "powerpoint document":
			return c.foreign("an old PowerPoint file (PPT)", "save it as PPTX")
		case "book":
			err = sheet.ErrTooOld // unless a newer stream follows
		case "workbook":
			stream, err := io.ReadAll(io.LimitReader(entry, int64(len(c.data))))
			if err != nil {
				return err
			}
			return c.counted("XLS", "sheet", func() (int, error) { return sheet.XLS(stream, &c.Writer) })
		}
	}
	if err != nil {
		return err
	}
	return c.foreign("of another format", "only "+supported+" can be converted")
}
