package materialize

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// external writes a model's rows to files, and makes its relation a view of them.
func (a *Asset) external(ctx context.Context) error {
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	files, err := renderedFiles(ctx, a.Attempt)
	if err != nil {
		return err
	}
	a.Result.Message = "external"
	return a.commit(ctx, step{}, func(destination *write.Table) error {
		return destination.Export(ctx, a.fill(ctx, query, true), func(staged project.Relation) error {
			reading, err := a.Session.WriteExternal(ctx, a.Node.Relation(), staged, files)
			if err != nil {
				return err
			}
			return a.Session.ReplaceView(ctx, a.Node.Relation(), reading, engine.Layout{})
		})
	})
}

// RegisterExternal gives an external model its view again, if it has none and an earlier run has left its files.
func RegisterExternal(ctx context.Context, a *attempt.Attempt) error {
	relation := a.Node.Relation()
	if kind, err := a.Session.Kind(ctx, relation); err != nil || kind != engine.Missing || a.Settings.External == nil {
		return err
	}
	files, err := renderedFiles(ctx, a)
	if err != nil {
		return err
	}
	reading, err := a.Session.FindExternal(ctx, relation, files)
	if err != nil || reading == "" {
		return err
	}
	if err := a.Session.CreateSchema(ctx, relation); err != nil {
		return err
	}
	return a.Session.ReplaceView(ctx, relation, reading, engine.Layout{})
}

func renderedFiles(ctx context.Context, a *attempt.Attempt) (files settings.External, err error) {
	files = *a.Settings.External
	if files.Location, err = renderText(ctx, a, "location", files.Location); err != nil {
		return files, err
	}
	files.Options = slices.Clone(files.Options)
	for i, option := range files.Options {
		if template, isText := option.Value.(string); isText && err == nil {
			files.Options[i].Value, err = renderText(ctx, a, "options", template)
		}
	}
	return files, err
}

// renderText renders a setting that is no SQL. It passes as a string of SQL, so that none of it is taken for a comment.
func renderText(ctx context.Context, a *attempt.Attempt, key, template string) (string, error) {
	if !strings.Contains(template, "{") {
		return template, nil
	}
	quoted, err := a.Render(ctx, attempt.Rendering{
		Template: attempt.Setting(a.Node, key, "{% set text %}"+template+`{% endset %}'{{ text | replace("'", "''") }}'`),
	})
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(quoted, "'"), "'"), "''", "'"), err
}
