package picture

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// orientation is how a camera says that its pixels are turned or mirrored: EXIF's 1 to 8.
type orientation uint16

const upright orientation = 1

const exifPrefix = "Exif\x00\x00"

// orientationOf reads the one tag itself, since EXIF libraries build their tables of tags at every start.
func orientationOf(data []byte, format string) orientation {
	const entrySize, tag = 12, 0x0112
	tiff := bytes.TrimPrefix(exifOf(data, format), []byte(exifPrefix))
	if len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := skip(tiff, order.Uint32(tiff[4:]))
	for i, entry := 0, skip(directory, 2); len(entry) >= entrySize && i < int(order.Uint16(directory)); i++ {
		if value := order.Uint16(entry[8:]); order.Uint16(entry) == tag && value >= 1 && value <= 8 {
			return orientation(value)
		}
		entry = entry[entrySize:]
	}
	return upright
}

// exifOf returns a file from its EXIF block on, or nothing.
func exifOf(data []byte, format string) []byte {
	switch format {
	case "jpeg":
		const app1, scan = 0xE1, 0xDA
		for data = skip(data, 2); len(data) > 4 && data[0] == 0xFF && data[1] != scan; {
			if data[1] == app1 && bytes.HasPrefix(data[4:], []byte(exifPrefix)) {
				return data[4:]
			}
			data = skip(data[2:], uint32(binary.BigEndian.Uint16(data[2:])))
		}
	case "png":
		for data = skip(data, 8); len(data) > 12; data = skip(data[12:], binary.BigEndian.Uint32(data)) {
			if string(data[4:8]) == "eXIf" {
				return data[8:]
			}
		}
	case "webp":
		for data = skip(data, 12); len(data) > 8; data = skip(data[8:], (binary.LittleEndian.Uint32(data[4:])+1)&^1) {
			if string(data[:4]) == "EXIF" {
				return data[8:]
			}
		}
	}
	return nil
}

func skip(data []byte, n uint32) []byte { return data[min(int64(n), int64(len(data))):] }

// apply returns a picture as it is meant to be seen.
func (o orientation) apply(picture image.Image) image.Image {
	if o == upright {
		return picture
	}
	bounds := picture.Bounds()
	w, h := float64(bounds.Dx()), float64(bounds.Dy())
	moves := [...]f64.Aff3{
		2: {-1, 0, w, 0, 1, 0},  // mirror
		3: {-1, 0, w, 0, -1, h}, // half a turn
		4: {1, 0, 0, 0, -1, h},  // flip
		5: {0, 1, 0, 1, 0, 0},   // mirror on the falling diagonal
		6: {0, -1, h, 1, 0, 0},  // turn right
		7: {0, -1, h, -1, 0, w}, // mirror on the rising diagonal
		8: {0, 1, 0, -1, 0, w},  // turn left
	}
	size := bounds.Size()
	if sideways := o >= 5; sideways {
		size.X, size.Y = size.Y, size.X
	}
	turned := image.NewRGBA(image.Rectangle{Max: size})
	draw.NearestNeighbor.Transform(turned, moves[o], picture, bounds, draw.Src, nil)
	return turned
}
