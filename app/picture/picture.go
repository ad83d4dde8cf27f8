// Package picture turns an image file into an image that every provider accepts.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // a format to decode
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // a format to decode

	"icode/ports"
)

// MaxFileBytes is the size of the largest file that Prepare takes.
const MaxFileBytes = 32 << 20

const (
	maxPixels = 50_000_000
	maxSide   = 2000
	maxBytes  = 3_750_000 // 5 MB in base64
)

// Is reports whether a file's first bytes are those of an image that Prepare knows.
func Is(head []byte) bool {
	_, _, err := image.DecodeConfig(bytes.NewReader(head))
	return !errors.Is(err, image.ErrFormat)
}

// Read is Prepare for an open file. It stops reading one that is too large.
func Read(file io.Reader) (ports.Image, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return ports.Image{}, err
	}
	return Prepare(data)
}

// Prepare checks a PNG, JPEG, WebP or GIF file, turns it upright, and shrinks it if it is too
// large to send. A GIF becomes a PNG of its first frame, since some providers take no GIFs.
func Prepare(data []byte) (ports.Image, error) {
	if len(data) > MaxFileBytes {
		return ports.Image{}, fmt.Errorf("the image is over %d MiB; scale it down first", MaxFileBytes>>20)
	}
	data = withoutDamagedExtras(data)
	header, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return ports.Image{}, errors.New("the content is not a PNG, JPEG, WebP or GIF image")
	case err != nil:
		return ports.Image{}, damaged(format, err)
	case int64(header.Width)*int64(header.Height) > maxPixels:
		return ports.Image{}, fmt.Errorf("the image is %dx%d, over %d megapixels; scale it down first", header.Width, header.Height, maxPixels/1_000_000)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return ports.Image{}, damaged(format, err)
	}
	if picture.Bounds().Empty() {
		return ports.Image{}, errors.New("the image has no pixels")
	}
	accepted := format == "png" || format == "jpeg" || format == "webp"
	turn := orientationOf(data, format) // providers do not all honour it
	if accepted && turn == upright && len(data) <= maxBytes && max(header.Width, header.Height) <= maxSide {
		return ports.Image{MediaType: "image/" + format, Data: data}, nil
	}
	return encode(turn.apply(shrink(picture)), format == "jpeg")
}

func damaged(format string, err error) error {
	return fmt.Errorf("the %s image is damaged or of a variant that cannot be read: %w", format, err)
}

// shrink fits a picture into maxSide. It at most halves at a time, which lets
// the cheap scaler see every pixel, so that thin lines survive.
func shrink(picture image.Image) image.Image {
	for {
		bounds := picture.Bounds()
		side := max(bounds.Dx(), bounds.Dy())
		if side <= maxSide {
			return picture
		}
		next := int64(max((side+1)/2, maxSide))
		scaled := func(n int) int { return max(int(int64(n)*next/int64(side)), 1) }
		smaller := image.NewRGBA(image.Rect(0, 0, scaled(bounds.Dx()), scaled(bounds.Dy())))
		draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), picture, bounds, draw.Src, nil)
		picture = smaller
	}
}

// encode prefers PNG, which keeps text sharp, except for photos and what is too large as one.
func encode(picture image.Image, photo bool) (ports.Image, error) {
	var out bytes.Buffer
	if !photo {
		if err := png.Encode(&out, picture); err != nil || out.Len() <= maxBytes {
			return ports.Image{MediaType: "image/png", Data: out.Bytes()}, err
		}
	}
	opaque := image.NewRGBA(picture.Bounds())
	draw.Draw(opaque, opaque.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Bounds(), picture, picture.Bounds().Min, draw.Over)
	for quality := 85; ; quality /= 2 {
		out.Reset()
		if err := jpeg.Encode(&out, opaque, &jpeg.Options{Quality: quality}); err != nil || out.Len() <= maxBytes {
			return ports.Image{MediaType: "image/jpeg", Data: out.Bytes()}, err
		}
	}
}
