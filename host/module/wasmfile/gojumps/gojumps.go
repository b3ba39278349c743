// Package gojumps gives the functions of a Go module direct jumps and real loops.
//
// Go compiles a function into stretches of code behind one table. Every jump puts a number, the pc, into
// local 0 and goes back to that table, which is also how a goroutine resumes. Wazero then has to take any
// stretch for a successor of any other, and shuffles all the locals at each jump.
// "First indexing of OpenClaw's docs" takes 1.5 s with this and 2.1 s without, and "Search 5000 notes" 0.55 ms and 0.74 ms.
package gojumps

import (
	"encoding/binary"
	"math"
	"slices"
)

// Straighten rewrites a function's body. One that is not as Go writes them comes back as it is.
func Straighten(body []byte) []byte {
	f, ok := parse(body)
	if !ok {
		return body
	}
	all := make([]int, len(f.stretches))
	for i := range all {
		all[i] = i
	}
	w := writer{function: f, out: slices.Clone(f.opening)}
	w.writeRegion(all, false)
	return append(w.out, f.closing...)
}

// A part is one stretch, or a loop of several, whose first is its head.
type part struct {
	stretches []int
	isLoop    bool
}

// arrange groups a function's or a loop's stretches, so that every jump between the parts goes forward
// or to the first stretch. The parts are strongly connected components, by Tarjan's method.
func (f *function) arrange(stretches []int) (parts []part) {
	const unseen, placed = 0, math.MaxInt
	var stack []int
	places := map[int]int{} // on the stack, from 1
	for _, s := range stretches {
		places[s] = unseen
	}
	var visit func(s int) (lowest int)
	visit = func(s int) (lowest int) {
		stack = append(stack, s)
		places[s], lowest = len(stack), len(stack)
		isLoop := false
		for _, b := range f.stretches[s].branches {
			if place, isInside := places[b.target]; isInside && b.target != stretches[0] {
				if place == unseen {
					place = visit(b.target)
				}
				lowest, isLoop = min(lowest, place), isLoop || place == places[s]
			}
		}
		if lowest < places[s] {
			return lowest
		}
		parts, stack = append(parts, part{slices.Clone(stack[lowest-1:]), isLoop}), stack[:lowest-1]
		for _, member := range parts[len(parts)-1].stretches {
			places[member] = placed
		}
		return placed
	}
	for _, s := range stretches {
		if places[s] == unseen {
			visit(s)
		}
	}
	slices.Reverse(parts)
	return parts
}

// A region is the function, or a loop in it, while it is written. Each of its parts follows the end of a block.
type region struct {
	head   int
	isLoop bool
	parts  []part
	partOf map[int]int
	// started counts the parts whose blocks have ended.
	started int
}

type writer struct {
	*function
	out     []byte
	regions []*region
}

// writeRegion starts with a guard. It passes a pc other than 0 on to the part that has that stretch.
func (w *writer) writeRegion(stretches []int, isLoop bool) {
	r := &region{head: stretches[0], isLoop: isLoop, parts: w.arrange(stretches), partOf: map[int]int{}}
	for i, p := range r.parts {
		for _, s := range p.stretches {
			r.partOf[s] = i
		}
		w.out = append(w.out, opBlock, noResult)
	}
	w.regions = append(w.regions, r)
	if entries := slices.DeleteFunc(slices.Clone(stretches), func(s int) bool { return !w.stretches[s].isEntered }); len(entries) > 0 {
		w.out = append(w.out, opLocalGet, 0, opIf, noResult)
		for _, s := range entries {
			w.out = appendConstant(append(w.out, opLocalGet, 0), w.stretches[s].firstPC)
			w.out = append(appendConstant(append(w.out, opSubtract), w.stretches[s].pcs), opIsBelow)
			w.branch(opBranchIf, r.partOf[s]+1)
		}
		w.out = append(w.out, opUnreachable, opEnd)
	}
	w.branch(opBranch, r.partOf[r.head])
	for _, p := range r.parts {
		w.out, r.started = append(w.out, opEnd), r.started+1
		if p.isLoop {
			w.out = append(w.out, opLoop, noResult)
			w.writeRegion(p.stretches, true)
			w.out = append(w.out, opEnd)
		} else {
			w.writeStretch(&w.stretches[p.stretches[0]])
		}
	}
	w.regions = w.regions[:len(w.regions)-1]
}

func (w *writer) writeStretch(s *stretch) {
	for _, b := range s.branches {
		w.out = append(w.out, b.before...)
		w.branch(b.op, b.depth+w.prepareJump(b.target))
	}
	w.out = append(w.out, s.rest...)
}

// prepareJump gives the label that leads to a target, counted from the current stretch. If that is a loop's, it sets the pc for the guard.
func (w *writer) prepareJump(target int) (label int) {
	for _, r := range slices.Backward(w.regions) {
		open := len(r.parts) - r.started
		if r.isLoop && target == r.head {
			w.setPC(0)
			return label + open
		}
		if i, isInside := r.partOf[target]; isInside {
			if p := r.parts[i]; p.stretches[0] != target { // a goto, or a loop with two ways in
				w.stretches[target].isEntered = true
				w.setPC(w.stretches[target].firstPC)
			} else if p.isLoop {
				w.setPC(0)
			}
			return label + i - r.started
		}
		if label += open; r.isLoop {
			label++
		}
	}
	return label + w.unwindLabel
}

func (w *writer) setPC(pc int) { w.out = append(appendConstant(w.out, pc), opLocalSet, 0) }

func (w *writer) branch(op byte, label int) {
	w.out = binary.AppendUvarint(append(w.out, op), uint64(label))
}

// appendConstant writes a number that is not negative. The form is signed, so its last byte must not have the sign bit.
func appendConstant(out []byte, n int) []byte {
	if out = binary.AppendUvarint(append(out, opConstant), uint64(n)); out[len(out)-1]&0x40 != 0 {
		out[len(out)-1] |= 0x80
		out = append(out, 0)
	}
	return out
}
