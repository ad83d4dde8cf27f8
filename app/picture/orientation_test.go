package picture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"testing"

	"icode/app/picture"
)

// photo is black but for its top left quarter.
func photo(t *testing.T, width, height int, orientation byte) []byte {
	m := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(m, image.Rect(0, 0, width/2, height/2), image.White, image.Point{}, draw.Src)
	var out bytes.Buffer
	if err := asJPEG(&out, m); err != nil {
		t.Fatal(err)
	}
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
	return slices.Concat(out.Bytes()[:2], exif, []byte{orientation}, make([]byte, 6), out.Bytes()[2:])
}

func TestPhotosArriveUpright(t *testing.T) {
	for orientation, want := range map[byte]struct {
		quarter  image.Point
		sideways bool
	}{
		1: {}, 2: {quarter: image.Pt(1, 0)}, 3: {quarter: image.Pt(1, 1)}, 4: {quarter: image.Pt(0, 1)},
		5: {sideways: true}, 6: {image.Pt(1, 0), true}, 7: {image.Pt(1, 1), true}, 8: {image.Pt(0, 1), true},
		9: {},
	} {
		for _, width := range []int{64, 2400} {
			got, err := picture.Prepare(photo(t, width, 32, orientation))
			if err != nil {
				t.Fatal(err)
			}
			m, _, err := image.Decode(bytes.NewReader(got.Data))
			if err != nil {
				t.Fatal(err)
			}
			size := m.Bounds().Size()
			light, _, _, _ := m.At(size.X*(1+2*want.quarter.X)/4, size.Y*(1+2*want.quarter.Y)/4).RGBA()
			if light < 0xC000 || size.Y > size.X != want.sideways {
				t.Errorf("orientation %d, %d wide: got %v with lightness %#x", orientation, width, size, light)
			}
		}
	}
}

func TestAPNGIsTurnedByALittleEndianTag(t *testing.T) {
	const header = 33
	chunk := []byte("eXIfII*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x08\x00\x00\x00")
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))
	file := noise(t, png.Encode, 9, 5)
	got, err := picture.Prepare(slices.Concat(file[:header], []byte{0, 0, 0, byte(len(chunk) - 8)}, chunk, file[header:]))
	if size, _, _ := image.DecodeConfig(bytes.NewReader(got.Data)); err != nil || size.Width != 5 || size.Height != 9 {
		t.Errorf("got %dx%d, %v", size.Width, size.Height, err)
	}
}
