package main

import (
	"fmt"

	"rockpool/modules/memory/item"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// records is a cache of what this module has done. It holds hashes and file names, but no text.
const records sdk.Folder = "records"

// The digests of forgotten items let an export know the files that it wrote for them.
// If the cache is lost, it reports those files instead.
const forgottenName = "forgotten"

func recordForgotten(it *item.Item) {
	_, _ = records.Write(forgottenName, wit.Append, fmt.Appendln(nil, it.Digest()), sdk.WriteOptions{})
}
