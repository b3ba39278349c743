package sdk

import "fmt"

// PageChars is the size of a default page of any answer. With its envelope it stays under the
// 16,000 characters at which OpenClaw silently cuts a result for small models.
const PageChars = 12000

// Plural words a count of something whose plural ends in s: "1 file", "2 files".
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
