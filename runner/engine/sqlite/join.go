package sqlite

import (
	"fmt"

	"runnel/runner/engine"
)

// FullJoinSQL writes two left joins, because SQLite makes an automatic index for those and none for a full join.
// The offset keeps it from merging a subquery into the join, where an expression could have no index.
func (lite) FullJoinSQL(j engine.FullJoin) string {
	const leftJoin = "select %s from %s %s left join (select * from %s limit -1 offset 0) %s on %s"
	return fmt.Sprintf(leftJoin, j.Items, j.Left, j.LeftAlias, j.Right, j.RightAlias, j.On) + "\nunion all\n" +
		fmt.Sprintf(leftJoin, j.Items, j.Right, j.RightAlias, j.Left, j.LeftAlias, j.On) + " where " + j.LeftIsAbsent
}
