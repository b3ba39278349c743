// Package rockpool carries the module SDK's sources, which `rockpool module new` and `update-sdk` copy into
// a module. It stands here because go:embed reaches only downwards.
package rockpool

import "embed"

// SDK is the SDK, the libraries for modules, the contract, and the files that pin what they import.
//
//go:embed go.mod go.sum modules/sdk/*.go modules/lib wit/*.go wit/*.wit
var SDK embed.FS
