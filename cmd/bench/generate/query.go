package generate

import (
	"fmt"
	"slices"
	"strings"
)

var (
	subjects = strings.Fields("orders members loans payments visits shipments invoices sessions branches products refunds accounts")
	grains   = strings.Fields("daily weekly current history summary enriched cleaned ranked")
	types    = []string{"integer", "double", "varchar", "date"}
	words    = map[string][]string{
		"integer": strings.Fields("count quantity days rank units attempts"),
		"double":  strings.Fields("amount price rate fee balance margin"),
		"varchar": strings.Fields("name status code channel region label"),
		"date":    strings.Fields("opened_on closed_on due_on paid_on seen_on sent_on"),
	}
	// formulas keep a column's type, and its values small.
	formulas = map[string][]string{
		"integer": {"coalesce(%[1]s, 0)", "case when %[1]s > 50 then 50 else %[1]s end", "greatest(%[1]s - 1, 0)"},
		"double":  {"round(%[1]s * 0.9, 2)", "abs(%[1]s) / 2", "coalesce(nullif(%[1]s, 0), 1.5)"},
		"varchar": {"upper(trim(%[1]s))", "case when %[1]s like 'a%%' then 'first' else %[1]s end", "lower(%[1]s)"},
		"date":    {"cast(date_trunc('month', %[1]s) as date)", "max(%[1]s) over (partition by base.id)"},
	}
)

// columnName is unique within a model, because it ends in the column's position.
func (g *generator) columnName(columnType string, position int) string {
	return fmt.Sprintf("%s_%s_%d", strings.TrimSuffix(pick(g, subjects), "s"), pick(g, words[columnType]), position)
}

func (g *generator) addSeed(index int) {
	const rows = 20
	seed := &Model{Name: fmt.Sprintf("raw_%s_%d", pick(g, subjects), index), Columns: []Column{{"id", "integer"}}}
	seed.Path = "seeds/" + seed.Name + ".csv"
	for position := 1; position < g.Columns; position++ {
		columnType := types[position%len(types)]
		seed.Columns = append(seed.Columns, Column{g.columnName(columnType, position), columnType})
	}
	lines := make([][]string, rows+1)
	for _, column := range seed.Columns {
		lines[0] = append(lines[0], column.Name)
		for row := 1; row <= rows; row++ {
			lines[row] = append(lines[row], g.cell(column, row))
		}
	}
	var content strings.Builder
	for _, line := range lines {
		content.WriteString(strings.Join(line, ",") + "\n")
	}
	g.Files[seed.Path] = content.String()
	g.seeds = append(g.seeds, seed)
}

func (g *generator) cell(column Column, row int) string {
	switch {
	case column.Name == "id":
		return fmt.Sprint(row)
	case column.Type == "integer":
		return fmt.Sprint(2 + g.random.IntN(98))
	case column.Type == "double":
		return fmt.Sprintf("%d.25", g.random.IntN(500))
	case column.Type == "date":
		return fmt.Sprintf("2026-%02d-%02d", 1+g.random.IntN(12), 1+g.random.IntN(28))
	}
	return pick(g, grains)
}

// query writes a model's SQL, and sets its columns. Each position keeps its type from model to model.
func (g *generator) query(model *Model) string {
	var sql strings.Builder
	fmt.Fprintf(&sql, "with base as (\n\n    select * from %s\n    where id is not null\n\n),\n\n", g.layout.ref(model.Main))
	items, from := []string{"base.id"}, "base"
	model.Columns = slices.Clone(model.Main.Columns)
	for position := 1; position < len(model.Columns); position++ {
		items = append(items, g.item(&model.Columns[position], position))
	}
	if model.Joined != nil {
		const amount, count = 1, 4
		fmt.Fprintf(&sql, "totals as (\n\n    select\n        id,\n        avg(%s) as mean,\n        cast(count(distinct %s) as integer) as kinds\n    from %s\n    group by id\n\n),\n\n",
			model.Joined.Columns[amount].Name, model.Joined.Columns[2].Name, g.layout.ref(model.Joined))
		items[amount], items[count] = "coalesce(totals.mean, 0) as "+model.Columns[amount].Name, "totals.kinds as "+model.Columns[count].Name
		from += "\n    left join totals on totals.id = base.id"
	}
	fmt.Fprintf(&sql, "final as (\n\n    select\n        %s\n    from %s\n\n)\n\nselect * from final\n", strings.Join(items, ",\n        "), from)
	return sql.String()
}

// item passes a column on, renames it, or computes a new one from it.
func (g *generator) item(column *Column, position int) string {
	value := "base." + column.Name
	switch roll := g.random.IntN(10); {
	case g.Shape == Macros && roll < 8:
		value = g.layout.macro("tidy", value, column.Type)
	case position == 5:
		value = g.layout.macro("rounded", value)
	case roll < 6:
		return value
	case roll < 9:
		value = fmt.Sprintf(pick(g, formulas[column.Type]), value)
	}
	column.Name = g.columnName(column.Type, position)
	return value + " as " + column.Name
}
