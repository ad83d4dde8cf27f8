package snapshot

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

func TestTwoListsGiveTheirDifferencesInWhateverOrderTheyAre(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	for range 200 {
		var before, after []byte
		var want []ports.Difference
		for _, n := range random.Perm(random.IntN(12)) {
			path, was, now := filepath.Join(dir, fmt.Sprint("f ", n)), random.IntN(3), random.IntN(3) // 0 is absent
			if was > 0 {
				before = fmt.Appendf(before, "%d %s\x00", was, path)
			}
			if now > 0 {
				after = fmt.Appendf(after, "%d %s\x00", now, path)
			}
			switch {
			case was == now:
			case was == 0:
				want = append(want, ports.Difference{Path: path, Operation: ports.OpCreate})
			case now == 0:
				want = append(want, ports.Difference{Path: path, Operation: ports.OpDelete})
			default:
				want = append(want, ports.Difference{Path: path, Operation: ports.OpModify})
			}
		}
		slices.SortFunc(want, func(a, b ports.Difference) int { return strings.Compare(a.Path, b.Path) })
		harness.List(t, "differences", compare(unmatched(before, after)), want...)
	}
}
