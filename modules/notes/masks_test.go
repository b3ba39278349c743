package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each mask is what the pinned OpenClaw shows a model for that line.
func TestAMaskIsNeverSavedInPlaceOfItsSecret(t *testing.T) {
	h := newHome(t)
	for secret, masked := range map[string]string{
		"key sk-proj-abcdefghijklmnopQRSTUVWX":                             "key sk-pro…UVWX",
		"Authorization: Bearer abcdefghijklmnopqrstuvwxyz":                 "Authorization: Bearer abcdef…wxyz",
		"postgres://a:secretpw@db/x":                                       "postgres://a:***@db/x",
		"https://h.example/x?token=abc&y=1":                                "https://h.example/x?token=***&y=1",
		"mine is ghp_abcdefghijk12":                                        "mine is ***",
		"-----BEGIN PRIVATE KEY-----\nabc\ndef\n-----END PRIVATE KEY-----": "-----BEGIN PRIVATE KEY-----\n…redacted…\n-----END PRIVATE KEY-----",
	} {
		h.Write("n/a.md", "# Keys\n"+secret+"\nend\n")
		h.Call("research_edit_file", args{"path": "a.md", "old_text": masked + "\nend", "new_text": "x"}).Fails("masked")
		h.Call("research_write_file", args{"path": "a.md", "content": "# New\n" + masked + "\nmore\n", "overwrite": true}).Fails("masked")
		assert.Contains(t, h.Read("n/a.md"), secret)
		h.Call("research_write_file", args{"path": "a.md", "content": secret + "\nis shown as\n" + masked, "overwrite": true}).OK()
	}
}

func TestStarsAndEllipsesInProseAreNoMasks(t *testing.T) {
	h := newHome(t)
	for before, after := range map[string]string{
		"Rating: excellent\n":   "Rating: ***\n",
		"a\n\n---\n\nb":         "a\n\n***\n\nb",
		"this is _important_":   "this is ***important***",
		"and so on and so on":   "and so…so on",
		"old key sk-pro…UVWX\n": "revoked key sk-pro…UVWX\n",
	} {
		h.Write("n/a.md", before)
		h.Call("research_write_file", args{"path": "a.md", "content": after, "overwrite": true}).OK()
	}
}
