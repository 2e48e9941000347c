package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"runnel/analysis/lineage"
)

// The view is the VS Code panel's. Its bundle is committed, so that building Runnel needs no Node.
var (
	//go:embed page/page.js
	pageScript string
	//go:embed page/page.css
	pageStyle string
)

const pageTemplate = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{{.Policy}}">
<title>{{.Project}} lineage</title>
<style>{{.Style}}</style>
</head>
<body>
<script id="view" type="application/json">{{.View}}</script>
<script>{{.Script}}</script>
</body>
</html>
`

// HTML writes a view as one page that loads nothing else.
func HTML(w io.Writer, projectName string, view *lineage.View) error {
	return template.Must(template.New("page").Parse(pageTemplate)).Execute(w, map[string]any{
		"Policy":  "default-src 'none'; script-src " + sourceHash(pageScript) + "; style-src " + sourceHash(pageStyle),
		"Project": projectName,
		"View":    view,
		"Style":   template.CSS(pageStyle),
		"Script":  template.JS(pageScript),
	})
}

// sourceHash hashes text as a browser does, which first turns CRLF into LF.
func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
