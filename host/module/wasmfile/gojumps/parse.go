package gojumps

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// WebAssembly's instructions. Those on numbers are for i32.
const (
	opUnreachable, opBlock, opLoop, opIf, opEnd = 0x00, 0x02, 0x03, 0x04, 0x0b
	opBranch, opBranchIf, opReturn              = 0x0c, 0x0d, 0x0f
	opLocalGet, opLocalSet, opConstant          = 0x20, 0x21, 0x41
	opIsBelow, opSubtract                       = 0x49, 0x6b
	noResult                                    = 0x40
)

// What Go writes.
const (
	copyStackPointer  = "\x23\x00\x21\x01"     // before the blocks
	readPC            = "\x20\x00\x0e"         // before the table
	pushReturnAddress = "\x20\x01\x41\x08\x6b" // to start a call
	nop               = "\x01"
)

// unwind stands for the block around a whole function, which a call leaves when its goroutine is to stop.
const unwind = -1

// A function is a body, less its table and the blocks that the table leads to.
type function struct {
	opening, closing []byte
	stretches        []stretch
	// unwindLabel counts the labels between the stretches and the unwind block.
	unwindLabel int
}

// A stretch is the code that some pcs in a row lead to.
type stretch struct {
	firstPC, pcs int
	// isEntered says that it is reached by its pc: the function's start, the code after a call, and
	// a bare call, such as the one that a recovered panic goes on at. Any other pc traps.
	isEntered bool
	branches  []branch
	rest      []byte
}

// A branch leaves a stretch, from within so many of the stretch's own blocks.
type branch struct {
	before        []byte
	op            byte
	target, depth int
}

type parser struct {
	body []byte
	at   int
	bad  bool
}

func parse(body []byte) (f *function, ok bool) {
	p := &parser{body: body}
	for range p.number() { // the locals: a count and a type
		p.varint()
		p.byte()
	}
	var blocks []byte
	for p.bad = p.bad || !p.take(copyStackPointer); p.take("\x02\x40") || p.take("\x03\x40"); {
		blocks = append(blocks, body[p.at-2])
	}
	tableAt := p.at
	if p.bad || !p.take(readPC) {
		return nil, false
	}
	table := make([]int, p.number()+1)
	for pc := range table {
		table[pc] = p.number()
	}
	count := table[len(table)-1] + 1
	outer := len(blocks) - count
	if !p.take("\x0b") || outer < 0 || slices.Contains(blocks[outer:], opLoop) || !slices.IsSorted(table) || table[0] != 0 {
		return nil, false
	}
	f = &function{opening: body[:tableAt-2*count], stretches: make([]stretch, count)}
	if outer > 0 && blocks[outer-1] == opLoop {
		f.unwindLabel = 1
	}
	for pc, s := range slices.Backward(table) {
		f.stretches[s].firstPC, f.stretches[s].pcs = pc, f.stretches[s].pcs+1
	}
	f.stretches[0].isEntered = true
	for s := range f.stretches {
		p.parseStretch(f, s, table)
	}
	f.closing = body[p.at-1:]
	return f, !p.bad
}

// parseStretch reads up to the next end that is not the stretch's own.
func (p *parser) parseStretch(f *function, number int, table []int) {
	s, from, later := &f.stretches[number], p.at, len(f.stretches)-1-number
	s.isEntered = s.isEntered || bytes.HasPrefix(bytes.TrimLeft(p.body[from:], nop), []byte(pushReturnAddress))
	var starts [3]int // of the last instructions
	last := byte(opEnd)
	for depth := 0; !p.bad; {
		starts = [3]int{starts[1], starts[2], p.at}
		op, operand := p.instruction()
		switch leaves := (op == opBranch || op == opBranchIf) && operand >= depth; {
		case op == opEnd && depth == 0:
			if s.rest = p.body[from:starts[2]]; later == 0 {
				s.rest = append(slices.Clip(s.rest), opUnreachable)
			} else if last != opBranch && last != opReturn && last != opUnreachable {
				s.branches, s.rest = append(s.branches, branch{s.rest, opBranch, number + 1, 0}), nil
				f.stretches[number+1].isEntered = last == opBranchIf
			}
			return
		case op == opEnd:
			depth--
		case op >= opBlock && op <= opIf:
			depth++
		case leaves && operand == depth+later+f.unwindLabel:
			s.branches, from = append(s.branches, branch{p.body[from:starts[2]], op, unwind, depth}), p.at
		case leaves:
			jump := parser{body: p.body[:starts[2]], at: starts[0]}
			first, pc := jump.instruction()
			isJump := op == opBranch && operand == depth+later && starts[0] >= from && first == opConstant && jump.take("\x21\x00")
			if p.bad = p.bad || !isJump || pc >= len(table) || table[pc] == 0; !p.bad { // only assembly jumps to its own start
				s.branches, from = append(s.branches, branch{p.body[from:starts[0]], op, table[pc], depth}), p.at
			}
		}
		last = op
	}
}

// instruction reads one of those that Go uses, and gives its first operand if that is a label or a pc.
func (p *parser) instruction() (op byte, operand int) {
	op = p.byte()
	switch {
	case op == opBranch || op == opBranchIf:
		operand = p.number()
	case op == opConstant:
		operand = int(min(p.varint(), uint64(len(p.body))))
	case op >= opBlock && op <= opIf, op == 0x10, op >= opLocalGet && op <= 0x24, op == 0x3f, op == 0x40, op == 0x42:
		p.varint() // a block's type, a function, a variable, a memory or an i64
	case op == 0x11, op >= 0x28 && op <= 0x3e: // an indirect call, a load or a store
		p.varint()
		p.varint()
	case op == 0x43 || op == 0x44: // a float
		for range 4 << (op - 0x43) {
			p.byte()
		}
	case op == 0xfc: // a saturating conversion, or a copy or fill of memory
		p.bad = p.bad || !p.take("\x0a\x00\x00") && !p.take("\x0b\x00") && p.byte() > 7
	case op <= 0x01, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
	default:
		p.bad = true
	}
	return op, operand
}

func (p *parser) byte() byte {
	if p.bad = p.bad || p.at >= len(p.body); p.bad {
		return 0
	}
	p.at++
	return p.body[p.at-1]
}

func (p *parser) take(text string) bool {
	found := !p.bad && bytes.HasPrefix(p.body[p.at:], []byte(text))
	if found {
		p.at += len(text)
	}
	return found
}

// varint also passes over a signed number, whose value it does not give.
func (p *parser) varint() uint64 {
	n, _ := binary.Uvarint(p.body[p.at:])
	for {
		if p.byte() < 0x80 {
			return n
		}
	}
}

// number reads a count or a label, neither of which can be above the body's size.
func (p *parser) number() int {
	n := p.varint()
	if p.bad = p.bad || n > uint64(len(p.body)); p.bad {
		return 0
	}
	return int(n)
}
