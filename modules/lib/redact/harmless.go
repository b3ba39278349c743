package redact

import "strings"

// looksGenerated reports whether the body of a token is neither a name nor a stand-in.
func looksGenerated(body string) bool { return !isMasked(body) && !isWords(body) }

func isMasked(text string) bool {
	return containsAny(text, "xxxxxx", "XXXXXX", "***", "•••", "…", "EXAMPLE", "REDACTED", "YOURSECRET", "YOURAPI") ||
		strings.HasSuffix(text, "...") || strings.Contains(text, "...") && len(text) < 24 ||
		strings.Trim(text, "xX*0.-_#?") == ""
}

// isWords reports whether text reads as words, names and small numbers, whatever joins them.
func isWords(text string) bool {
	mixed, words := 0, 0
	for i := 0; i < len(text); i++ {
		end := span(text, i, unlimited, isAlnum)
		switch piece := text[i:end]; {
		case piece == "":
		case isWord(piece):
			words++
		case len(piece) <= 4: // such as k8s
			mixed++
		default:
			return false
		}
		i = end
	}
	return mixed <= 1 || mixed < words
}

// isWord accepts word, Word, WORD and camelCaseWords, each with a few digits after it, and small numbers.
func isWord(piece string) bool {
	const longestWord = 15
	letters := piece[:span(piece, 0, unlimited, isLetter)]
	digits := piece[len(letters):]
	switch {
	case !all(digits, isDigit):
		return false
	case letters == "":
		return len(digits) <= 8
	case len(digits) > 4:
		return false
	case all(letters, isUpper) || all(letters[1:], isLower):
		return len(letters) <= longestWord && isPronounceable(letters)
	}
	humps := splitWords(letters)
	odd := 0
	for _, hump := range humps {
		if !has(hump, isVowel) || !isPronounceable(hump) {
			odd++
		}
	}
	return odd <= min(1, len(letters)/10) && len(letters) >= 3*len(humps) && count(letters, isLower) > len(letters)/2 &&
		(len(letters) <= longestWord || 4*count(letters, isVowel) >= len(letters) && 2*len(letters) >= 7*len(humps))
}

func isVowel(c byte) bool { return oneOf(c|0x20, "aeiouy") }

func isPronounceable(letters string) bool {
	return len(letters) <= 6 || 5*count(letters, isVowel)+2 >= len(letters)
}

// splitWords returns the lower-case words of snake_case, kebab-case, camelCase or spaced text.
func splitWords(text string) []string {
	var words []string
	inWord := func(c byte) bool { return isLetter(c) || c >= 0x80 }
	for i := 0; i < len(text); {
		if !inWord(text[i]) {
			i++
			continue
		}
		end := i + 1
		for inWord(at(text, end)) && (!isUpper(text[end]) || isUpper(text[end-1]) && !isLower(at(text, end+1))) {
			end++
		}
		words = append(words, strings.ToLower(text[i:end]))
		i = end
	}
	return words
}

const (
	// standInWords alone make up values such as "your-api-key-here" and "db_password".
	standInWords = " password passwd pass pwd pw passphrase secret secrets token key api apikey access auth client" +
		" my the a an some new old db database user username value goes here id bot app oauth basic bearer x" +
		" private refresh jwt test sample fake mock hashed hash raw plain input foo bar baz abc xyz "
	// tellingWords mark a stand-in wherever they appear among words.
	tellingWords = " your yours changeme change replace replaceme insert paste enter placeholder example dummy todo tbd" +
		" fixme redacted removed hidden masked omitted here xxx xxxx yyy "
	// keywords are the types, constants and states that stand where a secret could.
	keywords = " null nil none undefined true false yes no on off n/a na empty blank unset string str text bytes int" +
		" integer number bool boolean any object varchar char secretstr securestring required optional enabled" +
		" disabled default unknown same ask prompt auto env environment file stdin keychain vault include omit" +
		" set reset expired invalid incorrect wrong missing changed rotated unchanged updated forgotten pending ok" +
		" await new function lambda self this bcrypt argon2 argon2id scrypt pbkdf2 sha256 sha-256 md5 base64 oauth2" +
		" correct strong weak secure insecure secret private public simple random unique valid longer shorter different present absent" +
		" utf-8 aes-256 1password bitwarden lastpass keepass 2fa read write "
)

// isStandIn reports whether value only stands where a secret goes: a placeholder, a variable, a path or code.
func isStandIn(value string) bool {
	if isMasked(value) || listed(keywords, strings.ToLower(value)) || isReference(value) || isCode(value) {
		return true
	}
	if len(value) > 2*longestName || !isWords(value) {
		return false
	}
	words := splitWords(value)
	standIns := 0
	for _, word := range words {
		if listed(tellingWords, word) {
			return true
		}
		if listed(standInWords, word) {
			standIns++
		}
	}
	isEnvName := !has(value, isLower) && strings.Contains(value, "_")
	namesASecret := len(words) > 1 && hasAnySuffix(strings.Join(words, ""), "apikey", "token")
	return isEnvName || namesASecret || standIns > 0 && standIns == len(words) && all(value, isPlain)
}

func isPlain(c byte) bool { return isLetter(c) || c >= 0x80 || oneOf(c, " _-") }

func isReference(value string) bool {
	switch {
	case strings.HasPrefix(value, "0x") && len(value) == 42: // an Ethereum address
		return true
	case hasAnyPrefix(value, "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$argon2", "$apr1$", "$pbkdf2", "pbkdf2_", "sha256:", "{SHA}", "ENC["):
		return true
	case hasAnyPrefix(value, "~/", "./", "../", "/etc/", "/run/", "/var/", "/home/", "/Users/", `C:\`):
		return true
	case hasAnyPrefix(value, "${", "$(", "{{", "#{", "%(", "%{", "<%", "<?", "[[", "arn:", "env:", "vault:", "ssh-", "AAAAB3Nza", "AAAAC3Nza", "pk_"):
		return isWords(value) || !oneOf(value[0], "$#%<[{") || strings.ContainsAny(value, "})")
	case oneOf(value[0], "$%<[{(@!&*:/~.\\"):
		name := strings.Trim(value, "$%<>[]{}()@!&*:/~.\\\"'")
		return isWords(name) && all(name, func(c byte) bool { return isPlain(c) || isDigit(c) || oneOf(c, "./\\:'\"") })
	}
	scheme, _, isURL := strings.Cut(value, "://")
	return isURL && all(scheme, isLower)
}

// isCode accepts a.b, f(x), a[b] and T<U>, also where the bracket closes later.
func isCode(value string) bool {
	end := span(value, 0, unlimited, func(c byte) bool { return isAlnum(c) || oneOf(c, "_.:?") })
	name, rest := value[:end], value[end:]
	if len(name) < 3 || isDigit(name[0]) || count(name, isDigit) > 4 && !hasAnyPrefix(rest, "()", "({") {
		return false
	}
	// A name's digits may stand anywhere, as in b64decode and fromX509.
	readable := isWords(name) || isWords(strings.Join(splitWords(name), " ")) && count(name, isLower) > 2*len(splitWords(name))
	if strings.Trim(rest, "!") == "" {
		dot := strings.LastIndexByte(name, '.')
		return readable && dot > 0 && isLetter(at(name, dot+1)) && !isDigit(name[len(name)-1])
	}
	opens := oneOf(rest[0], "([<") || hasAnyPrefix(rest, "->", "!(", "{")
	return opens && (readable && isWords(rest) && !strings.ContainsAny(rest, "#^@~") || strings.Trim(rest, "([{}])") == "" && len(rest) > 1)
}
