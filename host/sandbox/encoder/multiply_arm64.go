package encoder

// kernels has the one that every arm64 processor can run.
func kernels() []kernel { return []kernel{{4, multiplyNEON}} }

func multiplyNEON(out *lanes, a *float32, rowStep, columnStep int, b *lanes, columns int)
