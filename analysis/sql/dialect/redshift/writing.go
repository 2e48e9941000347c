package redshift

import "runnel/analysis/sql/dialect"

var writing = dialect.Writing{
	Later: "dateadd(%[3]s, %[2]d, %[1]s)",
}
