package materialize

import (
	"context"
	"fmt"

	"runnel/analysis/project"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// renderChange adds to the recipe's change the parts that templates write.
func (a *Asset) renderChange(ctx context.Context) (change write.Change, err error) {
	recipe := a.Recipe
	change = recipe.change
	if recipe.Macro != "" {
		change.Script = func(delta project.Relation, columns []engine.Column) error {
			return a.runStrategy(ctx, recipe.Macro, delta, columns)
		}
	}
	for _, partition := range recipe.Partitions {
		if partition.Grain != "" {
			partition.SQL, err = a.Render(ctx, attempt.Rendering{
				Template:  attempt.Setting(a.Node, "partition_by", "{{ dbt.date_trunc(runnel_grain, runnel_column) }}"),
				Variables: map[string]any{"runnel_grain": partition.Grain, "runnel_column": partition.SQL},
			})
			if err != nil {
				return change, err
			}
		}
		change.Partitions = append(change.Partitions, partition.SQL)
	}
	return change, nil
}

// strategyCall gives a strategy's macro the arguments that dbt would.
const strategyCall = `{%%- set new_rows = this.incorporate(path={'identifier': runnel_new_rows}, type='table') -%%}
{{ %s({
  'target_relation': this.incorporate(type='table'), 'temp_relation': new_rows, 'unique_key': config.get('unique_key'),
  'dest_columns': adapter.get_columns_in_relation(new_rows) | selectattr('name', 'in', runnel_columns) | list,
  'incremental_predicates': config.get('predicates') or config.get('incremental_predicates'),
}) }}`

// runStrategy has one of the project's macros write the new rows.
func (a *Asset) runStrategy(ctx context.Context, macro string, delta project.Relation, columns []engine.Column) error {
	names := make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return a.Session.EndScripts(ctx, a.Exec(ctx, attempt.Rendering{
		Template:  attempt.Setting(a.Node, "incremental_strategy", fmt.Sprintf(strategyCall, macro)),
		Variables: map[string]any{"runnel_new_rows": delta.Identifier, "runnel_columns": names},
	}))
}
