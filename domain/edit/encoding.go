package edit

import (
	"fmt"
	"unicode/utf8"
)

// strayShare is how many UTF-8 characters for each other byte make a text UTF-8
// with a few damaged bytes. In GBK or Shift JIS some pairs pass for UTF-8 by chance.
const strayShare = 4

// CheckEncoding refuses a change that adds UTF-8 to a text in another encoding.
func CheckEncoding(before, after string) error {
	if utf8.ValidString(before) || utf8.ValidString(after) {
		return nil
	}
	had, characters, strays := map[rune]bool{}, 0, 0
	for _, r := range before {
		if r == utf8.RuneError {
			strays++
		} else if r >= utf8.RuneSelf {
			had[r] = true
			characters++
		}
	}
	if characters > strayShare*strays {
		return nil
	}
	for _, r := range after {
		if r >= utf8.RuneSelf && r != utf8.RuneError && !had[r] {
			return fmt.Errorf("is not UTF-8 (perhaps Latin-1 or GBK), so writing %q would mix two encodings, and nothing "+
				"was written. Keep the new text to ASCII, or ask the user whether to convert the file with iconv", r)
		}
	}
	return nil
}
