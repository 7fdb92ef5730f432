package weir.scripts.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes selects with subqueries, over the relations a, b and t. Each of those has the BIGINT columns ts, k and v, and is written as in {@code {a}}. */
final class RandomNestedSelect {
    private final SeededChoices choices;
    private final boolean windowed;
    private int aliases;

    /**
     * What a term can read.
     *
     * @param own the aliases of its own FROM
     * @param outer those of the selects around it
     * @param onlyTables whether its subqueries must read no stream
     */
    private record Scope(List<String> own, List<String> outer, int depth, boolean onlyTables) {
        List<String> all() {
            return Stream.concat(own.stream(), outer.stream()).toList();
        }

        Scope flat() {
            return new Scope(own, outer, 0, onlyTables);
        }
    }

    private record FromClause(String sql, Scope scope) {}

    /** @param windowed whether a and b will get windows, so that only those forms will do that mean the same in each window alone */
    RandomNestedSelect(SeededChoices choices, boolean windowed) {
        this.choices = choices;
        this.windowed = windowed;
    }

    String select() {
        FromClause from = from(new Scope(List.of(), List.of(), choices.of(2, 2, 2, 3), false), true);
        Scope scope = from.scope;
        String where = choices.oneIn(3) ? "" : " WHERE " + (choices.oneIn(2) ? test(scope) : condition(scope));
        if (choices.oneIn(4)) {
            String alias = scope.own.get(0);
            String having = "%s(%s) %s %s"
                    .formatted(choices.of("SUM", "MAX", "COUNT"), own(scope), comparison(), ofGroups(scope, alias));
            return "SELECT %s.k, SUM(%s), %s FROM %s%s GROUP BY %1$s.k%s"
                    .formatted(
                            alias,
                            value(scope),
                            ofGroups(scope, alias),
                            from.sql,
                            where,
                            choices.of("", " HAVING " + having));
        }
        String first = own(scope);
        String second = choices.oneIn(2) ? value(scope) : choices.oneIn(2) ? scalar(scope) : test(scope);
        String order = choices.oneIn(8)
                ? " ORDER BY %s NULLS LAST, 1 NULLS LAST, 2 NULLS LAST LIMIT 3".formatted(scalar(scope))
                : "";
        return "SELECT %s, %s FROM %s%s%s".formatted(first, second, from.sql, where, order);
    }

    private String ofGroups(Scope scope, String alias) {
        String inner = alias();
        return "(SELECT %s(%s.v) FROM %s AS %2$s WHERE %2$s.k %s %s.k)"
                .formatted(choices.of("COUNT", "MIN"), inner, relation(scope), choices.of("=", comparison()), alias);
    }

    private FromClause from(Scope around, boolean isTop) {
        String first = alias();
        String relation = isTop && windowed ? "{a}" : relation(around);
        boolean onlyTables = around.onlyTables || (windowed && relation.equals("{t}"));
        var one = new Scope(List.of(first), around.all(), around.depth - 1, onlyTables);
        String sql = (!windowed && choices.oneIn(8) ? derived(around) : relation) + " AS " + first;
        if (!choices.oneIn(isTop ? 3 : 5)) {
            return new FromClause(sql, one);
        }
        String second = alias();
        var both = new Scope(List.of(first, second), around.all(), one.depth, onlyTables);
        String on = "%s.k = %s.%s".formatted(first, second, choices.of("k", "v"));
        String other = relation(one) + " AS " + second;
        if (choices.oneIn(6)) {
            return connectedLast(sql + " CROSS JOIN " + other, both);
        }
        return switch (choices.from(0, one.depth > 0 ? 5 : 3)) {
            case 0 -> new FromClause("%s JOIN %s ON %s AND %s".formatted(sql, other, on, condition(both)), both);
            case 1 ->
                new FromClause(
                        "%s %s JOIN %s ON %s"
                                .formatted(sql, windowed ? "LEFT" : choices.of("LEFT", "RIGHT", "FULL"), other, on),
                        both);
            case 2 ->
                new FromClause(
                        "%s %s JOIN %s ON %s AND %s"
                                .formatted(
                                        sql,
                                        choices.of("SEMI", "ANTI"),
                                        other,
                                        on,
                                        condition(new Scope(both.own, List.of(), 0, onlyTables))),
                        one);
            case 3 -> new FromClause(sql + ", " + other, both);
            case 4 -> new FromClause("%s, LATERAL %s AS %s".formatted(sql, derived(one), second), both);
            default ->
                new FromClause("%s LEFT JOIN LATERAL %s AS %s ON TRUE".formatted(sql, derived(one), second), both);
        };
    }

    /** Two relations that only a third connects. */
    private FromClause connectedLast(String pairs, Scope scope) {
        String third = alias();
        var all = new Scope(
                List.of(scope.own.get(0), scope.own.get(1), third), scope.outer, scope.depth, scope.onlyTables);
        String key = "%s.k%s = %s.k".formatted(scope.own.get(0), choices.of("", " + 1"), third);
        String either = "((%s AND %s) OR (%s AND %1$s))".formatted(key, condition(all.flat()), condition(all.flat()));
        return new FromClause(
                "%s JOIN %s AS %s ON %s AND %s.v %s %3$s.v"
                        .formatted(
                                pairs,
                                relation(scope),
                                third,
                                choices.of(key, either),
                                scope.own.get(1),
                                choices.of("=", "=", "<")),
                all);
    }

    /** A subquery with all three columns. */
    private String derived(Scope around) {
        String alias = alias();
        String relation = relation(around);
        var scope = new Scope(List.of(alias), around.all(), 0, around.onlyTables);
        String rest = " FROM %s AS %s%s".formatted(relation, alias, where(scope));
        return switch (choices.from(0, 4)) {
            case 0 ->
                "(SELECT COUNT(*) AS ts, MIN(%s.k) AS k, SUM(%1$s.v) AS v%s%s)"
                        .formatted(alias, rest, choices.of("", " HAVING COUNT(*) <> 1"));
            case 1 -> "(SELECT COUNT(*) AS ts, %s.k, MAX(%1$s.v) AS v%s GROUP BY %1$s.k)".formatted(alias, rest);
            case 2 ->
                "(SELECT %s.ts, %1$s.k, %1$s.v%s ORDER BY 3 NULLS FIRST, 2 NULLS FIRST, 1 LIMIT 2)"
                        .formatted(alias, rest);
            case 3 -> "(SELECT RANK() OVER (ORDER BY %s.v NULLS LAST) AS ts, %1$s.k, %1$s.v%s)".formatted(alias, rest);
            default -> "(SELECT %s.ts, %1$s.k, %s AS v%s)".formatted(alias, value(scope), rest);
        };
    }

    private String where(Scope scope) {
        var conditions = new ArrayList<String>();
        for (int count = scope.outer.isEmpty() ? 0 : choices.of(0, 1, 1, 1, 2); count > 0; count--) {
            conditions.add("%s %s %s".formatted(own(scope), choices.of("=", "=", comparison()), column(scope.outer)));
        }
        if (choices.oneIn(2)) {
            conditions.add(condition(scope));
        }
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    private String scalar(Scope around) {
        FromClause from = from(around, false);
        Scope scope = from.scope;
        String rest = " FROM " + from.sql + where(scope);
        String measure = choices.of(
                        "COUNT(*)",
                        "COUNT(%s)",
                        "SUM(%s)",
                        "MAX(%s)",
                        "MIN(%s + " + column(scope.all()) + ")",
                        "COUNT(DISTINCT %s)")
                .formatted(own(scope));
        return switch (choices.from(0, 5)) {
            case 0 ->
                "(SELECT %s%s ORDER BY 1 NULLS LAST LIMIT 1%s)"
                        .formatted(own(scope), rest, choices.of("", " OFFSET 1"));
            case 1 -> "(SELECT %s%s HAVING COUNT(*) %s 1)".formatted(measure, rest, comparison());
            case 2 -> "(SELECT COALESCE(%s, 7) + %s%s)".formatted(measure, column(around.all()), rest);
            default -> "(SELECT %s%s)".formatted(measure, rest);
        };
    }

    private String rows(Scope around) {
        if (!windowed && choices.oneIn(7)) {
            return "(%s) %s (%s)"
                    .formatted(
                            rows(around),
                            choices.of("UNION", "UNION ALL", "EXCEPT", "INTERSECT", "EXCEPT ALL", "INTERSECT ALL"),
                            rows(around));
        }
        FromClause from = from(around, false);
        Scope scope = from.scope;
        String rest = " FROM " + from.sql + where(scope);
        return switch (choices.from(0, 7)) {
            case 0 -> "SELECT MAX(%s)%s".formatted(own(scope), rest);
            case 1 -> "SELECT COUNT(*)%s GROUP BY %s".formatted(rest, own(scope));
            case 2 -> "SELECT DISTINCT %s%s".formatted(value(scope.flat()), rest);
            case 3 -> "SELECT %s%s ORDER BY 1 NULLS FIRST LIMIT 2".formatted(own(scope), rest);
            default -> "SELECT %s%s".formatted(value(scope), rest);
        };
    }

    private String test(Scope scope) {
        return switch (choices.from(0, 4)) {
            case 0, 1 -> "%sEXISTS (%s)".formatted(choices.of("", "NOT "), rows(scope));
            case 2, 3 -> "(%s %sIN (%s))".formatted(value(scope.flat()), choices.of("", "NOT "), rows(scope));
            default -> "(%s %s %s (%s))".formatted(own(scope), comparison(), choices.of("ANY", "ALL"), rows(scope));
        };
    }

    private String condition(Scope scope) {
        return switch (choices.from(0, scope.depth > 0 ? 8 : 4)) {
            case 0 -> own(scope) + choices.of(" IS NULL", " IS NOT NULL");
            case 1 -> "(%s %s %s)".formatted(condition(scope), choices.of("OR", "AND"), condition(scope.flat()));
            case 2, 3, 4 -> "%s %s %s".formatted(own(scope), comparison(), value(scope));
            case 5 -> "NOT (%s)".formatted(test(scope));
            default -> test(scope);
        };
    }

    private String value(Scope scope) {
        return switch (choices.from(0, scope.depth > 0 ? 8 : 6)) {
            case 0 -> String.valueOf(choices.from(0, 3));
            case 1 -> "%s + %s".formatted(own(scope), column(scope.all()));
            case 2 -> "COALESCE(%s, 2)".formatted(column(scope.all()));
            case 7 -> scalar(scope);
            case 8 -> "CASE WHEN %s THEN %s ELSE 1 END".formatted(condition(scope), value(scope.flat()));
            default -> own(scope);
        };
    }

    private String relation(Scope scope) {
        return scope.onlyTables ? "{t}" : choices.of("{a}", "{b}", "{b}", "{t}");
    }

    private String own(Scope scope) {
        return column(scope.own);
    }

    private String column(List<String> relations) {
        return relations.get(choices.from(0, relations.size() - 1)) + choices.of(".k", ".k", ".v", ".v", ".ts");
    }

    private String comparison() {
        return choices.of("=", "<>", "<", "<=", ">", ">=");
    }

    private String alias() {
        return "r" + aliases++;
    }
}
