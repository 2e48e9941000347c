package syntax

// pipes reads the |> operators after a query.
func (p *parser) pipes(query *Query) {
	for links := 1; p.word == "|>"; links++ {
		p.link(links)
		p.usesIf(links == 1, Pipes)
		p.tree.Shorthand = true
		start := p.start()
		p.skipRare(1)
		pipe := &Pipe{Operator: p.word}
		p.pipeOperator(pipe)
		if p.accept("window") {
			pipe.Windows = p.windowDefinitions()
		}
		pipe.Span = p.from(start).Span
		pipe.Span.End = p.start()
		p.seal(pipe)
		query.Pipes = append(query.Pipes, pipe)
	}
}

func (p *parser) pipeOperator(pipe *Pipe) {
	switch {
	case p.accept("as"):
		pipe.Alias = p.ident("an alias")
	case p.acceptAny("select", "extend", "window"):
		p.pipeItems(pipe)
	case p.accept("aggregate"):
		p.pipeAggregate(pipe)
	case p.acceptAny("set", "drop", "rename"):
		for more := true; more; more = p.comma(TrailingSelectComma) {
			pipe.Items = append(pipe.Items, p.columnEdit(pipe.Operator))
		}
	case p.accept("where"):
		pipe.Where = p.expr()
	case p.atJoin():
		rowsSoFar := [...]Join{{At: p.here(), Table: &Bad{p.here()}}}
		pipe.Operator, pipe.Joins = "join", p.moreJoins(rowsSoFar[:], &pipe.Open)[1:]
	case p.atPivot():
		pipe.Operator, pipe.Reshape = "pivot", p.reshaped(p.start(), nil)
	case p.setOperatorLen() > 0:
		pipe.Operator = "union"
		p.pipeArms(pipe)
	case p.accept("distinct"), p.acceptRule("pipe_keeping_columns"), p.modifiers(&pipe.Modifiers, nil):
	default:
		pipe.Open = true
		p.expectRule("pipe_changing_columns")
	}
}

func (p *parser) pipeItems(pipe *Pipe) {
	var list Select
	if pipe.Operator == "select" {
		p.quantifiers(&list)
	}
	p.selectList(&list)
	pipe.Items, pipe.Open = list.Items, list.OpenItems
	pipe.Distinct, pipe.AsStruct, pipe.AsValue = list.Distinct, list.AsStruct, list.AsValue
}

func (p *parser) pipeAggregate(pipe *Pipe) {
	if p.word != "group" {
		pipe.Items = p.sortedItems()
	}
	if p.accept("group") {
		p.acceptAll("and", "order")
		p.expect("by")
		pipe.Keys = p.sortedItems()
	}
}

func (p *parser) sortedItems() (items []Item) {
	for more := true; more; more = p.comma(TrailingSelectComma) {
		if p.peekIs(0, OpRollup, OpCube, "grouping") && p.peekIs(1, "(", "sets") {
			key := p.groupKey()
			items = append(items, Item{At: At{Span: key.Extent()}, Expr: key})
			continue
		}
		item := p.item()
		if item.Style == AliasBare && p.peekIs(-1, "asc", "desc") {
			// That word sorts the rows, and names nothing.
			item.Alias, item.Spelling = Ident{}, nil
			item.Span.End = p.ahead(-2).Span.End
		}
		items = append(items, item)
		p.direction()
	}
	return items
}

// columnEdit reads one entry of SET, DROP or RENAME.
func (p *parser) columnEdit(verb string) Item {
	start := p.start()
	var item Item
	switch verb {
	case "rename":
		return p.item()
	case "drop":
		item.Expr = p.columnName()
	default:
		item.Alias, item.Style = p.ident("a column name"), AliasEquals
		p.expect("=")
		item.Expr = p.expr()
	}
	item.At = p.from(start)
	return finished(p, start, item)
}

// pipeArms reads one set operator and the queries that it takes. The words of the operator stay the pipe's own.
func (p *parser) pipeArms(pipe *Pipe) {
	arm := p.setOperator()
	for more := true; more; more = p.comma(TrailingSelectComma) {
		start := p.start()
		arm.Body = p.operand()
		arm.At = p.from(start)
		spelled := arm
		p.spell(&spelled)
		pipe.Arms = append(pipe.Arms, spelled)
	}
}
