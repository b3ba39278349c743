package encoder

import "unsafe"

// width is how many tokens are worked on side by side.
const width = 16

// lanes hold one number for each of those tokens. A []lanes with an element for
// each feature is a panel: the state of those tokens.
type lanes = [width]float32

// A matrix is a view of numbers: the one at (row, column) is numbers[row*rowStep+column*columnStep].
type matrix struct {
	numbers             []float32
	rowStep, columnStep int
}

// A kernel does multiplyAdd for a fixed number of rows. Its steps are in bytes.
type kernel struct {
	rows int
	run  func(out *lanes, a *float32, rowStep, columnStep int, b *lanes, columns int)
}

// fastest is the first kernel that this processor has. Nearly all of the model's time goes here.
var fastest = append(kernels(), kernel{})[0]

// multiplyAdd adds a times b to out, whose length is a multiple of width.
func multiplyAdd(out []lanes, a matrix, b []lanes) { fastest.multiplyAdd(out, a, b) }

func (k kernel) multiplyAdd(out []lanes, a matrix, b []lanes) {
	_ = a.numbers[(len(out)-1)*a.rowStep+(len(b)-1)*a.columnStep] // assembly checks no bounds
	if k.run != nil {
		for row := 0; row < len(out); row += k.rows {
			k.run(&out[row : row+k.rows][0], &a.numbers[row*a.rowStep], 4*a.rowStep, 4*a.columnStep, &b[0], len(b))
		}
		return
	}
	for row := range out {
		for column := range b {
			factor := a.numbers[row*a.rowStep+column*a.columnStep]
			for lane, number := range &b[column] {
				out[row][lane] += factor * number
			}
		}
	}
}

// flat shows a panel as a row of numbers.
func flat(panel []lanes) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(panel))), len(panel)*width) //nolint:gosec // the same numbers
}
