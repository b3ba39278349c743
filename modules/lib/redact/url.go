package redact

import "strings"

// webhooks are addresses whose remainder is the secret.
var webhooks = [...]struct{ address, kind string }{
	{"hooks.slack.com/services/", "SLACK_WEBHOOK"},
	{"hooks.slack.com/workflows/", "SLACK_WEBHOOK"},
	{"hooks.slack.com/triggers/", "SLACK_WEBHOOK"},
	{"discord.com/api/webhooks/", "DISCORD_WEBHOOK"},
	{"discordapp.com/api/webhooks/", "DISCORD_WEBHOOK"},
	{"webhook.office.com/webhookb2/", "TEAMS_WEBHOOK"},
	{"outlook.office.com/webhook/", "TEAMS_WEBHOOK"},
	{"hooks.zapier.com/hooks/catch/", "ZAPIER_WEBHOOK"},
	{"open.feishu.cn/open-apis/bot/v2/hook/", "FEISHU_WEBHOOK"},
}

// urlSecret finds the login or the webhook secret of the URL whose "://" ends at s[i].
func urlSecret(s string, i int) secret {
	url := s[i:span(s, i, window, inURL)]
	for _, hook := range webhooks {
		host, path, ok := strings.Cut(url, hook.address)
		if ok && all(host, isDotted) && looksGenerated(path) {
			start := i + len(host) + len(hook.address)
			end := span(s, start, unlimited, func(c byte) bool { return isURLSafe(c) || c == '/' || c == '@' })
			return secret{start, end, hook.kind}
		}
	}
	return urlLogin(s, i)
}

func urlLogin(s string, i int) secret {
	url := s[i:span(s, i, window, func(c byte) bool { return !isSpace(c) && c != '"' })]
	userEnd := strings.IndexAny(url, ":/?#[")
	if userEnd < 0 || url[userEnd] != ':' {
		if user, _, ok := strings.Cut(url, "@"); ok && isTokenUser(user) {
			return knownOr(s, secret{i, i + len(user), "TOKEN"})
		}
		return secret{}
	}
	rest := url[userEnd+1:]
	port := span(rest, 0, 5, isDigit)
	end := strings.IndexByte(rest, '@')
	if end < 0 || port > 0 && oneOf(at(rest, port), "/?,") && isWords(rest[:end]) || strings.Contains(rest[:end], "://") {
		return secret{}
	}
	// A password may hold an @ of its own: the host follows the last one before the path.
	for !startsWithHost(rest[end+1:]) && strings.Contains(rest[end+1:], "@") {
		end += 1 + strings.IndexByte(rest[end+1:], '@')
	}
	start := i + userEnd + 1
	switch {
	case isTokenUser(url[:userEnd]):
		return knownOr(s, secret{i, start + end, "TOKEN"})
	case end == 0 || isStandIn(rest[:end]):
		return secret{}
	}
	return knownOr(s, secret{start, start + end, "PASSWORD"})
}

func startsWithHost(s string) bool {
	end := span(s, 0, window, func(c byte) bool { return isDotted(c) && !isUpper(c) || c == ':' })
	return end >= 2 && oneOf(at(s, end), "/?,")
}

func isTokenUser(user string) bool {
	return len(user) >= 20 && all(user, isURLSafe) && looksGenerated(user)
}

// knownOr names hit after the token that it starts with, if there is one.
func knownOr(s string, hit secret) secret {
	if known := token(s, hit.start); known.found() {
		hit.kind = known.kind
	}
	return hit
}

// addressLabels stand before an address or a package, as in "mailto:sam1@example.com".
const addressLabels = " mailto email mail from to cc bcc sip sips xmpp acct contact author owner user group serviceaccount npm jsr github "

// bareLogin finds the password in "user:password@host" with no scheme before it, whose @ is s[i].
func bareLogin(s string, i int) secret {
	login := s[spanBack(s, i, window, inURL):i]
	colon := strings.LastIndexByte(login, ':')
	host := s[i+1 : span(s, i+1, window, isDotted)]
	if colon <= 0 || colon == len(login)-1 || containsAny(login, "://", marker) || host == "" || strings.HasPrefix(host, "sha") ||
		strings.Contains(s[i+1:span(s, i, window, inURL)], "@") {
		return secret{}
	}
	user, pass := strings.ToLower(login[spanBack(login, colon, longestName, isDotted):colon]), login[colon+1:]
	likely := listed(" tcp unix ", host) || listed(" admin root postgres ", user) || has(pass, isLetter) && has(pass, isDigit) && all(pass, isAlnum)
	if user == "" || isStandIn(pass) || !looksLikePassword(pass) && (!likely || listed(addressLabels, user)) {
		return secret{}
	}
	return secret{i - len(pass), i, "PASSWORD"}
}
