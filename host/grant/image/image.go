// Package image lets a module put images in its result. That needs no grant: it can show only bytes that it has.
package image

import (
	"context"
	"net/http"
	"slices"

	"rockpool/host/grant/kind"
	"rockpool/wit"
)

// The limits for one result.
const (
	maxImages = 8
	maxBytes  = 16 << 20
)

// types are those that every model provider takes.
var types = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// Image is one image of a result.
type Image struct {
	MIMEType string
	Data     []byte
}

// Functions is what every module can ask for.
var Functions = []kind.Function{
	kind.Offer(wit.ShowImage, func(_ context.Context, call *kind.Call, image wit.Image) (wit.None, kind.Use, error) {
		return wit.None{}, kind.Use{Private: true}, Add(call, image.Data)
	}),
}

// shown is a call's images.
type shown struct {
	images []Image
	bytes  int
}

func (*shown) Close() error { return nil }

// Add adds an image to the call's result. Its type is taken from its bytes, not from the module's word.
func Add(call *kind.Call, data []byte) error {
	s, mimeType := kind.State[shown](call), http.DetectContentType(data)
	if !slices.Contains(types, mimeType) {
		return wit.Invalid.Errorf("this is not a PNG, JPEG, GIF or WebP image")
	}
	if len(s.images) == maxImages || s.bytes+len(data) > maxBytes {
		return wit.TooLarge.Errorf("a result holds at most %d images, of %d MiB in all", maxImages, maxBytes>>20)
	}
	s.images, s.bytes = append(s.images, Image{mimeType, slices.Clone(data)}), s.bytes+len(data)
	return nil
}

// Of returns the call's images.
func Of(call *kind.Call) []Image { return kind.State[shown](call).images }
