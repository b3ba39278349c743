package kit

import (
	"bytes"
	"image"
	"image/png"
)

// PNG is a small image.
func PNG() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8))) // a buffer takes any write
	return file.Bytes()
}
