package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rockpool/modules/memory/item"
	"rockpool/modules/memory/store"
	"rockpool/modules/sdk"
)

const (
	defaultHits, maxHits = 5, 20
	defaultRows, maxRows = 10, 50

	endOfNotes = "[End of notes.]"
)

type searchArgs struct {
	Query, Project, Since, Until string
	Tags                         []string
	Limit                        int
}

func (a searchArgs) filter() (filter store.Filter, err error) {
	filter = store.Filter{Tags: a.Tags, Project: a.Project}
	if a.Since != "" {
		if filter.First, _, err = item.Period(a.Since); err != nil {
			return filter, fmt.Errorf("since is %w", err)
		}
	}
	if a.Until != "" {
		if _, filter.Last, err = item.Period(a.Until); err != nil {
			return filter, fmt.Errorf("until is %w", err)
		}
		if filter.Last < filter.First {
			return filter, errors.New("until is before since; swap them")
		}
	}
	return filter, nil
}

type searchData struct {
	Hits    []hitData `json:"hits"`
	Partial bool      `json:"partial"`
}

type hitData struct {
	Score     float64  `json:"score"`
	Weak      bool     `json:"weak,omitempty"`
	ID        string   `json:"id"`
	CreatedAt string   `json:"createdAt"`
	Tags      []string `json:"tags,omitempty"`
	Project   string   `json:"project,omitempty"`
	Text      string   `json:"text"`
}

func searchTool(call *sdk.Call, args searchArgs) (sdk.Result, error) {
	if args.Limit < 1 {
		args.Limit = defaultHits
	}
	filter, err := args.filter()
	if err != nil {
		return sdk.Result{}, err
	}
	var hits []store.Hit
	if args.Query = strings.TrimSpace(args.Query); args.Query != "" {
		hits, err = memory().Search(call, args.Query, filter, min(args.Limit, maxHits))
	} else if filter.Narrows() {
		hits, err = memory().Newest(call, filter, min(args.Limit, maxHits))
	}
	data := make([]hitData, len(hits))
	for i, hit := range hits {
		data[i] = hitData{math.Ceil(hit.Score*1e4) / 1e4, hit.Weak, hit.ID, hit.CreatedAt, hit.Tags, hit.Project, hit.Text}
	}
	text := results(args.Query, filter, hits, func(hit *store.Hit) string {
		return "[id:" + hit.ID + "] " + score(hit) + " [" + hit.Day() + "]" + badges(&hit.Item) + " " + hit.Text
	})
	if len(text) > sdk.PageChars {
		text = results(args.Query, filter, hits, preview) + "\n\nThe whole notes follow, and end with " + endOfNotes +
			" If you do not see that, they were cut short: search for one of them by its own words, with limit 1.\n\n" + text + "\n" + endOfNotes
	}
	partial := args.Query != "" && memory().Meaning.Waiting() > 0
	return sdk.Result{Text: []string{text + meaningNote(args.Query)}, Data: searchData{data, partial}}, err
}

func searchCommand(call *sdk.Call, args typed) (sdk.Result, error) {
	query := strings.TrimSpace(args.Text)
	limit, ok := parseLimit(args.Limit, defaultHits)
	if query == "" || !ok {
		return refuse("Usage: /search-docs [--tags a,b] [--project p] [--limit N] <query>")
	}
	// As in the replaced plugin, a last number limits. It may as well be a word, as in "room 2".
	if words := strings.Fields(query); args.Limit == "" && len(words) > 1 {
		if n, _ := strconv.Atoi(words[len(words)-1]); n >= 1 && n <= maxHits && strconv.Itoa(n) == words[len(words)-1] {
			limit = n
		}
	}
	hits, err := memory().Search(call, query, args.Filter, min(limit, maxHits))
	return sdk.Result{Text: []string{results(query, args.Filter, hits, preview) + meaningNote(query)}}, err
}

func parseLimit(text string, fallback int) (limit int, ok bool) {
	if text == "" {
		return fallback, true
	}
	limit, _ = strconv.Atoi(text)
	return limit, limit >= 1
}

func preview(hit *store.Hit) string { return row(&hit.Item, score(hit)) }

func results(query string, filter store.Filter, hits []store.Hit, describe func(*store.Hit) string) string {
	switch {
	case missingStore() != "":
		return missingStore()
	case query == "" && !filter.Narrows():
		return "Give query to search, or tags, project, since or until to list the most recent notes."
	case query == "" && len(hits) == 0:
		return "No docs memories match that filter." + damageNote()
	case len(hits) == 0 && filter.Narrows():
		return "No docs memories found for: " + query + "\nOnly the notes that match that filter were searched." + damageNote()
	case len(hits) == 0:
		return "No docs memories found for: " + query + damageNote()
	}
	rows := []string{`Docs memory results for "` + query + `":`}
	if query == "" {
		rows[0] = "The most recent docs memories that match the filter, newest first:"
	}
	for i := range hits {
		rows = append(rows, strconv.Itoa(i+1)+". "+describe(&hits[i]))
	}
	return strings.Join(rows, "\n")
}

func score(hit *store.Hit) string {
	text := "[score:" + strconv.FormatFloat(hit.Score, 'f', 2, 64) + "]"
	if hit.Weak {
		text += " [weak]"
	}
	return text
}

// meaningNote ends an answer that could not use the meaning of every note.
func meaningNote(query string) string {
	if notice := memory().Meaning.Notice("note"); notice != "" && query != "" {
		return "\n\n" + strings.TrimSpace(notice)
	}
	return ""
}

func list(call *sdk.Call, args typed) (sdk.Result, error) {
	limit, ok := parseLimit(strings.TrimSpace(args.Limit+" "+args.Text), defaultRows)
	if !ok {
		return refuse("Usage: /list-docs [--tags a,b] [--project p] [limit]")
	}
	items, err := memory().Recent(call, args.Filter, min(limit, maxRows))
	switch {
	case missingStore() != "":
		return sdk.Textf("%s", missingStore()), err
	case len(items) == 0 && args.Narrows():
		return sdk.Textf("No docs memories match that filter.%s", damageNote()), err
	case len(items) == 0 && damageNote() != "":
		return sdk.Textf("No docs memories could be read.%s", damageNote()), err
	case len(items) == 0:
		return sdk.Textf("No docs memories stored yet."), err
	}
	var rows, ids []string
	for i, it := range items {
		rows, ids = append(rows, strconv.Itoa(i+1)+". "+row(it, "["+it.Day()+"]")), append(ids, it.ID)
	}
	return sdk.Textf("Docs memories (%d):\n%s%s\n\nUse /forget-doc <id> to delete an item. Full IDs: %s",
		len(items), strings.Join(rows, "\n"), damageNote(), strings.Join(ids, ", ")), err
}

func row(it *item.Item, detail string) string {
	return "[id:" + item.Short(it.ID) + "] " + detail + badges(it) + " " + it.Preview()
}

func badges(it *item.Item) (text string) {
	isDefault := func(tag string) bool { return slices.Contains(settings.DefaultTags, tag) }
	if tags := slices.DeleteFunc(slices.Clone(it.Tags), isDefault); len(tags) > 0 {
		text = " [tags:" + strings.Join(tags, ",") + "]"
	}
	if it.Project != "" {
		text += " [project:" + it.Project + "]"
	}
	return text
}

// missingStore explains a store file that is not there, unless nothing was ever saved in the default place.
func missingStore() string {
	switch {
	case !memory().Missing:
	case memory().Vanished:
		return fmt.Sprintf("The memory store %s is gone: it was there before. Put it back, or set memory.storePath to where it is now.", settings.StorePath)
	case !strings.HasSuffix(settings.StorePath, "/workspace/memory/docs-memory.jsonl"):
		return fmt.Sprintf("The memory store %s does not exist. Check the setting memory.storePath, or start the store with /remember-doc.", settings.StorePath)
	}
	return ""
}

// damageNote goes wherever a person might take an unreadable item for a missing one.
func damageNote() (note string) {
	unreadable, notUTF8 := memory().Damage()
	if unreadable.Count > 0 {
		note = fmt.Sprintf("\n\nThe store has %s, starting at line %d. Nothing there is changed until you mend or remove it.",
			sdk.Plural(unreadable.Count, "unreadable line"), unreadable.First)
	}
	if notUTF8.Count > 0 {
		note += fmt.Sprintf("\n\nThe store has characters that are not UTF-8 on %s, starting at line %d. Save it as UTF-8.",
			sdk.Plural(notUTF8.Count, "line"), notUTF8.First)
	}
	return note
}
