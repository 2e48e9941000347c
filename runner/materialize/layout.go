package materialize

import (
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

// shorthands are the config keys that stand for one of a table's properties.
var shorthands = []struct{ key, property string }{{"file_format", "format"}, {"table_format", "type"}}

// readLayout reads how the node's table or view is to be stored.
func (a *Asset) readLayout() (layout engine.Layout, err error) {
	config := a.Node.Config()
	layout.Unlogged, layout.ViewSecurity = config.Bool("unlogged", false), config.String("view_security")
	layout.GracePeriod = config.String("grace_period")
	for _, property := range config.Map.Map("properties") {
		layout.Properties = append(layout.Properties, data.Entry{Key: strings.ToLower(property.Key), Value: property.Value})
	}
	for _, shorthand := range shorthands {
		value := config.String(shorthand.key)
		if value == "" {
			continue
		}
		if layout.Properties.Get(shorthand.property) != nil {
			return layout, outcome.FailAtKey(a.Node, shorthand.key, diag.BadValue,
				"'%s' has both %s and the property %s; keep one", a.Node.DisplayName(), shorthand.key, shorthand.property)
		}
		layout.Properties = layout.Properties.With(shorthand.property, a.DB.Dialect.QuoteString(value))
	}
	if layout.ViewSecurity != "" && layout.ViewSecurity != "definer" && layout.ViewSecurity != "invoker" {
		return layout, outcome.FailAtKey(a.Node, "view_security", diag.BadValue, "view_security can't be '%s': use definer or invoker", layout.ViewSecurity)
	}
	return layout, nil
}
