// Package textfile reads the small text files that people write for icode.
package textfile

import (
	"bytes"
	"context"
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

// Read returns a file's text, of at most limit bytes.
func Read(ctx context.Context, files ports.Files, path string, limit int) (string, error) {
	file, err := files.Open(ctx, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Decode(file, limit)
}

// Text decodes what has been read whole, as Decode does. It reports false for bytes that are no text.
func Text(content []byte) (string, bool) {
	text, err := Decode(bytes.NewReader(content), 3*len(content)) // no byte grows to more than three
	garbled := !utf8.Valid(content) && strings.ContainsRune(text, utf8.RuneError)
	return text, err == nil && !garbled && !strings.ContainsRune(text, 0)
}

// Decode reads UTF-8, or what a byte order mark says, and makes line ends "\n".
func Decode(r io.Reader, limit int) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(text) > limit {
		return "", &TooLargeError{Limit: limit}
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}
