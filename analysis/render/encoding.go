package render

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/jinja"
	"runnel/analysis/yamldoc"
)

func toJSON(c *jinja.Call) jinja.Value {
	return c.JSON(c.Need(0, "value"), c.Flag(2, "sort_keys", false), -1)
}

func toYAML(c *jinja.Call) jinja.Value {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(toJSON(c).(string)), &document); err != nil {
		return c.Arg(1, "default", nil)
	}
	useBlockStyle(&document)
	written, err := yaml.Dump(&document, yaml.WithIndent(2), yaml.WithCompactSeqIndent())
	if err != nil {
		return c.Arg(1, "default", nil)
	}
	return string(written)
}

func useBlockStyle(n *yaml.Node) {
	n.Style = 0
	for _, child := range n.Content {
		useBlockStyle(child)
	}
}

// decoder makes fromjson or fromyaml, which give their default for text that does not parse.
func decoder(parse func(string) (any, bool)) *jinja.Func {
	return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
		written := c.Text(0, "string", c.Text(-1, "value", ""))
		if unknown := c.UnknownIn(written); unknown != nil {
			return unknown
		}
		if c.Spend(len(written)) {
			if value, ok := parse(written); ok {
				return jinja.FromData(value)
			}
		}
		return c.Arg(1, "default", nil)
	})
}

func parseYAML(written string) (any, bool) {
	document, problems := yamldoc.Parse("", written)
	return document.Data(), !diag.HasErrors(problems)
}

// parseJSON keeps the order of keys.
func parseJSON(written string) (any, bool) {
	if !json.Valid([]byte(written)) {
		return nil, false
	}
	tokens := json.NewDecoder(strings.NewReader(written))
	tokens.UseNumber()
	return readJSON(tokens), true
}

// readJSON reads one value from text that is known to be valid.
func readJSON(tokens *json.Decoder) any {
	token, _ := tokens.Token()
	if number, isNumber := token.(json.Number); isNumber {
		if whole, err := number.Int64(); err == nil {
			return whole
		}
		fraction, _ := number.Float64()
		return fraction
	}
	if _, opens := token.(json.Delim); !opens {
		return token
	}
	items := []any{}
	for tokens.More() {
		items = append(items, readJSON(tokens))
	}
	if end, _ := tokens.Token(); end == json.Delim(']') {
		return items
	}
	object := make(data.Map, len(items)/2)
	for i := range object {
		object[i] = data.Entry{Key: data.String(items[2*i]), Value: items[2*i+1]}
	}
	return object
}
