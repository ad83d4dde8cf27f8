package edit

import "testing"

func TestAChangeMayNotMixEncodings(t *testing.T) {
	const gbk = "# \xbc\xc6\xcb\xe3\xd7\xdc\xba\xcd\n"
	for _, c := range []struct {
		name, before, after string
		refused             bool
	}{
		{"Chinese into GBK", gbk, gbk + "初始值", true},
		{"an accent into Latin-1", "caf\xe9", "caf\xe9 thé", true},
		{"ASCII into GBK", gbk, gbk + "x = 1", false},
		{"a line of GBK repeated", gbk, gbk + gbk, false},
		{"the last other byte replaced", "caf\xe9", "café", false},
		{"UTF-8 with a stray byte", "计算总和的值\xff", "计算总和的值\xff初", false},
		{"UTF-8", "a", "é", false},
	} {
		if err := CheckEncoding(c.before, c.after); (err != nil) != c.refused {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
