package redact

import (
	"strings"
	"unicode"
)

const (
	// A mention reaches over this many words, as in "password for the guest wifi".
	mentionReach = 5
	symbols      = "!#$%&*?@^"
	// describing words say that what follows is about a secret, and is not one.
	describing = " id ids hash hashed digest sha checksum fingerprint commit commits public pub name file path url uri" +
		" user username login email version ticket issue example prefix address policy length "
)

// Other languages glue these to their neighbours or inflect them, so any part of a word counts.
var (
	foreignPasswords = []string{
		"passwort", "kennwort", "contraseña", "senha", "wachtwoord", "lösenord", "hasło", "heslo", "şifre", "parola", "парол",
		"κωδικ", "khẩu", "المرور", "السر", "סיסמ", "पासवर्ड", "รหัส", "密码", "密碼", "口令", "パスワード", "비밀번호", "비번",
	}
	foreignKeys = []string{"schlüssel", "anahtar", "токен", "ключ", "密钥", "令牌", "トークン", "apiキー", "토큰"}
)

// mentioned finds a value that looks like a secret by itself, soon after a word for one. It needs no
// grammar, so it covers labels, sentences and languages that the other rules do not. s[i] starts a word.
func mentioned(s string, i int) secret {
	start := spanBack(s, i, 4, func(c byte) bool { return oneOf(c, symbols+"_+-") })
	if before := at(s, start-1); !isSpace(before) && before < 0x80 && !oneOf(before, "\"'`=:>") {
		return secret{}
	}
	run := s[start:span(s, start, window, func(c byte) bool { return !isSpace(c) && c != ':' && c != '=' })]
	if len(run) < 8 || len(run) < 32 && !has(run, isDigit) {
		return secret{}
	}
	value := s[start:bareValueEnd(s, start, window)]
	if len(value) < 8 || !has(value, isLetter) || strings.ContainsAny(strings.TrimRight(value, "="), ":=<>()[]{}") || isStandIn(value) {
		return secret{}
	}
	r, kind := lastMention(labelBefore(s, start))
	if r == password && looksLikePassword(value) || r == credential && looksLikeToken(value, at(s, start-1) != ' ' || !inLine(at(s, spanBack(s, start, longestName, isBlank)-1))) {
		return knownOr(s, secret{start, bareValueEnd(s, start, unlimited), kind})
	}
	return secret{}
}

func looksLikePassword(value string) bool {
	if !has(value, isDigit) || strings.Contains(value, "/") || isQuantity(value) {
		return false
	}
	isAddress := strings.Contains(value, "@") && strings.Contains(value, ".")
	return strings.ContainsAny(value, symbols) && !isAddress || has(value, isUpper) && has(value, isLower) && !isWords(value)
}

// looksLikeToken asks less of a value that is set apart, by quotes, tags or a line of its own.
func looksLikeToken(value string, apart bool) bool {
	return (len(value) >= 24 || apart && len(value) >= 16 && count(value, isDigit) > 1) && all(value, isEncoded) && !isWords(value) && !isUUID(value)
}

// labelBefore returns the clause that leads up to s[i]. That is on the line above if it ends with a colon or the like.
func labelBefore(s string, i int) string {
	open := len(strings.TrimSuffix(s[:i], "<string>"))
	if gap := spanBack(s, open, longestName, func(c byte) bool { return isSpace(c) || isQuote(c) || oneOf(c, "-*[") }); oneOf(at(s, gap-1), `:=>\`) {
		i = gap
	}
	label := behind(s, i)
	for _, end := range [...]string{". ", ", ", "; ", "。", "，", "]"} {
		if cut := strings.LastIndex(label, end); cut >= 0 {
			label = label[cut+len(end):]
		}
	}
	return label
}

// lastMention says which kind of secret the last words of a label speak of: a password, a credential or none.
func lastMention(label string) (role, string) {
	words := splitWords(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			return r
		}
		return ' '
	}, label))
	for n := len(words); n > max(0, len(words)-mentionReach) && !listed(describing, words[n-1]); n-- {
		word := words[n-1]
		r, kind := classify(strings.TrimSuffix(strings.Join(words[max(0, n-2):n], "_"), "s"))
		switch {
		case word == "pass" && n == len(words), r == password && word != "passes", listed(" clave sandi ", word), containsAny(word, foreignPasswords...):
			return password, "PASSWORD"
		case r == credential, r == looseToken && kind != "API_KEY":
			return credential, kind
		case containsAny(word, foreignKeys...):
			return credential, "API_KEY"
		}
	}
	return ordinary, ""
}
