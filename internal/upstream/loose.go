package upstream

import (
	"encoding/json"
	"slices"
	"strings"
)

// loose is a JSON object whose writer may have strayed from the specification.
// A field that is missing, or of no usable type, reads as empty.
type loose map[string]any

// looseOf folds the keys, so that default_input_modes reads as defaultInputModes. Of two spellings, the one that sorts first wins.
func looseOf(value any) loose {
	given, _ := value.(map[string]any)
	folded, spelled := make(loose, len(given)), make(map[string]string, len(given))
	for key, field := range given {
		if earlier, taken := spelled[foldKey(key)]; field != nil && (!taken || key < earlier) {
			folded[foldKey(key)], spelled[foldKey(key)] = field, key
		}
	}
	return folded
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func foldKey(key string) string { return separators.Replace(strings.ToLower(key)) }

func (o loose) get(key string) any { return o[foldKey(key)] }

func (o loose) object(key string) loose { return looseOf(o.get(key)) }

// text is cut to at most limit characters.
func (o loose) text(key string, limit int) string { return textOf(o.get(key), limit) }

func (o loose) flag(key string) bool {
	return o.get(key) == true || strings.EqualFold(o.text(key, maxLabel), "true")
}

// list takes a lone value for a list of one.
func (o loose) list(key string) []any {
	switch value := o.get(key).(type) {
	case nil:
		return nil
	case []any:
		return value
	default:
		return []any{value}
	}
}

// texts returns at most count different texts, of at most limit characters each.
func (o loose) texts(key string, count, limit int) []string {
	var texts []string
	for _, item := range o.list(key) {
		if text := textOf(item, limit); text != "" && len(texts) < count && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (o loose) labels(key string) []string { return o.texts(key, maxLabels, maxLabel) }

func textOf(value any, limit int) string {
	var text string
	switch value := value.(type) {
	case string:
		text = strings.TrimSpace(strings.ReplaceAll(value, "\x00", ""))
	case json.Number:
		text = value.String()
	}
	for end := range text {
		if limit--; limit < 0 {
			return strings.TrimSpace(text[:end])
		}
	}
	return text
}
