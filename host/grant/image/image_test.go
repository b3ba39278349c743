package image_test

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"rockpool/build/test/kit"
)

func TestImagesThroughMCPAndTheCommandLine(t *testing.T) {
	home := kit.NewHome(t, nil).WithModules(map[string]string{"probe": kit.BuildModule(t, kit.Root()+"/build/test/e2e/testdata/probe")})
	encode := base64.StdEncoding.EncodeToString
	png := kit.Image{MIMEType: "image/png", Data: kit.PNG()}
	result := home.Call("probe_image", kit.Args{"base64": encode(png.Data), "times": 2}).OK()
	assert.Equal(t, []kit.Image{png, png}, result.Images)
	assert.Empty(t, home.Call("probe_data", kit.Args{"json": "{}"}).OK().Images, "the next call starts with none")

	home.Call("probe_image", kit.Args{"base64": encode([]byte("<svg/>"))}).Fails("not a PNG")
	assert.Empty(t, home.Call("probe_image", kit.Args{"base64": encode(png.Data), "times": 9}).Fails("at most 8 images").Images)
	home.Call("probe_image", kit.Args{"base64": encode(append(kit.PNG(), make([]byte, 9<<20)...)), "times": 2}).Fails("16 MiB")

	arguments := `{"base64": "` + encode(png.Data) + `"}`
	assert.Contains(t, home.Run("call", "probe_image", arguments).Stdout, "An image.\n[image/png, ")
	assert.Equal(t, encode(png.Data), gjson.Get(home.Run("call", "probe_image", arguments, "--json").Stdout, "content.1.data").Str)
}
