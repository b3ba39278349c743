package item

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"rockpool/modules/jsonout"
)

// A Record is what a line of the store holds.
type Record struct {
	Item
	// IsItem is false for a line that is blank, damaged or of an unknown kind.
	IsItem bool
	// NotUTF8 is set if the line has other bytes. They are read as U+FFFD.
	NotUTF8 bool
	// RawSecrets is set if the line has secrets that [WithoutRawSecrets] removes.
	RawSecrets bool
	// EmbeddingAt, unless zero, is where the line's last field starts, which is
	// the replaced plugin's embedding. The record is whole with a "}" there.
	EmbeddingAt int
}

const (
	byteOrderMark  = "\uFEFF"
	embeddingField = `,"embedding":[`
	matchesPath    = "item.meta.redaction.matches"
)

// ParseRecord reads a line of the store. The item shares memory with it.
func ParseRecord(line string) Record {
	var record Record
	embeddingAt := embeddingStart(line)
	if embeddingAt > 0 {
		line = line[:embeddingAt] + "}"
	}
	if record.NotUTF8 = !utf8.ValidString(line); record.NotUTF8 {
		line = strings.ToValidUTF8(line, "\uFFFD")
	}
	if line = strings.TrimPrefix(line, byteOrderMark); !gjson.Valid(line) {
		return record
	}
	record.EmbeddingAt = embeddingAt
	var hasID, hasText, hasDate bool
	gjson.Get(line, "item").ForEach(func(key, value gjson.Result) bool {
		isString := value.Type == gjson.String
		switch key.Str {
		case "id":
			record.ID, hasID = value.Str, isString
		case "text":
			record.Text, hasText = value.Str, isString
		case "createdAt":
			record.CreatedAt, hasDate = value.Str, isString
		case "kind":
			record.Kind = strings.ToLower(strings.TrimSpace(value.Str))
		case "expiresAt":
			record.ExpiresAt = value.Str
		case "tags":
			value.ForEach(func(_, tag gjson.Result) bool {
				if tag.Type == gjson.String {
					record.Tags = append(record.Tags, tag.Str)
				}
				return true
			})
		case "meta":
			record.Project = value.Get("project").Str
			record.RawSecrets = strings.Contains(value.Raw, `"match"`) && WithoutRawSecrets(line) != line
		}
		return true
	})
	record.IsItem = hasID && hasText && hasDate && isKind(record.Kind)
	return record
}

// embeddingStart steps back over an embedding, which is most of an old line and
// would take most of the time to parse.
func embeddingStart(line string) int {
	numbers, closed := strings.CutSuffix(strings.TrimRight(line, " \r\n"), "]}")
	at := len(numbers)
	for at > 0 && (numbers[at-1]-'+' <= '9'-'+' || numbers[at-1] == 'e') {
		at--
	}
	if !closed || !strings.HasSuffix(numbers[:at], embeddingField) {
		return 0
	}
	return at - len(embeddingField)
}

// WithoutRawSecrets drops the copies of secrets that early versions of the
// replaced plugin stored with each redaction. All else stays as it is.
func WithoutRawSecrets(line string) string {
	matches := gjson.Get(line, matchesPath)
	if !matches.IsArray() || matches.Index == 0 {
		return line
	}
	var cleaned []string
	found := false
	for _, match := range matches.Array() {
		if !match.IsObject() || !match.Get("match").Exists() {
			cleaned = append(cleaned, match.Raw)
			continue
		}
		var fields []string
		match.ForEach(func(key, value gjson.Result) bool {
			if key.Str != "match" {
				fields = append(fields, key.Raw+":"+value.Raw)
			}
			return true
		})
		cleaned, found = append(cleaned, "{"+strings.Join(fields, ",")+"}"), true
	}
	if !found {
		return line
	}
	return line[:matches.Index] + "[" + strings.Join(cleaned, ",") + "]" + line[matches.Index+len(matches.Raw):]
}

// AppendRecord appends the item as a line of the store.
func (it *Item) AppendRecord(line []byte) []byte {
	fields := jsonout.Object(nil).Text("id", it.ID).Text("kind", it.Kind).Text("text", it.Text).Text("createdAt", it.CreatedAt).
		List("tags", it.Tags).
		Object("source", jsonout.Object(nil).Text("channel", it.Source.Channel).Text("from", it.Source.From).
			Text("conversationId", it.Source.ConversationID).Text("messageId", it.Source.MessageID)).
		Object("meta", jsonout.Object(nil).Object("redaction", it.redaction()).Text("project", it.Project))
	return append(jsonout.Object(nil).Object("item", fields).AppendTo(line), '\n')
}

func (it *Item) redaction() jsonout.Object {
	if len(it.Redacted) == 0 {
		return nil
	}
	var matches []jsonout.Object
	for _, match := range it.Redacted {
		matches = append(matches, jsonout.Object(nil).Text("rule", strings.ToLower(match.Kind)).Int("count", int64(match.Count)))
	}
	return jsonout.Object(nil).Bool("hadSecrets", true).Objects("matches", matches)
}
