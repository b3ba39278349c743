package jsonout

import (
	"strings"
	"unicode/utf8"
	"unsafe"
)

// AppendString appends text in quotes. Bytes that are not UTF-8 become U+FFFD,
// and nothing is escaped that need not be, so that a person can search the result.
func AppendString(to []byte, text string) []byte {
	to = append(to, '"')
	for checked := false; ; {
		n, ascii := plainPrefix(text)
		if !ascii && !checked {
			if checked = true; !utf8.ValidString(text) {
				text = strings.ToValidUTF8(text, "\uFFFD")
				continue
			}
		}
		if to = append(to, text[:n]...); n == len(text) {
			return append(to, '"')
		}
		const hex = "0123456789abcdef"
		switch c := text[n]; c {
		case '"', '\\':
			to = append(to, '\\', c)
		case '\n':
			to = append(to, '\\', 'n')
		case '\r':
			to = append(to, '\\', 'r')
		case '\t':
			to = append(to, '\\', 't')
		default:
			to = append(to, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		text = text[n+1:]
	}
}

// plainPrefix counts the leading bytes that need no escape, eight at a time where it can.
func plainPrefix(text string) (n int, ascii bool) {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	var seen uint64
	for ; n+8 <= len(text); n += 8 {
		x := *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), n))
		// A subtraction sets a byte's top bit if the byte was below a space, or zero after the xor.
		if ((x-ones*' ')|((x^ones*'"')-ones)|((x^ones*'\\')-ones))&^x&high != 0 {
			break
		}
		seen |= x
	}
	for ; n < len(text) && text[n] >= ' ' && text[n] != '"' && text[n] != '\\'; n++ {
		seen |= uint64(text[n])
	}
	return n, seen&high == 0
}
