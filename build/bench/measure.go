package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// work does round i of something, and returns how long the part that counts took.
type work func(i int) time.Duration

func timed(do func(i int)) work {
	return func(i int) time.Duration {
		start := time.Now()
		do(i)
		return time.Since(start)
	}
}

// medians gives each work's median in milliseconds. The works take turns, in
// short runs, so that all meet the same machine. A tenth more rounds come first, to warm up.
func medians(rounds int, works ...work) []float64 {
	warmUp, run := rounds/10, max(1, rounds/20)
	samples := make([][]time.Duration, len(works))
	for from := 0; from < warmUp+rounds; from += run {
		for w, do := range works {
			for i := from; i < min(from+run, warmUp+rounds); i++ {
				if took := do(i); i >= warmUp {
					samples[w] = append(samples[w], took)
				}
			}
		}
	}
	ms := make([]float64, len(works))
	for w, s := range samples {
		slices.Sort(s)
		ms[w] = float64(s[len(s)/2]) / float64(time.Millisecond)
	}
	return ms
}

func heading(columns ...string) {
	fmt.Println()
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func ratioHeading(peer string) { heading("Work", "Rockpool", peer, "Ratio", "Required", "Goal", "Met") }

// target is how many times better than the peer Rockpool must be, and should be.
type target struct{ required, goal float64 }

func compare(name string, want target, rounds int, ours, peer work) {
	ms := medians(rounds, ours, peer)
	report(name, want, "ms", ms[0], ms[1])
}

func report(name string, want target, unit string, ours, peer float64) {
	ratio := peer / ours
	cells := []string{name, figure(ours) + " " + unit, figure(peer) + " " + unit, fmt.Sprintf("%.2fx", ratio)}
	if want == (target{}) {
		row(append(cells, "", "", "")...)
		return
	}
	met := "**neither**"
	if ratio >= want.goal {
		met = "goal"
	} else if ratio >= want.required {
		met = "required"
	}
	row(append(cells, fmt.Sprintf("%.3gx", want.required), fmt.Sprintf("%.3gx", want.goal), met)...)
}

func figure(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}
