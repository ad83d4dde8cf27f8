package sheet

import (
	"math"
	"testing"
)

func FuzzAFormatShowsEveryValueInBoundedText(f *testing.F) {
	for _, code := range []string{`#,##0.00_);[Red](0)`, `[>=1e3]0.0,"K";General`, "##0.0E+0", "# ??/??", "?/16", "[h]:mm:ss.00", "mmm d, yy h AM/PM"} {
		f.Add(code, 1234.5678)
		f.Add(code, -math.MaxFloat64)
		f.Add(code, math.SmallestNonzeroFloat64)
	}
	formats := NewFormats()
	f.Fuzz(func(t *testing.T, code string, value float64) {
		clear(formats.parsed)
		if text := formats.ByCode(value, code); len(text) > 500+30*len(code) {
			t.Errorf("%g as %q takes %d bytes", value, code, len(text))
		}
	})
}

func TestCellNames(t *testing.T) {
	for name, want := range map[string]string{"A1": "A1", "$z$9": "Z9", "AA10:AB12": "AA10", "XFD1048576": "XFD1048576"} {
		if cell, err := ParseCell(name); err != nil || cell.String() != want {
			t.Errorf("%s: got %v, %v", name, cell, err)
		}
	}
	for _, name := range []string{"", "A", "7", "A0", "A-1", "XFE1", "A1048577", "AAAAAAAAAAAAAAAAAAAA1"} {
		if cell, err := ParseCell(name); err == nil {
			t.Errorf("%q was read as %v", name, cell)
		}
	}
}
