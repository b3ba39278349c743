package redact

import "strings"

// passwordFlags are the short flags by which programs take a password. With attached, no space follows the flag.
var passwordFlags = [...]struct {
	flag     string
	attached bool
	programs []string
}{
	{"-p", true, []string{"mysql", "mariadb", "7z ", "rar "}},
	{"-p", false, []string{"sshpass ", " login ", "mongosh ", "mongo "}},
	{"-P", false, []string{"zip ", "sqlcmd ", "mosquitto_", "ipmitool "}}, //nolint:misspell // a program
	{"-a", false, []string{"redis-cli "}},
	{"-k", false, []string{"openssl "}},
	{"-K", false, []string{"openssl "}},
	{"-w", false, []string{"ldap", "-generic-password "}},
	{"-storepass", false, []string{"keytool ", "jarsigner "}},
}

// flagValue finds the password after a command-line flag that starts at s[i] and is no secret's name.
func flagValue(s string, i int) secret {
	if !isSpace(at(s, i-1)) {
		return secret{}
	}
	if hasAnyPrefix(s[i:], "-u ", "--user ") {
		return loginPassword(s, skipBlanks(s, span(s, i, longestName, isURLSafe)))
	}
	for _, f := range passwordFlags {
		end := i + len(f.flag)
		if strings.HasPrefix(s[i:], f.flag) && f.attached != isBlank(at(s, end)) && containsAny(behind(s, i), f.programs...) && at(s, skipBlanks(s, end)) != '-' {
			return secretValue(s, skipBlanks(s, end), password, "PASSWORD", literal)
		}
	}
	return secret{}
}

// loginPassword finds the password in curl's "user:password".
func loginPassword(s string, i int) secret {
	colon := span(s, i, window, func(c byte) bool { return !isSpace(c) && c != ':' })
	if at(s, colon) != ':' || token(s, i).found() || !containsAny(s[max(0, i-window):i], "curl", "wget") {
		return secret{}
	}
	return secretValue(s, colon+1, password, "PASSWORD", literal)
}

// sqlPassword finds the quoted password after PASSWORD or IDENTIFIED BY, which ends at s[i].
func sqlPassword(s string, i int) secret {
	value, before := skipBlanks(s, i), strings.ToLower(behind(s, i))
	if at(s, value) != '\'' || !hasAnySuffix(before, "identified by", "password") || !containsAny(before, "identified ", "create ", "alter ") {
		return secret{}
	}
	return secretValue(s, value, password, "PASSWORD", literal)
}

// pgpassPassword finds the password in the line "host:port:database:user:password", whose first colon is s[i].
func pgpassPassword(s string, i int) secret {
	host, port := spanBack(s, i, window, func(c byte) bool { return isDotted(c) || c == '*' }), span(s, i+1, 5, isDigit)
	if oneOf(at(s, host-1), ":[") || !strings.HasPrefix(s[i:], ":*:") && (port-i <= 4 || at(s, port) != ':') {
		return secret{}
	}
	end := span(s, i, window, func(c byte) bool { return !isSpace(c) && c != '`' })
	fields := strings.SplitN(s[i+1:end], ":", 4)
	if len(fields) < 4 || all(fields[1]+fields[2], isHex) || strings.HasPrefix(fields[3], "*:") || !isSecret(fields[3], password, literal) {
		return secret{}
	}
	return secret{end - len(fields[3]), end, "PASSWORD"}
}
