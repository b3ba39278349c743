// Command flows prints what each of Go's ways to jump, stop and resume leads to.
package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"slices"
)

func main() {
	for n := range 12 {
		fmt.Println(twoWaysIn(n), nested(n), recovered(n), deferredInLoop(n), deep(n*2000), pingPong(n))
	}
	var decoded any
	err := json.Unmarshal([]byte(`{"a": [1, 2.5e3, "é\n", null], "b": {}}`), &decoded)
	fmt.Println(decoded, err, regexp.MustCompile(`(a|b)*c\b`).FindAllString("abc ac bd c", -1))
}

// twoWaysIn has a loop that is entered at two places, and stops inside it.
func twoWaysIn(n int) (sum int) {
	if n%2 == 0 {
		goto second
	}
first:
	sum += 3 * n
	runtime.Gosched()
second:
	if sum, n = sum*2+1, n-1; n > 0 {
		goto first
	}
	return sum
}

func nested(n int) (sum int) {
outer:
	for i := range n {
		for _, j := range slices.Backward([]int{1, 2, 3, 4, 5}) {
			switch {
			case i*j == 12:
				continue outer
			case i*j == 45:
				break outer
			case j == i:
				runtime.GC()
				fallthrough
			default:
				sum += i ^ j
			}
		}
	}
	return sum
}

func recovered(n int) (result any) {
	defer func() {
		if cause := recover(); cause != nil {
			result = cause
		}
	}()
	pointers := []*int{&n, nil, &n}
	return *pointers[n%4] / n
}

// deferredInLoop has the kind of defer that the compiler does not write out in place.
func deferredInLoop(n int) (order []any) {
	for i := range n % 4 {
		defer func() { order = append(order, i, recover()) }()
	}
	if n%4 == 3 {
		panic("three")
	}
	return nil
}

// deep makes its stack grow, which stops and resumes every call on it.
func deep(n int) (sum int) {
	for i := range min(n, 3) {
		if sum += i; i == 0 {
			sum += deep(n - 1)
		}
	}
	return sum
}

func pingPong(n int) (sum int) {
	numbers, done := make(chan int), make(chan bool)
	go func() {
		defer close(done)
		for i := range n {
			numbers <- i
		}
		runtime.Goexit()
	}()
	for {
		select {
		case i := <-numbers:
			sum = sum*3 + i
		case <-done:
			return sum
		}
	}
}
