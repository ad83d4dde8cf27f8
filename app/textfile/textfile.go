// Package textfile reads the small text files that people write for icode.
package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"icode/ports"
)

// TooLargeError reports text past its limit.
type TooLargeError struct{ Limit int }

func (e *TooLargeError) Error() string {
	if e.Limit%(1<<20) == 0 {
		return fmt.Sprintf("it is larger than the limit of %d MiB", e.Limit>>20)
	}
	return fmt.Sprintf("it is larger than the limit of %d KiB", e.Limit>>10)
}

// ErrEncoding reports prose that could only be read by guessing.
var ErrEncoding = errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark; save it as UTF-8")

// Read returns a file's text, of at most limit bytes.
func Read(ctx context.Context, files ports.Files, path string, limit int) (string, error) {
	return read(ctx, files, path, limit, Decode)
}

// ReadProse is Read with DecodeProse.
func ReadProse(ctx context.Context, files ports.Files, path string, limit int) (string, error) {
	return read(ctx, files, path, limit, DecodeProse)
}

func read(
	ctx context.Context, files ports.Files, path string, limit int, decode func(io.Reader, int) (string, error),
) (string, error) {
	file, err := files.Open(ctx, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return decode(file, limit)
}

// Text decodes what has been read whole, as Decode does. It reports false for bytes that are no text.
func Text(content []byte) (string, bool) {
	text, err := Decode(bytes.NewReader(content), 3*len(content)) // no byte grows to more than three
	garbled := !utf8.Valid(content) && strings.ContainsRune(text, utf8.RuneError)
	return text, err == nil && !garbled && !strings.ContainsRune(text, 0)
}

// Decode reads UTF-8, or what a byte order mark says, and makes line ends "\n".
func Decode(r io.Reader, limit int) (string, error) {
	return decodeAs(unicode.UTF8.NewDecoder(), r, limit)
}

// DecodeProse is Decode for text that a model is to follow. No parser would
// notice that it is garbled, so any other encoding is refused.
func DecodeProse(r io.Reader, limit int) (string, error) {
	text, err := decodeAs(transform.Nop, r, limit)
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", ErrEncoding
	}
	return text, err
}

func decodeAs(unmarked transform.Transformer, r io.Reader, limit int) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unmarked))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(text) > limit {
		return "", &TooLargeError{Limit: limit}
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}
