package files

import (
	"bytes"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"icode/app/picture"
)

// sniffBytes is how much of a file decides whether it is text.
const sniffBytes = 8 << 10

const byteOrderMark = "\uFEFF"

// decoder drops a byte order mark and decodes the UTF-16 that one announces.
// All other bytes pass unchanged.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// endsLinesInCR reports a text whose only line ending is a carriage return.
func endsLinesInCR(text []byte) bool {
	return !bytes.Contains(text, []byte("\n")) && bytes.Contains(text, []byte("\r"))
}

func withLineFeeds(text []byte) string {
	if endsLinesInCR(text) {
		return strings.ReplaceAll(string(text), "\r", "\n")
	}
	return string(text)
}

// encodeLike encodes text with the byte order mark and encoding of original, and its CR endings if it has those.
func encodeLike(original []byte, text string) ([]byte, error) {
	if before, _, err := transform.Bytes(decoder(), original); err == nil && endsLinesInCR(before) {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	switch {
	case bytes.HasPrefix(original, []byte(byteOrderMark)):
		return []byte(byteOrderMark + text), nil
	case bytes.HasPrefix(original, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(original, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	}
	return []byte(text), nil
}

// decode returns the text of a file that is to be changed.
func (s *set) decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(decoder(), data)
	if err != nil {
		return "", err
	}
	if err := s.requireText(text[:min(len(text), sniffBytes)]); err != nil {
		return "", err
	}
	if again, err := encodeLike(data, string(text)); err != nil || (len(text) > 0 && !bytes.Equal(again, data)) {
		return "", errors.New("is damaged UTF-16, which cannot be changed without loss")
	}
	return withLineFeeds(text), nil
}

// requireText refuses a file, by its first bytes, that is not text.
func (s *set) requireText(head []byte) error {
	if err := s.refuseDocument(head); err != nil {
		return err
	}
	switch {
	case bytes.IndexByte(head, 0) < 0:
		return nil
	case !picture.Is(head):
		return errors.New("is a binary file, not text; use the shell")
	case s.vision:
		return errors.New("is an image, not text; look at it with view_image")
	}
	return errors.New("is an image, and this model cannot view images")
}
