package weir.scripts.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weir.api.syntax.JoinType;

/** A join of the streams a and b on their keys, where b's row is from {@code least} to {@code most} milliseconds after a's. */
record RandomIntervalJoin(JoinType type, int least, int most, String bound) {
    static RandomIntervalJoin random(SeededChoices choices) {
        JoinType type = choices.of(JoinType.values());
        int least = choices.from(-8, 4);
        int most = least + choices.from(0, 10);
        String earliest = "l.ts + INTERVAL '%d' MILLISECOND".formatted(least);
        String latest = "l.ts + INTERVAL '%d' MILLISECOND".formatted(most);
        String lower = choices.of(
                "r.ts >= " + earliest,
                "NOT r.ts < " + earliest,
                "r.ts - INTERVAL '%d' MILLISECOND > l.ts".formatted(least - 1),
                "TIMESTAMPDIFF(MILLISECOND, r.ts, l.ts) <= " + -least);
        String upper = choices.of(
                latest + " >= r.ts",
                "r.ts < TIMESTAMPADD(MILLISECOND, %d, l.ts)".formatted(most + 1),
                "r.ts::BIGINT - l.ts::BIGINT <= " + most,
                "(r.ts < %s OR r.ts = %s)".formatted(latest, latest));
        int width = Math.abs(most);
        return switch (choices.from(0, 7)) {
            case 0 -> new RandomIntervalJoin(type, 0, 0, "l.ts = r.ts");
            case 1 ->
                new RandomIntervalJoin(
                        type, -width, width, "ABS(TIMESTAMPDIFF(MILLISECOND, l.ts, r.ts)) < " + (width + 1));
            case 2 -> new RandomIntervalJoin(type, least, most, "r.ts BETWEEN %s AND %s".formatted(earliest, latest));
            default -> new RandomIntervalJoin(type, least, most, lower + " AND " + upper);
        };
    }

    RandomQuerySource source() {
        return new RandomQuerySource(
                ("(SELECT COALESCE(l.k, r.k) AS k, COALESCE(l.g, r.g) AS g, COALESCE(l.v, 7) - COALESCE(r.v, 9) AS v"
                                + " FROM a AS l %s JOIN (SELECT * FROM b) AS r ON l.k = r.k AND %s)")
                        .formatted(type, bound),
                this::rows,
                referenceInput -> ReferenceInterpreterRow.byTime(
                        Stream.concat(referenceInput.a().stream(), referenceInput.b().stream())));
    }

    /** A pair comes with the later of its rows, and a row without a match at the last time at which one could have come. */
    private List<ReferenceInterpreterRow> rows(ReferenceInterpreterInput referenceInput) {
        var rows = new ArrayList<ReferenceInterpreterRow>();
        for (ReferenceInterpreterRow left : referenceInput.a()) {
            referenceInput.b().stream()
                    .filter(right -> match(left, right))
                    .forEach(right -> rows.add(pair(Math.max(left.time(), right.time()), left, right)));
        }
        referenceInput.a().stream()
                .filter(left -> type.keepsLeft() && referenceInput.b().stream().noneMatch(right -> match(left, right)))
                .forEach(left -> rows.add(pair(left.time() + Math.max(0, most), left, null)));
        referenceInput.b().stream()
                .filter(right ->
                        type.keepsRight() && referenceInput.a().stream().noneMatch(left -> match(left, right)))
                .forEach(right -> rows.add(pair(right.time() + Math.max(0, -least), null, right)));
        return ReferenceInterpreterRow.byTime(rows.stream());
    }

    private boolean match(ReferenceInterpreterRow left, ReferenceInterpreterRow right) {
        long later = right.time() - left.time();
        return left.get("k") != null && left.get("k").equals(right.get("k")) && later >= least && later <= most;
    }

    private static ReferenceInterpreterRow pair(
            long time, ReferenceInterpreterRow left, ReferenceInterpreterRow right) {
        ReferenceInterpreterRow either = left == null ? right : left;
        return ReferenceInterpreterRow.of(time, either.get("k"), either.get("g"), valueOr(left, 7) - valueOr(right, 9));
    }

    private static long valueOr(ReferenceInterpreterRow row, long otherwise) {
        return row == null || row.get("v") == null ? otherwise : row.number("v");
    }
}
