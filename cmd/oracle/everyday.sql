-- What people write, right or wrong, in the idioms of all engines. Every engine is asked about every line.
-- A line is a query with a column r, or else an expression over the table t.

-- Dates and times
c_date + 1
c_date - 7
c_timestamp + 1
c_date - c_date
c_timestamp - c_date
c_timestamptz - c_timestamp
c_date + c_date
c_date * 2
+ c_date
c_date + interval '1' day
c_date + interval '1 day'
c_date + interval 1 month
c_date - interval '1' year + interval '1' day
c_timestamp - interval '3 hours'
c_timestamptz - interval '1' hour * c_bigint
c_date + c_bigint * interval '1' day
c_date + (c_text || ' days')::interval
current_date - 30
current_date - interval '30' day
current_timestamp - interval '1' day
now() - c_timestamp > interval '1' day
(c_timestamp - c_timestamp) / 3600
(c_date - c_date) / 365.25
(c_date - c_date) > 30
(c_timestamp - c_timestamp) > 30
c_date > 20200101
c_date = 2020
c_date > '2020-01-01'
c_date > '2020-01-01 10:00:00'
c_date > '20200101'
c_date > '2020-1-1'
c_date > 2020-01-01
c_timestamp > '2020-01-01'
c_timestamp > '2020-01-01T10:00:00Z'
c_timestamptz > '2020-01-01 10:00:00 UTC'
c_timestamptz >= current_date
c_timestamptz >= c_date
c_timestamptz > c_timestamp
c_timestamp >= c_date
c_timestamp between c_date and c_date
c_date between '2020-01-01' and '2020-12-31'
c_date between '2020-01-01' and current_date
c_date in ('2020-01-01', '2020-01-02')
c_date like '2020%'
c_date = c_text
c_date || ''
coalesce(c_date, '9999-12-31')
coalesce(c_date, current_timestamp)
coalesce(c_timestamp, c_date, c_timestamptz)
coalesce(c_timestamptz, '1970-01-01')
coalesce(c_date, 0)
greatest(c_date, c_timestamp)
least(c_timestamptz, current_timestamp)
cast('2020-01-02' as timestamp)
cast('2020-01-02 03:04:05' as date)
cast('2020-01-02 24:00:00' as timestamp)
cast('2020-02-30' as date)
cast('0001-01-01' as date)
cast('infinity' as date)
cast(c_date as bigint)
cast(c_bigint as date)
cast(c_bigint as timestamp)
cast(c_timestamp as time)
cast(c_time as date)
date(c_timestamp)
date(c_timestamptz)
date(c_timestamptz, 'UTC')
date(c_date)
date('2020-01-02')
date(2020, 1, 2)
timestamp(c_date)
timestamp('2020-01-02')
datetime(c_timestamptz)
datetime(c_timestamptz, 'UTC')
datetime(c_date, c_time)
year(c_date)
month(c_timestamptz)
dayofweek(c_date)
last_day(c_date)
last_day(c_date, month)
make_date(2020, 1, 2)
make_date(c_bigint, 1, 2)
to_date('2020-01-02')
to_date('2020-01-02', 'yyyy-MM-dd')
to_timestamp(c_bigint)
to_timestamp(c_double / 1000)
to_char(c_date, 'yyyy')
to_char(c_date)
from_unixtime(c_bigint)
timestamp_millis(c_bigint)
timestamp_seconds(c_double)
unix_timestamp(c_timestamp)
epoch(c_timestamp - c_timestamp)
strftime(c_date, '%Y')
strftime('%Y', c_date)
strftime(c_date, c_text)
strptime('2020', '%Y')
strptime(c_text, c_text)
format_date('%Y', c_date)
format_date('%Y', c_timestamptz)
format_date(c_date, '%Y')
format_timestamp('%Y', c_date)
parse_date('%Y', '2020')
parse_date('%Y', c_bigint)
date_format(c_date, '%Y')
date_trunc('month', c_date)
date_trunc('MONTH', c_timestamptz)
date_trunc('month', c_date) = c_date
date_trunc('month', c_date) + 1
date_trunc('week', c_timestamp) + interval '6' day
date_trunc('month', '2020-01-02')
date_trunc('month', c_bigint)
date_trunc(month, c_date)
date_trunc(c_date, month)
date_trunc(c_date, 'month')
date_trunc(c_timestamptz, month)
date_trunc(c_timestamp, hour)
date_trunc(c_date, week(monday))
date_trunc(c_date, hour)
date_trunc('month')
timestamp_trunc(c_timestamptz, day, 'UTC')
timestamp_trunc(c_date, day)
dateadd(day, 1, c_date)
dateadd('day', 1, c_date)
date_add(c_date, 1)
date_add(c_date, interval 1 day)
date_add(c_date, interval c_bigint month)
date_add(c_date, interval c_double day)
date_add(c_date, interval 1 hour)
date_add(c_timestamptz, interval 1 day)
date_add('day', 1, c_date)
date_add('day', c_double, c_date)
date_sub(c_date, interval 1 day)
date_sub(current_date(), interval 1 week)
timestamp_add(c_timestamptz, interval 1 month)
timestamp_sub(current_timestamp(), interval 3 day)
add_months(c_date, 1)
datediff(c_date, c_date)
datediff(day, c_date, c_date)
datediff('day', c_date, c_timestamp)
date_diff('day', c_date, c_timestamptz)
date_diff('day', '2020-01-01', c_date)
date_diff('day', c_date, c_bigint)
date_diff(c_date, c_date, day)
date_diff(c_date, '2020-01-01', month)
date_diff(c_date, c_timestamptz, day)
date_diff(c_date, c_timestamp, day)
date_diff(c_date, c_date, hour)
date_diff(c_date, c_date)
timestamp_diff(c_timestamptz, c_timestamptz, second)
timestamp_diff(c_timestamptz, c_timestamptz, month)
timestampdiff(second, c_timestamp, c_timestamp)
age(c_timestamp, c_timestamp)
extract(year from c_date)
extract(hour from c_date)
extract(epoch from c_timestamp)
extract(epoch from c_timestamp - c_timestamp) / 3600
extract(day from c_date - c_date)
extract(day from c_timestamp - c_timestamp)
extract(dow from c_date)
extract(dayofweek from c_date)
extract(date from c_timestamptz)
extract(date from c_timestamptz at time zone 'UTC')
extract(year from c_text)
extract(year from c_bigint)
extract(year from c_date) = '2020'
extract(year from c_date) || '-'
date_part('year', c_date)
date_part(year, c_date)
date_part('day', c_date - c_date)
c_timestamp at time zone 'UTC'
c_timestamptz at time zone 'UTC' at time zone 'Europe/Oslo'
c_date at time zone 'UTC'
convert_timezone('UTC', 'Europe/Oslo', c_timestamp)
time_bucket(interval '5 minutes', c_timestamp)
generate_date_array(c_date, c_date)
generate_date_array('2020-01-01', current_date(), interval 1 month)
sequence(c_date, c_date, interval '1' day)
sequence(c_date, current_date, interval '1' month) || current_date
sequence(c_timestamp, c_timestamp, interval '1' hour)
sequence(c_timestamp, c_timestamptz, interval '1' hour)
toDate(c_timestamp) + 1
toStartOfInterval(c_timestamp, interval 1 hour)
toYYYYMM(c_date) = 202001
today() - 1 > c_date

-- Text
c_text + c_text
c_text + 1
c_text || c_bigint
c_bigint || c_bigint
c_bigint || '-' || c_bigint
c_text || c_date || c_bool
c_text || null
concat(c_text, c_bigint)
concat(c_bigint, '-', c_date)
concat(c_text)
concat_ws('-', c_text, c_bigint)
c_text = 1
c_text > 1
c_text in (1, 2)
c_text = true
c_bigint = '1'
c_bigint = ''
c_bigint in ('1', '2')
c_bigint like '1%'
c_text like 1
c_text ilike '%a%'
c_text not like '%a%' escape '!'
c_text like any ('a%', 'b%')
c_text like any (array['a%', 'b%'])
c_text similar to 'a%'
c_text rlike 'a'
c_text ~ 'a'
c_text ^@ 'a'
coalesce(c_text, 0)
coalesce(c_bigint, '')
coalesce(c_bigint, 'unknown')
coalesce(c_bigint, '0')
coalesce(c_bool, 'false')
coalesce(c_bool, 0)
coalesce(c_text)
nullif(c_text, '')
nullif(c_bigint, '')
nullif(c_text, 0)
nullif(c_decimal, 0)
nullif(c_bigint, 0.0)
nullif(c_text)
ifnull(c_text, 'a', 'b')
nvl(c_text, 'a')
isnull(c_text, 'a')
iff(c_bool, 1, 0)
if(c_bool, 1)
if(c_bool, 'a', 0)
if(c_bigint, 1, 0)
length(c_bigint)
len(c_text)
lower(c_bigint)
lower(c_date)
trim(c_bigint)
trim(both 'a' from c_text)
trim(leading '0' from c_text)
trim(c_text, 'a')
left(c_text, 2)
left(c_bigint, 2)
left(c_text)
right(c_text, c_bigint)
lpad(c_bigint, 5, '0')
lpad(c_text, 5, 0)
lpad(c_text, 5)
substring(c_text from 1 for 2)
substring(c_text, 1, length(c_text) - 1)
substring(c_text, c_bigint)
substring(c_text, 1.5)
substring(c_date, 1, 4)
substr(c_text, '1', '2')
replace(c_text, 'a')
replace(c_text, 'a', null)
replace(c_bigint, '1', '2')
position('a' in c_text)
strpos(c_text, 'a')
instr(c_text, 'a')
charindex('a', c_text)
contains(c_text, 'a')
starts_with(c_text, 'a')
split(c_text, ',')
split(c_text, ',')[1]
split(c_text, ',')[offset(0)]
split(c_text, ',')[safe_offset(1)]
split_part(c_text, ',', 1)
split_part(c_text, ',')
split_part(c_text, 1, ',')
string_to_array(c_text, ',')
splitByChar(',', c_text)[1]
initcap(c_text)
md5(c_text)
md5(c_bigint)
md5(c_text) = c_text
to_hex(md5(c_text))
to_hex(md5(to_utf8(c_text)))
sha256(c_text)
format('%s', c_bigint)
regexp_replace(c_text, '[^0-9]', '')
regexp_replace(c_text, '[^0-9]', '', 'g')
regexp_replace(c_text, 'a', '', c_text)
regexp_replace(c_text, 'a', '', 'q')
regexp_replace(c_text, 'a')
regexp_replace(c_bigint, 'a', '')
regexp_extract(c_text, '(a)', 1)
regexp_extract(c_text, '(a)', c_bigint)
regexp_extract(c_text, '(a)')
regexp_extract_all(c_text, 'a')
regexp_substr(c_text, 'a')
regexp_like(c_text, 'a')
regexp_contains(c_text, r'a')
regexp_matches(c_text, 'a')
regexp_matches(c_text, 'a', 'g')
regexp_matches(c_text, 'a', 'i')
c_text.upper()
c_text.trim().replace('a', 'b').length()
c_text.uper()
c_text[1]
c_text[1:2]
c_text collate "C"
cast(c_text as string)
cast(c_bigint as varchar)
cast(c_bigint as varchar(10))
cast(c_bigint as varchar(max))
cast(c_bigint as text)
cast(c_bigint as char(3))

-- Numbers and truth
c_bigint / c_bigint
c_bigint / 2.0
c_decimal / c_bigint
c_decimal * 100
c_decimal * c_double
1.0 * c_bigint / nullif(c_bigint, 0)
c_double % 2
c_decimal % 2
mod(c_double, 2)
mod(c_bigint, 2)
c_bigint div 2
div(c_bigint, 2)
c_bigint ^ 2
c_bigint & 1
c_double & 1
round(c_double, 2)
round(c_double)
round(c_decimal, 1)
round(c_bigint, -1)
round(c_bigint / 3.0, 2)
round(c_decimal, c_bigint)
round(c_text, 2)
round(c_double, 2, 1)
round(cast(c_double as numeric), 2)
trunc(c_double, 2)
ceil(c_bigint)
ceiling(c_decimal)
floor(c_date)
abs(c_text)
sign(c_decimal)
power(c_bigint, 2)
ln(c_bigint)
log(2, c_bigint)
log(c_double, c_double)
safe_divide(c_bigint, c_bigint)
div0(c_bigint, c_bigint)
try_cast(c_text as integer)
safe_cast(c_text as int64)
try_cast(c_date as integer)
cast(c_bool as integer)
cast(c_bool as bigint)
cast(c_bool as decimal)
cast(c_bigint as boolean)
cast(c_double as boolean)
cast(c_double as float)
cast(c_double as double)
cast(c_double as number(10, 2))
cast(c_double as decimal(10, 2))
cast(c_double as decimal(2, 10))
cast(c_double as decimal(50, 2))
cast(c_double as numeric(10))
cast(c_timestamp as datetime)
cast('1.5' as integer)
cast('1,000' as integer)
cast(' 1 ' as integer)
cast('1e3' as double precision)
cast('NaN' as double precision)
c_bool = 1
c_bool = 'true'
c_bool = 'Y'
c_bool + 1
c_bool + c_bool
c_bool * c_decimal
c_bool and c_bigint
c_bool or c_text
not c_bigint
c_bool is true
c_bigint is true
c_bigint = true
(c_bigint > 0) = c_bool
c_bigint = 1 or 2
c_text = 'a' or 'b'
case when c_bigint then 1 end
case when c_bool then 1 else 'none' end
case when c_bool then 'a' else 0 end
case when c_bool then c_date else '' end
case when c_bool then c_date else c_timestamp end
case when c_bool then true else 0 end
case when c_bool then 1 else 0.5 end
case when c_bool then null else null end
case c_bigint when '1' then 1 end
case c_text when 1 then 1 end
case c_bigint when c_bigint > 1 then 1 end
case c_bool when true then 1 when false then 0 end
case true when c_bigint > 1 then 1 end
decode(c_bigint, 1, 'a', 'b')
multiIf(c_bool, 1, c_bigint > 1, 2, 3)
(c_bigint, c_text) = (1, 'a')
(c_bigint, c_text) in ((1, 'a'), (2, 'b'))
(c_bigint, c_text) in (select c_bigint, c_text from t)
(c_bigint, c_date) in (select c_date, c_bigint from t)
row(c_bigint) in (select c_bigint from t)
c_bigint in (select c_text from t)
c_date in (select c_bigint from t)
c_bigint > all (select c_double from t)
c_bigint > (select max(c_date) from t)

-- Aggregates and windows
sum(c_text)
sum(c_bool)
sum(c_date)
sum(c_bigint > 0)
sum(c_interval)
sum(distinct c_decimal)
sum(c_bigint, c_bigint)
sum(*)
sum()
sum(case when c_bool then c_decimal else 0 end)
sum(c_bigint) / count(*)
sum(c_bigint) filter (where c_bool)
sum(c_bigint) filter (where c_date)
sum(c_bigint) within group (order by c_bigint)
avg(c_date)
avg(c_text)
avg(c_bool)
avg(c_timestamp - c_timestamp)
round(avg(c_bigint), 2)
round(avg(c_double), 2)
max(c_bool)
max(c_json)
max(c_array)
max(c_bigint, c_bigint)
min(c_date) - max(c_date)
count()
count(distinct *)
count(t.*)
count(c_bigint, c_text)
count(distinct c_bigint, c_text)
count(distinct (c_bigint, c_text))
count(distinct c_json)
count_if(c_bool)
count_if(c_date)
countif(c_bigint > 0)
countIf(c_bool)
sumIf(c_bigint, c_bool)
uniqExact(c_text)
bool_or(c_bool)
bool_or(c_bigint)
logical_and(c_bool)
any_value(c_text)
max_by(c_text, c_date)
arg_max(c_text, c_date)
argMax(c_text, c_date)
median(c_bigint)
median(c_text)
mode() within group (order by c_text)
stddev(c_decimal)
approx_count_distinct(c_text)
approx_distinct(c_text)
percentile_cont(0.5) within group (order by c_bigint)
percentile_cont(50) within group (order by c_bigint)
percentile_cont(0.5) within group (order by c_text)
percentile_disc(0.5) within group (order by c_date)
percentile_cont(c_double, 0.5) over ()
percentile_cont(c_double, c_double) over ()
percentile_cont(c_double, 0.5)
percentile_cont(0.5)
percentile(c_double, 0.5)
percentile(c_double, 95)
approx_percentile(c_double, 0.5)
approx_percentile(c_double, 95)
percentile_approx(c_double, 95)
approx_quantiles(c_double, 100)[offset(50)]
approx_quantile(c_double, 95)
quantile_cont(c_double, 95)
quantile_cont(c_double, -0.5)
quantile_cont(c_double, c_double)
quantile_cont(c_decimal, 0.5)
quantile_cont(c_bigint, [0.25, 0.75])
quantile_disc(c_text, null)
quantile(0.5)(c_double)
string_agg(c_text)
string_agg(c_text, ', ')
string_agg(c_bigint, ', ')
string_agg(c_text, c_text)
string_agg(c_text, ', ' order by c_date)
string_agg(distinct c_text, ', ' order by c_text)
string_agg(distinct c_text, ', ' order by t.c_text desc)
string_agg(distinct c_text, ', ' order by c_date)
string_agg(distinct lower(c_text), ', ' order by c_text)
string_agg(c_text, ', ') within group (order by c_text)
listagg(c_text, ', ') within group (order by c_text)
listagg(c_bigint, ', ') within group (order by c_text)
listagg(c_text, ', ')
group_concat(c_text)
array_agg(c_text order by c_date desc limit 1)[offset(0)]
array_agg(c_text ignore nulls)
array_agg(distinct c_text order by c_text)
array_agg(distinct c_text order by c_date)
array_agg(distinct c_text order by lower(c_text))
array_join(array_agg(c_text), ', ')
array_to_string(array_agg(c_text), ', ')
array_to_string(array_agg(c_bigint), ', ')
collect_set(c_text)
row_number() over (order by c_date) = 1
row_number() over (partition by c_text)
row_number(c_text) over (order by c_date)
row_number() over (order by 1)
row_number() over (order by (select null))
row_number() over (partition by c_double order by c_date)
row_number() over (partition by c_json order by c_date)
rank() over (order by c_json)
ntile() over (order by c_date)
ntile(4) over (order by c_date)
lag(c_date) over (order by c_date)
lag(c_date, 1, 0) over (order by c_date)
lag(c_date, 1, '2020-01-01') over (order by c_date)
lag(c_bigint, 1, 0.5) over (order by c_date)
lag(c_bigint, c_date) over (order by c_date)
lag(c_bigint, c_bigint) over (order by c_date)
lag(c_bigint ignore nulls) over (order by c_date)
lag(c_bigint) ignore nulls over (order by c_date)
first_value(c_text) over (partition by c_bigint)
last_value(c_text, true) over (order by c_date)
nth_value(c_text) over (order by c_date)
sum(sum(c_bigint)) over ()
sum(c_bigint) over (order by c_date rows 6 preceding)
sum(c_bigint) over (order by c_date range between 6 preceding and current row)
sum(c_bigint) over (order by c_date range between interval '6' day preceding and current row)
sum(c_bigint) over (order by c_text range between 6 preceding and current row)
sum(c_bigint) over (order by c_bigint range between 6 preceding and current row)
count(distinct c_text) over (partition by c_date)
count(distinct c_text) over (order by c_date)

-- Arrays, structs and JSON
c_array[1]
c_array['a']
c_array[1:2]
c_array.x
c_array = 1
c_array = c_array
c_array || 1
1 || c_array
c_array || c_array
c_array && c_array
c_array @> c_array
c_bigint in (c_array)
c_bigint in unnest(c_array)
c_bigint = any(c_array)
c_text = any(c_array)
array_length(c_array)
array_length(c_array, 1)
array_length(c_text)
cardinality(c_array)
size(c_array)
length(c_array)
element_at(c_array, 1)
array_contains(c_array, 1)
array_contains(1, c_array)
contains(c_array, 1)
has(c_array, 1)
coalesce(c_array, [])
coalesce(c_array, '{}')
coalesce(c_array, array[])
coalesce(c_array, array())
coalesce(c_array, 0)
[c_bigint, c_date]
array[c_bigint, c_decimal]
array(select c_text from t)
transform(c_array, x -> x + 1)
filter(c_array, x -> x > 1)
list_transform(c_array, lambda x: x * 1.5)
list_reduce(c_array, lambda x, y: x + y)
list_sum(c_array)
list_aggregate(c_array, 'max')
arrayMap(x -> x + 1, c_array)
[x + 1 for x in c_array]
c_struct.x + 1
c_struct.z
c_struct['x']
c_struct = c_struct
c_bigint.x
c_map['1']
c_map['1'] + 1
c_json -> 'a'
c_json ->> 'a'
c_json -> 'a' ->> 0
c_json ->> 'a' = 'b'
(c_json ->> 'a') = 1
(c_json ->> 'a') + 1
(c_json -> 'a') = 'b'
(c_json ->> 'a')::int
(c_json -> 'a')::int
c_json -> ['$.a', '$.b']
c_json ->> '$.a[*]'
c_json #>> '{a,b}'
c_text ->> 'a'
c_text::json ->> 'a'
c_jsonb ? 'a'
c_jsonb @> '{"a": 1}'
c_jsonb - 'a'
c_jsonb || '{"a": 1}'
c_jsonb['a']
c_jsonb = '1'
c_json = c_json
c_json.a.b
c_json['a'][0]
c_json:a.b
c_text:a.b
c_variant.a[1]
c_variant['a']
cast(c_json as varchar)
cast(c_json as string)
json_extract(c_json, '$.a')
json_extract(c_json, '$.a[*].b')
json_extract(c_json, '$.a[')
json_extract(c_json, '$.a[x]')
json_extract(c_json, '$.a[#-1]')
json_extract(c_json, '$."a b"[0]')
json_extract(c_text, 'a')
json_extract_scalar(c_text, '$.a')
json_extract_scalar(c_text, 'a')
json_extract_string(c_text, '$.a')
json_extract_string(c_text, '$.a[*]')
json_extract_path_text(c_json, 'a', 'b')
json_extract_path_text(c_text, 'a')
json_value(c_text, '$.a')
json_value(c_text, 'a')
json_value(c_json.a)
json_array_length(c_json)
json_build_object('a', c_bigint)
get_json_object(c_text, '$.a')
JSONExtractString(c_text, 'a')
to_json(c_struct)
to_json_string(c_struct)

-- Whole queries
select c_bigint as r from t where c_text
select c_bigint as r from t where c_bigint
select c_bigint as r from t where c_date
select c_bigint as r from t where 1
select c_bigint as r from t where null
select c_bigint as r from t where c_bigint in ()
select c_bigint as r from t where *
select c_bigint as r from t where * is not null
select * + 1 as r from t
select c_bigint as r from t limit c_bigint
select c_bigint as r from t limit count(*)
select c_bigint as r from t limit 1 + 1
select c_bigint as r from t limit (select 1)
select 1 as r from t limit r
select c_bigint as r from t order by -1
select c_json as r from t group by 1
select distinct c_json as r from t
select c_json as r from t union select c_json from t
select c_json as r from t order by 1
select c_array as r from t order by 1
select c_map as r from t group by 1
select distinct c_map as r from t
select c_bigint as r from t union all select c_text from t
select c_date as r from t union all select c_timestamp from t
select c_date as r from t union all select c_timestamptz from t
select c_date as r from t union all select '2020-01-01'
select c_date as r from t union all select null
select null as r union all select null union all select c_date from t
select null as r union all select c_date from t union all select null
select v as r from (select null as v) u union all select c_date from t
select v as r from (select '2020-01-01' as v) u union all select c_date from t
select c_bool as r from t union all select 0
select c_bigint as r from t except distinct select c_date from t
select v > c_date as r from t cross join (select '2020-01-01' as v) u
select v + 1 as r from (select null as v) u
select coalesce(v, c_date) as r from t cross join (select null as v) u
select 1 as r from t join (select c_text as v from t) u on c_bigint = v
select 1 as r from t join (select c_date as c_bigint from t) u using (c_bigint)
select 1 as r from t join (select c_text as c_bigint from t) u using (c_bigint)
select 1 as r from t join (select c_double as c_bigint from t) u using (c_bigint)
select 1 as r from t join (select c_bigint as v from t) u on v
select 1 as r from t left join (select c_bigint as v from t) u on true
select 1 as r from t asof join (select c_date as v from t) u on c_date >= v
select 1 as r from t asof join (select c_date as v from t) u on c_date = v
select u.v as r from t semi join (select c_date as v from t) u on c_date = u.v
select 1 as r from t anti join (select c_date as v from t) u on c_date = u.v where u.v is null
select grouping(c_text) as r from t group by rollup (c_text)
select grouping(c_text) as r from t group by c_text
select grouping(c_date) as r from t group by rollup (c_text)
select grouping(c_text) as r from t
select v + 1 as r from t cross join unnest(c_array) as v
select v + 1 as r from t cross join unnest(c_array) as u(v)
select v as r from t cross join unnest(c_bigint) as u(v)
select v as r from t cross join unnest(c_text) as v
select v as r from t lateral view explode(c_array) u as v
select v as r from t lateral view explode(c_text) u as v
select v as r from generate_series(1, 3) as u(v)
select v as r from generate_series(current_date, current_date, interval '1 day') as u(v)
select v as r from generate_series(current_date, current_date, 1) as u(v)
select v as r from (values (1), ('a')) as u(v)
select v as r from (values (null), (1.5), (2)) as u(v)
select v as r from (select c_bigint, c_date from t) u unpivot (v for k in (c_bigint, c_date))
select v as r from (select c_bigint, c_double from t) u unpivot (v for k in (c_bigint, c_double))
select a as r from (select c_text, c_bigint from t) u pivot (sum(c_bigint) for c_text in ('a' as a))
select a as r from (select c_text, c_bigint from t) u pivot (abs(c_bigint) for c_text in ('a' as a))
select a as r from (select c_text, c_bigint from t) u pivot (sum(c_text) for c_bigint in (1 as a))
select r from (select * exclude (v, v) from (select 1 as r, 2 as v) u) w
select r from (select * except (v, v) from (select 1 as r, 2 as v) u) w
select r from (select * except (v) replace (3 as v) from (select 1 as r, 2 as v) u) w
select 1 as r from (select * except (v) from (select 2 as v) u) w
select 1 as r from (select * exclude (v) from (select 2 as v) u) w
