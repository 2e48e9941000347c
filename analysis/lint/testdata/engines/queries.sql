-- Positions.
select a, b from t group by 1, 3
select a, b from t group by 0, 1, 2
select a, b from t order by 3
select a, b from t order by 0
select a, b from t order by -1
select a, b from t order by 2.5
select a, b from t order by (3)
select * from t order by 3
select * from t order by 4
select * from t group by 1, 2, 3
select * from t group by 1, 2
select t.*, count(*) as x from t group by 1, 2, 3
select t.*, count(*) as x from t group by 1, 2, 3, 4
select a, b from t group by rollup (1, 2)
select a, b from t group by rollup (1, 2, 3)
select a, b from t group by (1, 2)
select distinct on (3) a, b from t
select distinct on (1) a, b from t order by 1, 2
select distinct on (a) a, b from t order by b
select distinct on (a) a, b from t order by a, c
select rank() over (order by 7) as x from t
select a from t union all select a from u order by 2
select a from t union all select a from u order by 1
select a from t order by 'a'
select a from t group by a, 'x'

-- ORDER BY after a set operation, and after DISTINCT.
select a from t union all select a from u order by nope
select a from t union all select a from u order by a
select a from t union all select a from u order by b
select a from t union all select a from u order by d
select a from t union all select a from u order by t.a
select a from t union all select a from u order by u.a
select a from t union all select a from u order by z.a
select a from t union all select a from u order by a + 1
select a + 1 as x from t union all select a from u order by a + 1
select a as x from t union all select a as y from u order by y
select a as x from t union all select a as y from u order by a
select a as x from t union all select a as y from u order by x
(select a from t) order by b
(select a from t) order by nope
(select a from t limit 1) order by b
select distinct a from t order by b
select distinct a from t order by a + 1
select distinct a as x from t order by a
select distinct a as x from t order by t.a
select distinct a + 1 as x from t order by a + 1
select distinct a + 1 as x from t order by a
select distinct * from t order by b
select distinct b from t group by b order by count(*)
select distinct t.a from t join u on t.a = u.a order by u.a
select a as x, b as x from t order by x
select a as x from t order by x + 1
select b, count(*) as x from t group by b order by x + 1
select b, count(*) as x from t group by b order by case when x > 1 then 1 end
select a + 1 as x from t group by x + 1, a

-- The width of a subquery or a row.
select a from t where a in (select a, d from u)
select a from t where a not in (select * from u)
select a from t where (a, a) in (select a from u)
select a from t where (a, a) in (select a, a as x from u)
select a from t where (a, a) in (select (a, a) from u)
select a from t where (a, a) in (select a, a as x, a as y from u)
select id from n where info in (select a, b from t)
select a from t where a = any (select a, d from u)
select a from t where a = (select a, d from u)
select a from t where (a, a) = (select a, a as x from u)
select a from t where (select a, a as x from u) = (a, a)
select (select a, d from u) as x from t
select (select * from u) as x from t
select (select a, d from u) is null as x from t
select coalesce((select a, d from u), null) as x from t
select array(select a, d from u) as x from t
select (select as struct a, d from u) as x from t
select a from t where exists (select a, d from u)
select a from t where (a, a) = (1, 2, 3)
select a from t where (a, a) in ((1, 2), (1, 2, 3))
select * from (values (1, 2), (3)) as x
select * from (values (1), (2, 3)) as x (p)
select * from (values (1, 2), (3, 4)) as x (p, q, r)
select * from (select a, b from t) as x (p, q, r)
select * from (select a, b from t) as x (p)
select 1 as y from t as x (p, q, r, s)
with x (p, q, r) as (select a, b from t) select p from x
with x (p) as (select a, b from t) select p from x
select a, b from t union all select a from u
select a from t except select a, d from u

-- Names given twice.
with x as (select a from t), x as (select a from u) select a from x
with x as (select a from t) select a from (with x as (select a from u) select a from x) as y
select 1 as x from t, t
select t.a from t join t on 1 = 1
select 1 as x from t as s join u as s on 1 = 1
select s.a from t as s join u as s on 1 = 1
select s.b from t as s join u as s on 1 = 1
select 1 as x from t join u using (a, a)
select a from (select a, a from t) as x
select 1 as y from (select a, a from t) as x
with x as (select a, a from t) select 1 as y from x
select 1 as y from (select a, b from t) as x (p, p)

-- Windows.
select rank() over w as x from t
select rank() over w as x from t window w as (order by a)
select rank() over ww as x from t window w as (order by a)
select rank() over (w order by a) as x from t window w as (partition by b)
select rank() over (ww order by a) as x from t window w as (partition by b)
select rank() over w as x from t window w as (order by a), w as (order by b)
select rank() over w as x from t window w as (partition by b)
select row_number() over () as x from t
select row_number() over (partition by b) as x from t
select rank() over (partition by b) as x from t
select dense_rank() over () as x from t
select percent_rank() over () as x from t
select cume_dist() over () as x from t
select ntile(2) over () as x from t
select lag(a) over (partition by b) as x from t
select lead(a) over () as x from t
select first_value(a) over (partition by b) as x from t
select last_value(a) over () as x from t
select nth_value(a, 1) over () as x from t
select row_number() over (order by a rows unbounded preceding) as x from t
select rank() over (order by a rows between 1 preceding and current row) as x from t
select lag(a) over (order by a rows between unbounded preceding and current row) as x from t
select lead(a) over (order by a rows between unbounded preceding and unbounded following) as x from t
select sum(a) over (rows unbounded preceding) as x from t
select sum(a) over (order by a rows between current row and 1 preceding) as x from t
select sum(a) over (order by a rows between 1 following and current row) as x from t
select sum(a) over (order by a rows between unbounded following and unbounded following) as x from t
select sum(a) over (order by a rows between unbounded preceding and unbounded preceding) as x from t
select sum(a) over (order by a rows 1 following) as x from t
select sum(a) over (order by a rows between 1 preceding and 2 preceding) as x from t
select sum(a) over (range between 1 preceding and current row) as x from t
select sum(a) over (order by a, b range between 1 preceding and current row) as x from t
select count(distinct a) over (partition by b) as x from t
select count(distinct a) over (order by b) as x from t
select a from t qualify a > 1
select a, rank() over (order by a) as x from t qualify a > 1
select a from t qualify rank() over (order by b) = 1
select a from t group by a qualify rank() over (order by b) = 1
select rank(1) within group (order by a) as x from t
select abs(distinct a) as x from t
select abs(a) filter (where a > 1) as x from t
select abs(a order by a) as x from t

-- Groups.
select a, b from t group by a
select a, count(*) as x from t
select *, count(*) as x from t
select * from t group by a
select t.*, d from t join u on t.a = u.a group by t.a, b, c, d
select a from t having a > 1
select a from t having count(*) > 1
select 1 as x from t having count(*) > 1
select a from t group by a having b = 'x'
select a from t group by a order by b
select count(*) as x from t order by b
select a + 1 as x from t group by a + 1
select a + 2 as x from t group by a + 1
select 1 + a as x from t group by a + 1
select a from t group by a + 1
select (a + 1) * 2 as x from t group by a + 1
select a + 1 + 2 as x from t group by a + 1
select t.a + 1 as x from t group by a + 1
select UPPER(b) as x from t group by upper(b)
select lower(b) as x from t group by upper(b)
select length(upper(b)) as x from t group by upper(b)
select upper(b) as x, lower(b) as y from t group by 1
select upper(b) as b, count(*) as x from t group by b
select upper(b) as b, count(*) as x from t group by 1 order by b
select upper(b) as x from t group by 1 order by b
select upper(b) as x from t group by 1 order by upper(b)
select upper(b) as x from t group by 1 having b = 'x'
select upper(b) as x from t group by 1 having upper(b) = 'x'
select upper(b) as x, length(x) as y from t group by x
select upper(b) as x, length(x) as y from t group by y
select substr(b, 1, 2) as x from t group by substr(b, 1, 3)
select case when a > 1 then 1 else 2 end as x from t group by case when a > 1 then 1 else 2 end
select case when a > 1 then 1 else 2 end as x from t group by case when a > 2 then 1 else 2 end
select coalesce(b, 'x') as x from t group by coalesce(b, 'y')
select t.a from t join u on t.a = u.a group by u.a
select t.a from t join u using (a) group by a
select a from t join u using (a) group by t.a
select u.a from t left join u using (a) group by a
select x.a from t as x join t as y on x.a = y.a group by y.a
select info.x from n group by info
select info.x from n group by info.x
select info.y from n group by info.x
select info from n group by info.x
select a, sum(a) over () as x from t
select b, sum(a) over () as x from t group by b
select b, sum(sum(a)) over () as x from t group by b
select b, sum(sum(a)) over () as x from t
select b, rank() over (order by a) as x from t group by b
select b, rank() over w as x from t group by b window w as (order by a)
select a, b from t group by rollup (a), b
select a, b from t group by cube (a)
select a, b from t group by grouping sets ((a), (b), ())
select a, grouping(a) as x from t group by rollup (a)
select a from t group by ()
select a, b, count(*) as x from t group by all
select a, (select max(d) from u where u.a = t.a) as x from t group by a
select b, (select max(d) from u where u.a = t.a) as x from t group by b
select b, (select max(t.a)) as x from t group by b
select b from t group by b having exists (select 1 from u where u.a = max(t.a))
select a from t where exists (select 1 from u where u.a = max(t.a))
select k, count(*) as x from (select 1 as k from t) as s
select 1 as k, count(*) as x from t group by k
select count(*) as x, current_date as y from t
select max(a) as a, min(a) as x from t
select max(a) as a from t where a > 1
select max(a) as a from t group by a
select max(a) as a from t group by b having max(a) > 1
select max(a) as a from t group by b order by max(a)
select max(a) as x from t group by b order by max(x)
select max(a) as x from t group by b having max(x) > 1
select max(a) as x, x + 1 as y from t
select max(a) as x, x + a as y from t
select a + 1 as x, max(x) as y from t
select a + 1 as x, max(x) as y from t group by x
select rank() over (order by a) as x, x + 1 as y from t where y > 1
select max((select min(d) from u)) as x from t
select * from (values (sum(1))) as x
select * from (values (row_number() over ())) as x
select a from t limit count(*)
select a from t limit a
select 1 as y from (select *) as x
select b, count(*) as x from t having x > 1
select a + 1 as x from t having x > 1

-- Names in the clauses after GROUP BY.
select t.* from t join u on t.a = u.a qualify rank() over (order by a) = 1
select t.a from t join u on t.a = u.a qualify rank() over (order by a) = 1
select b from t join u on t.a = u.a qualify rank() over (order by a) = 1
select t.a from t join u on t.a = u.a group by a
select t.* from t join u on t.a = u.a group by a, b, c
select t.a from t join u on t.a = u.a group by t.a having a > 1
select t.a from t join u on t.a = u.a where a > 1
select t.a as a from t join u on t.a = u.a where a > 1
select t.a as a from t join u on t.a = u.a group by a
select t.a as a, a + 1 as x from t join u on t.a = u.a
select t.a, a + 1 as x from t join u on t.a = u.a
select t.* from t join u on t.a = u.a order by a
select t.a from t join u on t.a = u.a order by a + 1
select t.a from t join u on t.a = u.a order by rank() over (order by a)
select a + 1 as x, rank() over (order by x) as y from t
select a + 1 as x, (select max(d) from u where u.a = x) as y from t
select a + 1 as x from t where exists (select 1 from u where u.a = x)
select 1 as x from t join u on u.a = v.a join v on 1 = 1
select 1 as x from t, v join u on u.a = t.a
select x from later where 1 = 0 union all select 1 from t

-- Arrays and structs in FROM.
select i.*, place from n, unnest(items) as i with offset as place
select * from n, unnest(tags) as tag with offset as place
select i.k, w from n, unnest(items) as i
select i.nope from n, unnest(items) as i
select i.place from n, unnest(items) as i with offset as place
select tag from n, n.tags as tag
select info.* from n
select n.info.* from n
select tag from n lateral view explode(tags) e as tag
select e.col from n lateral view explode(tags) e
select tag, tags from n array join tags as tag
select n from n

-- Calls of the wrong kind.
select row_number() as x from t
select lag(a) as x from t
select a from t order by rank()
select abs(a) over () as x from t
select round(sum(a), 1) over (partition by b) as x from t

-- An alias whose name two tables have.
select coalesce(t.a, u.a) as a from t full join u on t.a = u.a group by a
select coalesce(t.a, u.a) as a from t full join u on t.a = u.a where a > 1
select coalesce(t.a, u.a) as a from t full join u on t.a = u.a order by a
select coalesce(t.a, u.a) as a from t full join u on t.a = u.a qualify rank() over (order by a) = 1
select coalesce(t.a, u.a) as a, rank() over (order by b) as x from t full join u on t.a = u.a qualify a = 1
select sum(t.a) as a from t join u on t.a = u.a having a > 1
select sum(t.a) as a from t join u on t.a = u.a group by b having a > 1
