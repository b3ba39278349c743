package redact

import "strings"

const keyBlockKind = "PRIVATE_KEY_BLOCK"

func isDash(c byte) bool { return c == '-' }

// armorLine reads a line such as "-----BEGIN label-----" at s[i].
func armorLine(s string, i int, verb string) (label string, end int) {
	start := span(s, i, len("-----"), isDash)
	if start-i < 4 {
		return "", 0
	}
	start = skipBlanks(s, start)
	if !strings.HasPrefix(s[start:], verb) {
		return "", 0
	}
	dashes := span(s, start, window, func(c byte) bool { return isAlnum(c) || c == ' ' })
	return s[start:dashes], span(s, dashes, len("-----"), isDash)
}

func isPrivateLabel(label string) bool {
	return containsAny(label, "PRIVATE KEY", "SECRET KEY", "Static key")
}

// keyBlock finds an armored private key, also one that is cut short, flattened
// to one line, quoted or written with \n. Its first line alone is only a mention.
func keyBlock(s string, i int) secret {
	label, body := armorLine(s, i, "BEGIN")
	if !isPrivateLabel(label) {
		return secret{}
	}
	end := keyMaterialEnd(s, body)
	if end == body {
		return secret{}
	}
	// The last line of the key can be too short to tell from a word.
	if last := strings.Index(ahead(s, end), "----"); last >= 0 {
		if label, after := armorLine(s, end+last, "END"); label != "" {
			end = after
		}
	}
	return secret{i, end, keyBlockKind}
}

// retypedKeyBlock finds a private key whose hyphens an editor or a phone has made into dashes.
func retypedKeyBlock(s string, i int) secret {
	body := span(s, i, longestName, func(c byte) bool { return isUpper(c) || c == ' ' })
	if !isPrivateLabel(s[i:body]) || !hasAnyPrefix(strings.TrimLeft(ahead(s, body), "-"), "—", "–") {
		return secret{}
	}
	return secret{span(s, body, window, func(c byte) bool { return !isAlnum(c) }), keyMaterialEnd(s, body), keyBlockKind}
}

// keyMaterialEnd follows runs of base64 from s[i] for as long as they keep coming.
// Headers may stand before the first run; only line breaks and quoting between two.
func keyMaterialEnd(s string, i int) int {
	const shortestRun, longestTail = 16, 24
	end, gap := i, 2*window
	for i < len(s) && i-end < gap && !strings.HasPrefix(s[i:], "----") {
		if s[i] == '\\' {
			i += 2
			continue
		}
		stop := span(s, i, window, isBase64)
		switch run := s[i:stop]; {
		case len(run) >= shortestRun && looksGenerated(run):
			end = span(s, stop, unlimited, isBase64)
			stop = end
			if len(run) > 40 { // Shorter runs can be header values.
				gap = 2 * longestTail
			}
		case gap < window && len(run) > 1:
			if strings.HasSuffix(run, "=") || !isWords(run) {
				return stop
			}
			return end
		}
		i = max(stop, i+1)
	}
	return end
}

// encodedKeyBlock finds a private key block that was itself base64-encoded, as in a kubeconfig.
func encodedKeyBlock(s string, i int) secret {
	end := span(s, i, window, isBase64)
	if label, _ := armorLine(decodeStart(s[i:end]), 0, "BEGIN"); !isPrivateLabel(label) {
		return secret{}
	}
	return secret{i, keyMaterialEnd(s, i), keyBlockKind}
}

// puttyKey finds a PuTTY key file, which ends with its MAC.
func puttyKey(s string, i int) secret {
	const header, private, mac = "PuTTY-User-Key-File-", "Private-Lines:", "Private-MAC:"
	if !strings.HasPrefix(s[i:], header) {
		return secret{}
	}
	// Stopping at the next header keeps the search linear.
	file, _, _ := strings.Cut(s[i+len(header):], header)
	lines := strings.Index(file, private)
	if lines < 0 || lines > 16*window {
		return secret{}
	}
	end := keyMaterialEnd(s, i+len(header)+lines+len(private))
	if last := strings.Index(ahead(s, end), mac); last >= 0 {
		end = span(s, skipBlanks(s, end+last+len(mac)), window, isAlnum)
	}
	return secret{i, end, keyBlockKind}
}
