package dbt

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/diag"
	y "runnel/analysis/yamldoc"
)

// These rules find what stops dbt's parser in a file that Runnel can read. A value that is wrong is an error. One that
// is only missing, or is written loosely and can mean one thing, is a warning.

func refusal(at *y.Node, format string, args ...any) []diag.Diagnostic {
	return []diag.Diagnostic{diag.Errorf(diag.DbtRefuses, at.Head(), format, args...)}
}

func looseness(at *y.Node, format string, args ...any) []diag.Diagnostic {
	return []diag.Diagnostic{diag.Warningf(diag.DbtRefuses, at.Head(), format, args...)}
}

// only is for a value of which dbt takes fewer kinds than Runnel.
func only(kinds y.Kind) y.Rule {
	return func(value *y.Node, at y.Place) []diag.Diagnostic {
		if value.Is(kinds | y.Null) {
			return nil
		}
		return looseness(value, "dbt takes %s only as %s, not as %s", at, kinds.Describe(), describeValue(value))
	}
}

func describeValue(value *y.Node) string {
	if value.Is(y.Scalar) && !value.Is(y.String) {
		return value.Text + " with no quotes"
	}
	return value.Kind.Describe()
}

// filled is for a mapping whose keys may be left out, but not left empty.
func filled(keys ...string) y.Rule {
	return func(entry *y.Node, _ y.Place) (found []diag.Diagnostic) {
		for key, value := range entry.Entries {
			if value.Is(y.Null) && slices.Contains(keys, key.Text) {
				found = append(found, looseness(key, "dbt refuses '%s' with nothing under it", key.Text)...)
			}
		}
		return found
	}
}

// needs is for a mapping that dbt refuses without some keys.
func needs(keys ...string) y.Rule {
	return func(entry *y.Node, _ y.Place) (found []diag.Diagnostic) {
		for _, key := range keys {
			if entry.Is(y.Mapping) && entry.Key(key) == nil {
				found = append(found, looseness(entry, "dbt needs '%s' in this entry", key)...)
			}
		}
		return found
	}
}

// eitherOf is for a mapping that may have only one of two keys.
func eitherOf(first, second string) y.Rule {
	return func(entry *y.Node, _ y.Place) []diag.Diagnostic {
		if len(entry.Get(first).Items()) == 0 || len(entry.Get(second).Items()) == 0 {
			return nil
		}
		return refusal(entry.Key(second), "dbt refuses '%s' beside '%s': keep one of the two", second, first)
	}
}

// distinct is for a list whose entries must differ in one key.
func distinct(key string) y.Rule {
	return func(list *y.Node, _ y.Place) (found []diag.Diagnostic) {
		seen := map[string]bool{}
		for _, entry := range list.Items() {
			value := entry.Get(key)
			if seen[value.String()] && value != nil {
				found = append(found, refusal(value, "Two entries have the %s '%s'", key, value.Text)...)
			}
			seen[value.String()] = true
		}
		return found
	}
}

// matching is for text of some form, which the words describe.
func matching(pattern, words string) y.Rule { return inForm(pattern, words, refusal) }

// spelled is matching for a value that only dbt reads.
func spelled(pattern, words string) y.Rule { return inForm(pattern, words, looseness) }

func inForm(pattern, words string, report func(*y.Node, string, ...any) []diag.Diagnostic) y.Rule {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(value *y.Node, at y.Place) []diag.Diagnostic {
		if !value.Is(y.Scalar) || compiled().MatchString(value.Text) {
			return nil
		}
		return report(value, "dbt needs %s to be %s", at, words)
	}
}

// wordOf is one of some words, in any letter case. It is for the values that only dbt acts on.
func wordOf(words ...string) *y.Schema {
	return y.OneOf(words...).Opened().Checked(func(value *y.Node, at y.Place) []diag.Diagnostic {
		if value.Is(y.Null) || slices.Contains(words, strings.ToLower(value.Text)) {
			return nil
		}
		problem := refusal(value, "%s can't be '%s'", at, value.Text)[0].Suggest(value.Text, value.Span, slices.Values(words))
		return []diag.Diagnostic{problem.WithHelp("Use one of: " + strings.Join(words, ", ") + ".")}
	})
}

// Schemas of which dbt takes less than Runnel.
var (
	strictText  = y.Text.Checked(only(y.String))
	strictTexts = &y.Schema{Kinds: y.Scalar | y.List, Each: strictText, Rules: []y.Rule{only(y.String | y.List)}}
	strictList  = &y.Schema{Kinds: y.Scalar | y.List, Each: strictText, Rules: []y.Rule{only(y.List)}}
	strictBool  = y.Boolean.Or(y.Scalar).Checked(only(y.Bool))
)
