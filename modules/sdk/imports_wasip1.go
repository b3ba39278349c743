package sdk

// ring tells the host that a request for the named function is on stdout.
func ring(function string) {
	switch function {
	case "stat":
		hostStat()
	case "read":
		hostRead()
	case "read-ranges":
		hostReadRanges()
	case "checksum":
		hostChecksum()
	case "list":
		hostList()
	case "lock":
		hostLock()
	case "write":
		hostWrite()
	case "mkdir":
		hostMkdir()
	case "move":
		hostMove()
	case "trash":
		hostTrash()
	case "versions":
		hostVersions()
	case "restore":
		hostRestore()
	case "remove":
		hostRemove()
	case "run":
		hostRun()
	case "ask":
		hostAsk()
	default:
		panic("sdk: no import for " + function)
	}
}

//go:wasmimport rockpool:host stat
func hostStat()

//go:wasmimport rockpool:host read
func hostRead()

//go:wasmimport rockpool:host read-ranges
func hostReadRanges()

//go:wasmimport rockpool:host checksum
func hostChecksum()

//go:wasmimport rockpool:host list
func hostList()

//go:wasmimport rockpool:host lock
func hostLock()

//go:wasmimport rockpool:host write
func hostWrite()

//go:wasmimport rockpool:host mkdir
func hostMkdir()

//go:wasmimport rockpool:host move
func hostMove()

//go:wasmimport rockpool:host trash
func hostTrash()

//go:wasmimport rockpool:host versions
func hostVersions()

//go:wasmimport rockpool:host restore
func hostRestore()

//go:wasmimport rockpool:host remove
func hostRemove()

//go:wasmimport rockpool:host run
func hostRun()

//go:wasmimport rockpool:host ask
func hostAsk()
