package render

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/template/jinja"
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
	tokens := jsontext.NewDecoder(strings.NewReader(written), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := readJSON(tokens)
	_, after := tokens.ReadToken()
	return value, err == nil && errors.Is(after, io.EOF)
}

func readJSON(tokens *jsontext.Decoder) (any, error) {
	token, err := tokens.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	case '0':
		if whole, err := strconv.ParseInt(token.String(), 10, 64); err == nil {
			return whole, nil
		}
		return strconv.ParseFloat(token.String(), 64)
	case '[':
		return readItems(tokens, ']')
	case '{':
		items, err := readItems(tokens, '}')
		object := make(data.Map, len(items)/2)
		for i := range object {
			object[i] = data.Entry{Key: data.String(items[2*i]), Value: items[2*i+1]}
		}
		return object, err
	}
	return nil, err
}

func readItems(tokens *jsontext.Decoder, closer jsontext.Kind) ([]any, error) {
	items := []any{}
	for tokens.PeekKind() != closer {
		item, err := readJSON(tokens)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := tokens.ReadToken()
	return items, err
}
