//go:build !wasip1

package sdk

import "rockpool/wit"

// Natively there are no imports.
var (
	hostStat, hostRead, hostReadRanges, hostChecksum, hostList, hostLock, hostWrite func()
	hostMkdir, hostMove, hostTrash, hostVersions, hostRestore, hostRemove           func()
	hostRun, hostAsk                                                                func()
)

// Module code builds natively so that its logic can be unit-tested and fuzzed.
// There is no host then.
func invoke[Request, Reply any](function wit.Func[Request, Reply], _ func(), _ Request) (reply Reply, err error) {
	return reply, wit.Failed.Errorf("%s needs a Rockpool host; use `rockpool module test`", function)
}
