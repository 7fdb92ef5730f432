-- Records PostgreSQL's answers for PostgresTest. It needs a UTF-8 database, and leaves nothing in it:
--
--     psql -qAt -f postgres.sql > postgres.tsv
--
-- A line holds a function's name, its result and its arguments. A value is its type's letter, then a colon and its text
-- unless it is NULL. A result of ! is an error.

SET time zone 'Europe/Berlin';

CREATE TEMPORARY TABLE kinds (kind text, type text, samples text[]);
INSERT INTO kinds VALUES
  ('whole', 'int8', '{0, 1, -1, 7, -12, 255, 4294967296, 9223372036854775807, -9223372036854775808, NULL}'),
  ('small', 'int4', '{-3, -1, 0, 1, 2, 3, 7, NULL}'),
  ('code', 'int4', '{0, 65, 228, 55296, 128512, 1114112}'),
  ('year', 'int4', '{1999, 2023, 2024}'),
  ('month', 'int4', '{0, 2, 3, 7, 12, 13}'),
  ('day', 'int4', '{1, 15, 29, 31}'),
  ('hour', 'int4', '{0, 2, 23, 25}'),
  ('seconds', 'float8', '{0, 7.25, 59.999, 60, -1}'),
  ('real', 'float8', '{0, 1, -1, 0.25, -2.75, 10, 27, 123.456, Infinity, NaN, NULL}'),
  ('wide', 'float8', '{0.5, 1.5, -2.5, 0.0001, 0.00001, 1e14, 1e15, 1e19, 1.5e300, -Infinity, NaN}'),
  ('bound', 'float8', '{0, 3, 7, 10, 30, -5}'),
  ('text', 'text', '{"", a, "  pad ", "Hello wORLD", a/b//c, "été 2b", x😀y😀, abcabc, NULL}'),
  ('piece', 'text', '{"", a, /, bc, 😀, " ", xé, NULL}'),
  ('numeral', 'text', '{12, " -7 ", +3, 1.5, .5, 1e3, 1e999, 9223372036854775808, NaN, -inf, "1,5", ""}'),
  ('truth', 'text', '{true, F, " yes", off, 1, 0, 2, maybe}'),
  ('like', 'text', '{%, _, a%, %b%, hello%, x_y_, %/_, "", NULL}'),
  ('regex', 'text', '{a, ^a, c$, [a-c]+, "\\s+", (b|/), .}'),
  ('flags', 'text', '{g, i, gi}'),
  ('part', 'text', '{year, quarter, month, week, day, hour, minute, dow, isodow, doy, isoyear}'),
  ('unit', 'text', '{second, minute, hour, day, week, month, quarter, year}'),
  ('template', 'text', '{"YYYY-MM-DD HH24:MI:SS.MS", "yyyymmdd hh12 hh am PM", "IYYY-\"W\"IW-ID Q D DDD YY",
     "Day DAY dy Month MON mon.", "FMDay, FMDD FMMonth FMHH24:FMMI FMDDD FMMS FMYY"}'),
  ('time', 'timestamptz', '{"2021-01-03 00:00:07.004+01", "2024-02-29 12:05:00+01", "2024-03-31 03:00+02",
     "2024-10-27 02:30+02", "2024-10-27 02:30+01", "2024-12-30 23:59:59.999+01", "1969-09-03 13:00+01", NULL}');

-- Where the form is NULL, PostgreSQL calls the function as Weir does.
CREATE TEMPORARY TABLE calls (name text, kinds text[], form text);
INSERT INTO calls
  SELECT unnest('{abs, sqrt, cbrt, exp, ln, log, log10, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, degrees,
                  radians, round, trunc, floor, ceil, ceiling}'::text[]), '{real}';
INSERT INTO calls
  SELECT unnest('{length, char_length, character_length, lower, upper, initcap, reverse, ascii, md5, btrim, ltrim,
                  rtrim}'::text[]), '{text}';
INSERT INTO calls SELECT unnest('{btrim, ltrim, rtrim, strpos, starts_with}'::text[]), '{text, piece}';
INSERT INTO calls SELECT unnest('{left, right, repeat, substr, lpad, rpad}'::text[]), '{text, small}';
INSERT INTO calls SELECT unnest('{power, atan2, greatest, least, coalesce, nullif}'::text[]), '{real, real}';
INSERT INTO calls SELECT operator, '{whole, whole}', '%s ' || operator || ' %s' FROM unnest('{+, -, *}'::text[]) operator;
INSERT INTO calls SELECT operator, '{real, real}', '%s ' || operator || ' %s' FROM unnest('{+, *, =, <, >=}'::text[]) operator;
INSERT INTO calls VALUES
  ('sign', '{bound}', NULL),
  ('cot', '{bound}', '1 / tan(%s)'),
  ('is_finite', '{real}', 'abs(%s) < ''Infinity'''),
  ('div', '{whole, whole}', '%s / nullif(%s, 0)'),
  ('mod', '{whole, whole}', 'mod(%s, nullif(%s, 0))'),
  ('bitand', '{whole, whole}', '%s & %s'),
  ('bitor', '{whole, whole}', '%s | %s'),
  ('bitxor', '{whole, whole}', '%s # %s'),
  ('width_bucket', '{real, bound, bound, day}', NULL),
  ('width_bucket', '{bound, bound, bound, small}', NULL),
  ('cast to BIGINT', '{wide}', '%s::int8'),
  ('cast to STRING', '{wide}', '%s::text'),
  ('cast to BIGINT', '{numeral}', '%s::int8'),
  ('cast to DOUBLE', '{numeral}', '%s::float8'),
  ('cast to BOOLEAN', '{truth}', '%s::bool'),
  ('chr', '{code}', NULL),
  ('sha256', '{text}', 'encode(sha256(convert_to(%s, ''UTF8'')), ''hex'')'),
  ('||', '{text, whole}', '%s || %s'),
  ('join_texts', '{piece, text, piece, piece}', 'concat_ws(%s, %s, %s, %s)'),
  ('position', '{piece, text}', 'position(%s IN %s)'),
  ('substr', '{text, small, small}', NULL),
  ('lpad', '{text, small, piece}', NULL),
  ('rpad', '{text, small, piece}', NULL),
  ('split_part', '{text, piece, small}', NULL),
  ('replace', '{text, piece, piece}', NULL),
  ('translate', '{text, text, piece}', NULL),
  ('like', '{text, like}', '%s LIKE %s'),
  ('ilike', '{text, like}', '%s ILIKE %s'),
  ('regexp_like', '{text, regex}', NULL),
  ('regexp_extract', '{text, regex}', 'regexp_substr(%s, %s)'),
  ('regexp_replace', '{text, regex, piece, flags}', NULL),
  ('extract', '{part, time}', 'date_part(%s, %s)::int8'),
  ('date_trunc', '{unit, time}', NULL),
  ('to_char', '{time, template}', NULL),
  ('timestampadd', '{unit, small, time}', '%3$s + %2$s * replace(''1 '' || %1$s, ''1 quarter'', ''3 month'')::interval'),
  ('make_date', '{year, month, day}', 'make_date(%s, %s, %s)::timestamptz'),
  ('make_timestamp', '{year, month, day, hour, day, seconds}', 'make_timestamptz(%s, %s, %s, %s, %s, %s)');

CREATE FUNCTION pg_temp.spell(expression text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  type text;
  value text;
BEGIN
  EXECUTE format('SELECT pg_typeof(x), x::text FROM (SELECT %s AS x) one', expression) INTO type, value;
  RETURN concat_ws(':',
    CASE type WHEN 'boolean' THEN 'B' WHEN 'double precision' THEN 'D' WHEN 'text' THEN 'S'
              WHEN 'timestamp with time zone' THEN 'T' ELSE 'I' END,
    CASE type WHEN 'timestamp with time zone' THEN (extract(epoch FROM value::timestamptz) * 1000)::int8::text
              WHEN 'text' THEN '"' || value || '"' ELSE value END);
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN '!';
END $$;

-- Of all the combinations of a call's samples, the 40 with the lowest digests.
WITH RECURSIVE combinations (name, kinds, form, arguments) AS (
  SELECT name, kinds, form, '{}'::text[] FROM calls
  UNION ALL
  SELECT name, kinds, form, arguments || format('(%L::%s)', sample, type)
  FROM combinations JOIN kinds ON kind = kinds[cardinality(arguments) + 1], unnest(samples) sample
), numbered AS (
  SELECT *, row_number() OVER (PARTITION BY name, kinds ORDER BY md5(name || arguments::text)) AS place
  FROM combinations WHERE cardinality(arguments) = cardinality(kinds)
)
SELECT concat_ws(E'\t', name,
  pg_temp.spell(coalesce(format(form, VARIADIC arguments), name || '(' || array_to_string(arguments, ', ') || ')')),
  (SELECT string_agg(pg_temp.spell(argument), E'\t' ORDER BY position)
   FROM unnest(arguments) WITH ORDINALITY listed (argument, position)))
FROM numbered WHERE place <= 40 ORDER BY name COLLATE "C", kinds::text COLLATE "C", place;
