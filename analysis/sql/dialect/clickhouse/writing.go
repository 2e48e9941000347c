package clickhouse

import "runnel/analysis/sql/dialect"

var writing = dialect.Writing{
	Later: "%s + interval %d %s",
}
