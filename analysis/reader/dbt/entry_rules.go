package dbt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	y "runnel/analysis/yamldoc"
)

// These are the rules of dbt's parser that look at several keys of one entry.

func checkMeta(entry *y.Node, _ y.Place) []diag.Diagnostic {
	if len(entry.Get("meta").Map()) == 0 || len(entry.Get("config").Get("meta").Map()) == 0 {
		return nil
	}
	return refusal(entry.Key("meta"), "dbt refuses 'meta' both here and under 'config': move these keys under 'config'")
}

func checkLatestVersion(model *y.Node, _ y.Place) []diag.Diagnostic {
	if latest := model.Get("latest_version"); latest.Is(y.Scalar) && model.Get("versions").Is(y.Null) {
		return refusal(latest, "The model lists no versions, so it can have no latest one")
	}
	return nil
}

// checkPrimaryKeys wants one primary key, on a column or on the model.
func checkPrimaryKeys(model *y.Node, _ y.Place) []diag.Diagnostic {
	if model.Get("versions") != nil {
		return nil
	}
	isPrimary := func(constraint *y.Node) bool { return constraint.Get("type").String() == "primary_key" }
	hasOne := slices.ContainsFunc(model.Get("constraints").Items(), isPrimary)
	for _, column := range model.Get("columns").Items() {
		constraints := column.Get("constraints").Items()
		at := slices.IndexFunc(constraints, isPrimary)
		if at >= 0 && hasOne && model.Get("config").Get("contract").Get("enforced").Bool(false) {
			return refusal(constraints[at].Get("type"), "The model has a primary key already. One of several columns goes under the model's own constraints")
		}
		hasOne = hasOne || at >= 0
	}
	return nil
}

func checkTimeSpine(model *y.Node, _ y.Place) []diag.Diagnostic {
	named := model.Get("time_spine").Get("standard_granularity_column")
	if !named.Is(y.String) || named.IsTemplate() || model.Get("versions") != nil {
		return nil
	}
	columns := model.Get("columns").Items()
	at := slices.IndexFunc(columns, func(column *y.Node) bool { return column.Get("name").String() == named.Text })
	if at < 0 || columns[at].Get("granularity").Is(y.Null) {
		return refusal(named, "The time spine's column '%s' must be listed under 'columns', with a granularity", named.Text)
	}
	return nil
}

func checkForeignKey(constraint *y.Node, _ y.Place) []diag.Diagnostic {
	to := constraint.Get("to")
	if constraint.Get("type").String() != "foreign_key" || !to.Is(y.Scalar) || strings.Contains(to.Text, "(") || to.IsTemplate() {
		return nil
	}
	return refusal(to, "'to' must be a call, as in ref('%s')", to.Text)
}

func checkOwner(owner *y.Node, _ y.Place) []diag.Diagnostic {
	if owner.Is(y.Mapping) && owner.Get("name") == nil && owner.Get("email") == nil {
		return looseness(owner, "dbt needs a name or an email for an owner")
	}
	return nil
}

func checkRowsFormat(fixture *y.Node, _ y.Place) []diag.Diagnostic {
	rows, format := fixture.Get("rows"), cmp.Or(fixture.Get("format").String(), "dict")
	switch {
	case format == "dict" && rows.Is(y.String) && !rows.IsTemplate():
		return refusal(rows, "Rows in the format 'dict' are a list. For text, set 'format' to csv or sql")
	case (format == "csv" || format == "sql") && rows.Is(y.List) && len(rows.Items()) > 0:
		return refusal(rows, "Rows in the format '%s' are text, not a list", format)
	}
	return nil
}

// checkTests looks at a list of generic tests.
func checkTests(tests *y.Node, _ y.Place) (found []diag.Diagnostic) {
	if len(tests.Items()) == 1 && tests.Items()[0].Is(y.String) {
		return nil
	}
	seen := map[string]bool{}
	for _, use := range tests.Items() {
		name, settings := use, (*y.Node)(nil)
		for key, value := range use.Entries {
			name, settings = key, value
		}
		switch {
		case use.Get("test_name") != nil:
		case use.Is(y.Mapping) && settings.Is(y.Null):
			found = append(found, looseness(name, "dbt refuses a colon with no settings after the test '%s'", name.String())...)
		case settings != nil:
			found = append(found, checkTestSettings(settings)...)
		}
		// Of two tests that are written alike, config may still switch one off.
		if !use.Is(y.String) && (use.Get("test_name") != nil || settings.Get("config") != nil || settings.Get("enabled") != nil) {
			continue
		}
		written := use.String()
		if use.Is(y.Mapping) {
			written = fmt.Sprint(use.Data())
		}
		if seen[written] {
			found = append(found, refusal(name, "The test '%s' is listed twice", name.String())...)
		}
		seen[written] = true
	}
	return found
}

func checkTestSettings(settings *y.Node) (found []diag.Diagnostic) {
	for key := range settings.Get("config").Entries {
		if beside := settings.Key(key.Text); beside != nil && slices.Contains(testConfigKeys, key.Text) {
			found = append(found, refusal(beside, "dbt refuses '%s' both here and under 'config'", key.Text)...)
		}
	}
	if key := cmp.Or(settings.Key("model"), settings.Get("arguments").Key("model")); key != nil {
		found = append(found, refusal(key, "A test gets its 'model' from the entry that it stands in, so that can't be an argument")...)
	}
	return found
}
