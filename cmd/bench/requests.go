package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"time"

	"runnel/analysis/text"
	"runnel/cmd/bench/generate"
	"runnel/lsp/lsptest"
)

func init() { suites["requests"] = requests }

// requestSamples is how many models each kind of request is timed in.
const requestSamples = 300

var (
	refName    = regexp.MustCompile(`\bref\(\s*['"]()\w`)
	typedRef   = regexp.MustCompile(`\bref\(\s*['"]\w{8}()`)
	macroName  = regexp.MustCompile(`\{\{-?\s*()\w`)
	columnName = regexp.MustCompile(`(?m)^\s+,?\s*(?:\w+\.)?()[a-z_]\w*(?:,|\s+(?i:as)\s+\w+,?)?$`)
	anywhere   = regexp.MustCompile(`\A()`)
)

// requestKind is sent at a random place where the group of a pattern matches.
type requestKind struct {
	name, method string
	at           *regexp.Regexp
}

var requestKinds = []requestKind{
	{"hover on a column", "hover", columnName},
	{"hover on a ref", "hover", refName},
	{"completion of a column", "completion", columnName},
	{"completion of a ref", "completion", refName},
	{"completion of a ref, 8 letters typed", "completion", typedRef},
	{"completion in Jinja", "completion", macroName},
	{"definition of a column", "definition", columnName},
	{"definition of a ref", "definition", refName},
	{"signature help", "signatureHelp", refName},
	{"highlights", "documentHighlight", columnName},
	{"document symbols", "documentSymbol", anywhere},
	{"folding", "foldingRange", anywhere},
	{"semantic tokens", "semanticTokens/full", anywhere},
	{"inlay hints", "inlayHint", anywhere},
	{"code actions", "codeAction", columnName},
	{"code lenses", "codeLens", anywhere},
	{"call hierarchy", "prepareCallHierarchy", refName},
	{"references of a model", "references", refName},
	{"references of a column", "references", columnName},
	{"rename of a model", "rename", refName},
	{"rename of a column", "rename", columnName},
	{"workspace symbols", "", anywhere},
}

// requests times each kind of request through stdio, from sending it to having its whole answer.
func requests(ctx context.Context, b *bench) error {
	var dirs []string
	for _, size := range b.sizes {
		dir, _, err := b.generate(generate.Spec{Models: size})
		if err != nil {
			return err
		}
		dirs = append(dirs, dir)
	}
	heading, rows := []any{"Request"}, make([][]any, len(requestKinds))
	for _, dir := range append(dirs, b.projects...) {
		for _, v := range b.versions() {
			times, err := v.timeRequests(ctx, dir)
			if err != nil {
				return err
			}
			heading = append(heading, filepath.Base(dir)+", "+v.name)
			for i := range rows {
				rows[i] = append(rows[i], medianAndP95(times[i]))
			}
		}
	}
	table("Requests, median / p95", heading...)
	for i, kind := range requestKinds {
		row(append([]any{kind.name}, rows[i]...)...)
	}
	return nil
}

func (b *bench) timeRequests(ctx context.Context, dir string) (times [][]time.Duration, err error) {
	client, err := lsptest.Exec(ctx, exec.CommandContext(ctx, b.runnel, "lsp"), lsptest.Options{Root: dir})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, client.Close(ctx)) }()
	files, err := client.ModelFiles()
	if err != nil {
		return nil, err
	}
	random, times := rand.New(rand.NewPCG(b.seed, 0)), make([][]time.Duration, len(requestKinds))
	// Each kind has a pass of its own, so that it does not pay for collecting another's garbage.
	for i, kind := range requestKinds {
		for range requestSamples {
			file := files[random.IntN(len(files))]
			if err := errors.Join(client.Open(ctx, file), client.Settle(ctx, file)); err != nil {
				return nil, err
			}
			if places := kind.at.FindAllStringSubmatchIndex(client.Text(file), -1); len(places) > 0 {
				took, err := kind.send(ctx, client, file, places[random.IntN(len(places))][2])
				if err != nil {
					return nil, fmt.Errorf("%s in %s: %w", kind.name, file, err)
				}
				times[i] = append(times[i], took)
			}
			if err := errors.Join(client.CloseFile(ctx, file), client.Settle(ctx, file)); err != nil {
				return nil, err
			}
		}
	}
	return times, nil
}

func (k requestKind) send(ctx context.Context, client *lsptest.Client, file string, offset int) (time.Duration, error) {
	method, params, within := "textDocument/"+k.method, client.At(file, offset), text.SpanOf(offset, offset)
	if k.at == anywhere {
		within = text.SpanOf(0, len(client.Text(file)))
	}
	params["range"], params["context"], params["newName"] = client.Range(file, within), lsptest.Params{}, "a_new_name"
	if k.method == "" {
		method, params = "workspace/symbol", lsptest.Params{"query": path.Base(file)[:min(len(path.Base(file)), 6)]}
	}
	started := time.Now()
	err := client.Call(ctx, method, params, new(json.RawMessage))
	if took := time.Since(started); err == nil || k.method == "rename" && lsptest.IsRefusal(err) {
		return took, nil
	}
	return 0, err
}
