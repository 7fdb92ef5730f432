package weir.scripts.random;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An expression over the table of {@link NestedValuesDifferentialTest}, as Weir and as DuckDB spell it. */
record RandomNestedExpression(String cql, String duck) {
    /** The letters that stand for types: integer, text, boolean, array, arrays, map, row, rows, bytes and JSON. */
    static final String TYPES = "itbaAmrRyj";

    private static final Pattern HOLE = Pattern.compile("\\$([a-zA-Z])(\\d?)");

    /** The forms that have no operand. */
    private static final Map<Character, List<String>> LEAVES = Map.of(
            'i', List.of("n", "n", "1", "2", "0", "(-1)", "NULL::BIGINT"),
            't', List.of("s", "s", "'a'", "'b'", "'a,b'"),
            'b', List.of("(n > 1)"),
            'a', List.of("xs", "xs", "ys", "ARRAY[1, 2]", "ARRAY[]::BIGINT[]"),
            'A', List.of("xss"),
            'm', List.of("m"),
            'r', List.of("r"),
            'R', List.of("rs"),
            'y', List.of("FROM_HEX(h)"),
            'j', List.of("j"));

    /** Each is one spelling, or Weir's and DuckDB's with ~ between. $a is any array, and $a1 is the same one wherever it stands. */
    private static final Map<Character, List<String>> FORMS = Map.of(
            'i',
                    List.of(
                            "($a1)[$i1] ~ CASE WHEN $i1 > 0 THEN ($a1)[$i1] END",
                            "ELEMENT_AT($a1, $i1) ~ ($a1)[$i1]",
                            "CARDINALITY($a1) ~ len($a1)",
                            "CARDINALITY($m)::BIGINT",
                            "($m)[$t]",
                            "($r).a",
                            "ARRAY_POSITION($a1, $i1) ~ list_position($a1, $i1)",
                            "ARRAY_MIN($a1) ~ list_min($a1)",
                            "ARRAY_MAX($a1) ~ list_max($a1)",
                            "ARRAY_SUM($a1) ~ list_sum($a1)::BIGINT",
                            "LENGTH($y1) ~ octet_length($y1)",
                            "CASE WHEN LENGTH($y1) > 1 THEN GET_BYTE($y1, 1) END ~ CASE WHEN octet_length($y1) > 1 THEN ('0x' || hex($y1)[3:4])::BIGINT END",
                            "CASE WHEN LENGTH($y1) > 2 THEN GET_UINT_BE($y1, 1, 2) END ~ CASE WHEN octet_length($y1) > 2 THEN ('0x' || hex($y1)[3:6])::BIGINT END",
                            "CASE WHEN LENGTH($y1) > 1 THEN GET_INT_LE($y1, 0, 2) END"
                                    + " ~ CASE WHEN octet_length($y1) > 1 THEN (('0x' || hex($y1)[3:4] || hex($y1)[1:2])::BIGINT + 32768) % 65536 - 32768 END"),
            't',
                    List.of(
                            "($r).b",
                            "TO_HEX($y1) ~ lower(hex($y1))",
                            "TO_BASE64($y)",
                            "MD5($y)",
                            "MAP_KEYS($m)[1]",
                            "ARRAY_TO_STRING($a1, '-') ~ CASE WHEN $a1 IS NOT NULL THEN coalesce(array_to_string($a1, '-'), '') END",
                            "STRING_TO_ARRAY($t, ',')[2]",
                            "CAST($a1 AS STRING) ~ to_json($a1)::STRING",
                            "CAST($R1 AS STRING) ~ to_json($R1)::STRING",
                            "CAST($m1 AS STRING) ~ to_json($m1)::STRING",
                            "($j ->> 'a')",
                            "($j ->> 1)",
                            "($j ->> '$.b[0].a')",
                            "JSON_VALUE($j1, '$.a') ~ CASE WHEN json_type($j1, '$.a') NOT IN ('ARRAY', 'OBJECT') THEN $j1 ->> '$.a' END"),
            'b',
                    List.of(
                            "($i1 = ANY($a1)) ~ CASE WHEN $a1 IS NOT NULL THEN $i1 = ANY($a1) END",
                            "($i1 < ALL($a1)) ~ CASE WHEN $a1 IS NOT NULL THEN $i1 < ALL($a1) END",
                            "($i1 <> ALL($a1)) ~ CASE WHEN $a1 IS NOT NULL THEN $i1 <> ALL($a1) END",
                            "($i1 >= ANY($a1)) ~ CASE WHEN $a1 IS NOT NULL THEN $i1 >= ANY($a1) END",
                            "ARRAY_CONTAINS($a, $i)",
                            "MAP_CONTAINS_KEY($m1, $t1) ~ map_contains($m1, $t1)",
                            "($a IS NOT DISTINCT FROM $a)",
                            "($r IS DISTINCT FROM $r)",
                            "($y < $y)",
                            "($A IS NULL)",
                            "JSON_EXISTS($j, '$.b')"),
            'a',
                    List.of(
                            "ARRAY[$i, $i]::BIGINT[]",
                            "($A)[2]",
                            "($r).c",
                            "($a1 || $a2) ~ CASE WHEN coalesce($a1, $a2) IS NOT NULL THEN list_concat($a1, $a2) END",
                            "ARRAY_APPEND($a, $i)",
                            "ARRAY_PREPEND($i, $a)",
                            "ARRAY_SLICE($a, $i, $i)",
                            "ARRAY_SORT($a)",
                            "ARRAY_REVERSE($a)",
                            "FLATTEN($A)",
                            "MAP_VALUES($m)",
                            "ARRAY_REMOVE($a1, $i1) ~ list_filter($a1, lambda e: e IS DISTINCT FROM $i1)",
                            "ARRAY_DISTINCT($a1) ~ list_filter($a1, lambda e, at_: list_position($a1, e) = at_)",
                            "GENERATE_SERIES(0, $i % 5, 2)",
                            "CAST(CAST($a1 AS STRING) AS ARRAY<BIGINT>) ~ $a1",
                            "$a::STRING[]::BIGINT[]",
                            "COALESCE($a, $a)",
                            "CASE WHEN $b THEN $a ELSE $a END"),
            'A', List.of("ARRAY[$a, $a]", "ARRAY_SORT($A)", "ARRAY_REVERSE($A)", "ARRAY_SLICE($A, 2, 3)"),
            'm',
                    List.of(
                            "MAP('a', $i1, 'b', $i2) ~ MAP(['a', 'b'], [$i1, $i2]::BIGINT[])",
                            "MAP(ARRAY['b'], ARRAY[$i]::BIGINT[])",
                            "CAST(CAST($m1 AS STRING) AS MAP<STRING, BIGINT>) ~ $m1"),
            'r', List.of("($R)[1]", "CAST(ROW($i, $t, $a) AS ROW(a BIGINT, b STRING, c BIGINT[]))", "COALESCE($r, $r)"),
            'R',
                    List.of(
                            "ARRAY[$r, $r]",
                            "ARRAY_REVERSE($R)",
                            "$R1::STRING::ROW(a BIGINT, b STRING, c BIGINT[])[] ~ $R1"),
            'y',
                    List.of(
                            "($y || $y)",
                            "FROM_BASE64(TO_BASE64($y))",
                            "SUBSTRING($y1, 2, 2) ~ from_hex(hex($y1)[3:6])",
                            "CAST($t1 AS BYTES) ~ encode($t1)"),
            'j',
                    List.of(
                            "($j -> 'b')",
                            "($j -> 0)",
                            "($j -> 'a')",
                            "JSON_QUERY($j1, '$.b[-1]') ~ json_extract($j1, '$.b[#-1]')"));

    static RandomNestedExpression of(char type, SeededChoices choices, int depth) {
        List<String> forms = (depth == 0 || choices.oneIn(5) ? LEAVES : FORMS).get(type);
        String[] spellings = forms.get(choices.from(0, forms.size() - 1)).split(" ~ ", -1);
        var operands = new HashMap<String, RandomNestedExpression>();
        Function<MatchResult, RandomNestedExpression> operand = hole -> operands.computeIfAbsent(
                hole.group(2).isEmpty() ? "at " + hole.start() : hole.group(),
                unused -> of(hole.group(1).charAt(0), choices, depth - 1));
        return new RandomNestedExpression(
                HOLE.matcher(spellings[0]).replaceAll(hole -> Matcher.quoteReplacement(operand.apply(hole).cql)),
                HOLE.matcher(spellings[spellings.length - 1])
                        .replaceAll(hole -> Matcher.quoteReplacement(operand.apply(hole).duck)));
    }
}
