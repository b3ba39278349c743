package encoder

import "golang.org/x/sys/cpu"

// kernels are those that this processor can run, fastest first.
func kernels() (usable []kernel) {
	if cpu.X86.HasAVX512F {
		usable = append(usable, kernel{16, multiplyAVX512})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		usable = append(usable, kernel{4, multiplyAVX2})
	}
	return usable
}

func multiplyAVX512(out *lanes, a *float32, rowStep, columnStep int, b *lanes, columns int)
func multiplyAVX2(out *lanes, a *float32, rowStep, columnStep int, b *lanes, columns int)
