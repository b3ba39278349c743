package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/build/test/kit"
)

type args = kit.Args

func publishAs(h *kit.Home, agent, topic, text string) kit.Result {
	return h.Session().CallAs(agent, "publish_brief", args{"topic": topic, "text": text})
}

func TestScripts(t *testing.T) { kit.Scripts(t, "briefs") }

func TestABriefIsExactAndReadableWhateverTheUmask(t *testing.T) {
	h := kit.NewHome(t, nil)
	h.Env = append(h.Env, "TZ=Asia/Tokyo")
	defer syscall.Umask(syscall.Umask(0o077))
	const text = "\ufeff# Title\r\n\n$1 語 no final newline"
	path := publishAs(h, "research", "../../x", text).OK().Text

	assert.Equal(t, h.Path("research/briefs"), filepath.Dir(path))
	assert.Equal(t, text, h.Read("research/briefs/"+filepath.Base(path)))
	named, err := time.Parse("2006-01-02-150405", filepath.Base(path)[:17])
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), named, time.Hour, "the name is in UTC")
	for file, mode := range map[string]os.FileMode{path: 0o644, h.Path("research/briefs"): 0o755, h.Path("research"): 0o755} {
		info, err := os.Stat(file)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm(), file)
	}
}

func TestNamesDifferAcrossWorkers(t *testing.T) {
	h := kit.NewHome(t, nil)
	seen := map[string]bool{}
	for range 3 {
		path := h.Serve("--agent", "research").Call("publish_brief", args{"topic": "same", "text": "x"}).OK().Text
		seen[filepath.Base(path)[18:]] = true
	}
	assert.Len(t, seen, 3)
}

func TestRefusals(t *testing.T) {
	h := kit.NewHome(t, args{"briefs": args{"maxBriefChars": 5, "publishAgents": []string{"writer"}}})
	for _, blank := range []string{"", " \r\n\t", "\ufeff\u200b"} {
		publishAs(h, "writer", "t", blank).Fails("empty")
	}
	publishAs(h, "writer", "t", "123456").Fails("6 characters", "limit is 5")
	for _, agent := range []string{"", "research", "main"} {
		publishAs(h, agent, "t", "x").Fails("not available")
		assert.NotContains(t, h.Run("tools", "--agent", agent).Stdout, "publish_brief")
	}
	h.Call("publish_brief", args{"topic": "t", "text": "x", "agent": "writer"}).Fails("not available")
	h.Serve().CallAs("writer", "publish_brief", args{"topic": "t", "text": "x"}).Fails("not available")
	assert.NoDirExists(t, h.Path("research"))

	assert.Contains(t, h.Run("tools", "--agent", "writer").Stdout, "publish_brief")
	publishAs(h, "writer", "t", "🎉語é🎉🎉").OK()
}

func TestAFailedWriteIsAnError(t *testing.T) {
	h := kit.NewHome(t, nil)
	h.Write("research/briefs", "a file is in the way")
	assert.NotContains(t, publishAs(h, "research", "t", "x").Fails("not published").Text, h.Dir)
}

func TestSlug(t *testing.T) {
	for topic, want := range map[string]string{
		"  Hello, World!  ":             "hello-world",
		"Crème Brûlée à İzmir":          "creme-brulee-a-izmir",
		"cafe\u0301s":                   "cafes",
		"Große Łódź":                    "grosse-lodz",
		"../../etc/passwd":              "etc-passwd",
		"a語b":                           "a-b",
		"数据库":                           "brief",
		"":                              "brief",
		strings.Repeat("a", 50):         strings.Repeat("a", 40),
		strings.Repeat("a", 39) + " bb": strings.Repeat("a", 39),
	} {
		assert.Equal(t, want, slug(topic))
	}
}

func FuzzSlug(f *testing.F) {
	f.Add("Größe -- 語 \xff")
	f.Fuzz(func(t *testing.T, topic string) {
		require.Regexp(t, `^[a-z0-9]+(-[a-z0-9]+)*$`, slug(topic))
		require.LessOrEqual(t, len(slug(topic)), maxSlug)
	})
}
