package weir.scripts.random;

import java.util.function.Predicate;

/** A condition in CQL, and whether it is true of a row. */
record RandomCondition(String sql, Predicate<ReferenceInterpreterRow> test) {
    static final RandomCondition NONE = new RandomCondition("TRUE", row -> true);

    /** @param side what the columns' names start with */
    static RandomCondition random(SeededChoices choices, String side) {
        String v = side + "v";
        String k = side + "k";
        String g = side + "g";
        long bound = choices.from(0, 4);
        return switch (choices.from(0, 6)) {
            case 0 -> new RandomCondition(v + " > " + bound, row -> row.get(v) != null && row.number(v) > bound);
            case 1 ->
                new RandomCondition(
                        "NOT (%s + 1 > %d + 1)".formatted(v, bound),
                        row -> row.get(v) != null && row.number(v) <= bound);
            case 2 -> new RandomCondition(v + " IS NULL", row -> row.get(v) == null);
            case 3 ->
                new RandomCondition(
                        k + " <> 'x'", row -> row.get(k) != null && !row.get(k).equals("x"));
            case 4 -> new RandomCondition(g + " = 'p'", row -> "p".equals(row.get(g)));
            case 5 ->
                new RandomCondition(
                        "(%s = 'z' OR %s IS NULL)".formatted(k, k),
                        row -> row.get(k) == null || row.get(k).equals("z"));
            default -> random(choices, side).and(random(choices, side));
        };
    }

    static RandomCondition joining(SeededChoices choices) {
        String column = choices.of("k", "k", "g");
        var equal = new RandomCondition(
                "l.%s = r.%s".formatted(column, column),
                row -> row.get("l." + column) != null && row.get("l." + column).equals(row.get("r." + column)));
        var less = new RandomCondition(
                "l.v < r.v",
                row -> row.get("l.v") != null && row.get("r.v") != null && row.number("l.v") < row.number("r.v"));
        return choices.of(equal, equal, less, equal.and(less), equal.and(random(choices, choices.of("l.", "r."))));
    }

    RandomCondition and(RandomCondition other) {
        return new RandomCondition(sql + " AND " + other.sql, test.and(other.test));
    }
}
