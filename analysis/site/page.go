package site

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"maps"
	"slices"
	"strings"
)

// The explorer in it is the VS Code panel's. The bundle is committed, so that building Runnel needs no Node.
var (
	//go:embed page/page.js
	pageScript string
	//go:embed page/page.css
	pageStyle string
)

const generatorTag = `<meta name="generator" content="runnel">`

// The policy runs our script and the parts that it adds, and nothing else.
const pageHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
` + generatorTag + `
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; img-src data:; script-src %s 'strict-dynamic'; style-src %s">
<link rel="icon" href="data:,">
<title>%s</title>
<style>%s</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
`

// IsIndex reports whether a file is a page that Build made.
func IsIndex(content []byte) bool { return bytes.Contains(content, []byte(generatorTag)) }

// writePage writes the page, with the JSON of any parts in it. encoding/json escapes every '<', so none can end its element.
func writePage(to io.Writer, title string, outline *outline, parts map[string][]byte) error {
	encoded, err := json.Marshal(outline)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(to)
	fmt.Fprintf(w, pageHead, sourceHash(pageScript), sourceHash(pageStyle), html.EscapeString(title), pageStyle)
	const dataElement = "<script id=%q type=\"application/json\">%s</script>\n"
	fmt.Fprintf(w, dataElement, "outline", encoded)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		fmt.Fprintf(w, dataElement, name, parts[name])
	}
	fmt.Fprintf(w, "<script>%s</script>\n</body>\n</html>\n", pageScript)
	return w.Flush()
}

// sourceHash hashes text as a browser does, which first turns CRLF into LF.
func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
