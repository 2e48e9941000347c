// Package mcp serves a project to coding agents over the Model Context Protocol, from the same live snapshot as the editor.
package mcp

import (
	"context"
	"fmt"
	"io"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/incremental"
	"runnel/lsp/live"
	"runnel/runner/engine"
)

// Config says which project to serve, and what an agent may do with its database.
type Config struct {
	Version, Root string
	Options       project.Options
	Open          engine.Opener
	// AllowRead adds the tools that read the database, and AllowBuild those and the one that writes to it.
	AllowRead, AllowBuild bool
}

const instructions = `Runnel keeps this SQL project compiled, and sees each saved file at once. Before you write SQL, call describe
for the columns and grain of what it reads. After each edit, call check. Values of environment variables show as *****.`

type server struct {
	Config
	project *live.Project
	// secrets are masked in every answer.
	secrets []string
	// looking is held while a tool takes its snapshot, so that none sees another's unsaved text.
	// It guards searcher too.
	looking  sync.Mutex
	searcher searcher

	mutex sync.Mutex // guards findings
	// findings are by file, for the files that have any.
	findings map[string][]diag.Diagnostic
}

// Serve answers one client until its input ends.
func Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser, config Config) error {
	s := &server{Config: config, findings: map[string][]diag.Diagnostic{}}
	options, secrets, err := guardEnvironment(ctx, config.Root, config.Options)
	if err != nil {
		return err
	}
	s.Options, s.secrets = options, secrets
	s.project = live.Open(config.Root, options, live.Trust(config.AllowRead || config.AllowBuild), s.keepFindings)
	defer s.project.Stop()

	served := sdk.NewServer(&sdk.Implementation{Name: "runnel", Version: config.Version}, &sdk.ServerOptions{Instructions: instructions})
	s.addOfflineTools(served)
	if config.AllowRead || config.AllowBuild {
		s.addReadingTools(served)
	}
	if config.AllowBuild {
		s.addBuildTool(served)
	}
	return served.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
}

func (s *server) keepFindings(update incremental.Update) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, path := range update.Paths {
		if s.findings[path] = lint.File(update.Snapshot, path); len(s.findings[path]) == 0 {
			delete(s.findings, path)
		}
	}
}

// current is the project as it is on disk now.
func (s *server) current(ctx context.Context) (*snapshot.Snapshot, error) {
	s.looking.Lock()
	defer s.looking.Unlock()
	return s.project.CaughtUp(ctx)
}

// effect is what a tool can do outside the server.
type effect uint8

const (
	offline effect = iota
	reads
	writes
)

// paged is the arguments of a tool.
type paged interface{ page() int }

// Paging is the argument that every tool has.
type Paging struct {
	Page int `json:"page,omitempty" jsonschema:"which page of a long answer to give, from 1"`
}

func (p Paging) page() int { return max(p.Page, 1) }

// addTool is the one way in which an answer, or an error, reaches the agent: masked, and then cut into pages.
func addTool[Arguments paged](s *server, to *sdk.Server, name, description string, does effect, answer func(context.Context, Arguments) (string, error)) {
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: does != writes, OpenWorldHint: new(does != offline),
	}}
	sdk.AddTool(to, tool, func(ctx context.Context, _ *sdk.CallToolRequest, arguments Arguments) (*sdk.CallToolResult, any, error) {
		said, err := survive(func() (string, error) { return answer(ctx, arguments) })
		page := arguments.page()
		if err != nil {
			said, page = err.Error(), 1
		}
		said = pageOf(text.Mask(said, s.secrets), page, does != writes)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: said}}, IsError: err != nil}, nil, nil
	})
}

// survive keeps a fault in one tool from ending the server.
func survive(answer func() (string, error)) (said string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a fault in Runnel, which is worth reporting: %v", cause)
		}
	}()
	return answer()
}
