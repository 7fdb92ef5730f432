package weir.engine.planner.expression;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;

/**
 * The columns that a user can name at some point of a query, and the plan's fields behind them.
 *
 * @param enclosing in a subquery, those of the select around it. Only {@link #resolve} reaches them, and no changed copy keeps them
 */
public record VisibleColumns(
        List<VisibleColumn> entries, @Nullable VisibleColumns enclosing) {
    public VisibleColumns(List<VisibleColumn> entries) {
        this(entries, null);
    }

    /**
     * One column as the user knows it.
     *
     * @param qualifier the name or alias of its relation
     * @param followsTime whether ordering by it is ordering by event time
     */
    public record VisibleColumn(
            @Nullable String qualifier, String name, Field field, Visibility visibility, boolean followsTime) {
        public VisibleColumn with(Field other) {
            return new VisibleColumn(qualifier, name, other, visibility, followsTime);
        }

        public VisibleColumn with(Visibility other) {
            return new VisibleColumn(qualifier, name, field, other, followsTime);
        }

        public Expression.Reference reference() {
            return Expression.Reference.to(field);
        }

        boolean isOf(Name relation) {
            return qualifier != null && relation.is(qualifier);
        }
    }

    /** How a column can be reached. */
    public enum Visibility {
        /** By its name, and through {@code *}. */
        LISTED,
        /** By its name alone, as a window's bounds are. */
        UNLISTED,
        /** Only with its qualifier, as either side of a USING column is. */
        QUALIFIED
    }

    /** Every field under its own name. */
    public static VisibleColumns of(Schema schema) {
        return new VisibleColumns(schema.fields().stream()
                .map(field -> new VisibleColumn(null, field.name(), field, Visibility.LISTED, false))
                .toList());
    }

    public VisibleColumns within(@Nullable VisibleColumns outer) {
        return new VisibleColumns(entries, outer);
    }

    public VisibleColumns map(UnaryOperator<VisibleColumn> change) {
        return new VisibleColumns(entries.stream().map(change).toList());
    }

    /** The same where rows no longer come in the order of any column but some. */
    public VisibleColumns outOfOrder(Schema but) {
        return map(entry -> new VisibleColumn(
                entry.qualifier,
                entry.name,
                entry.field,
                entry.visibility,
                entry.followsTime && but.has(entry.field.name())));
    }

    public VisibleColumns keep(Predicate<VisibleColumn> test) {
        return new VisibleColumns(entries.stream().filter(test).toList());
    }

    public VisibleColumns plus(VisibleColumns more) {
        return new VisibleColumns(
                Stream.concat(entries.stream(), more.entries.stream()).toList());
    }

    public VisibleColumns qualifiedBy(String qualifier) {
        return map(entry -> new VisibleColumn(qualifier, entry.name, entry.field, entry.visibility, entry.followsTime));
    }

    /** Whether an expression is a column of which ordering by it is ordering by event time. */
    public boolean followsTime(Expression key) {
        return entries.stream()
                .anyMatch(entry -> entry.followsTime && entry.reference().equals(key));
    }

    public boolean has(Name name) {
        return entries.stream().anyMatch(entry -> name.is(entry.name));
    }

    /** Whether {@code r.a} is a field of the ROW column {@code r}. A relation's column goes first. */
    public boolean isField(Term.Reference reference) {
        Name row = reference.qualifier();
        if (row == null
                || entries.stream()
                        .anyMatch(entry -> entry.isOf(row) && reference.name().is(entry.name))) {
            return false;
        }
        return entries.stream().anyMatch(entry -> entry.field.type() instanceof Type.RowOf && row.is(entry.name))
                || (enclosing != null && !claims(reference) && !has(row) && enclosing.isField(reference));
    }

    /** What {@code *} or {@code qualifier.*} stands for. */
    public List<VisibleColumn> star(@Nullable Name qualifier) {
        return reachable(qualifier).stream()
                .filter(entry -> entry.visibility != Visibility.UNLISTED)
                .toList();
    }

    public VisibleColumn resolve(Term.Reference reference) {
        if (enclosing != null && !claims(reference) && enclosing.reaches(reference)) {
            return enclosing.resolve(reference);
        }
        Name name = reference.name();
        List<VisibleColumn> reachable = reachable(reference.qualifier());
        List<VisibleColumn> matches =
                reachable.stream().filter(entry -> name.is(entry.name)).toList();
        if (matches.isEmpty()) {
            throw unknown(name, reachable);
        }
        // Within one relation, letter case may tell two columns apart.
        List<VisibleColumn> exact =
                matches.stream().filter(entry -> entry.name.equals(name.text())).toList();
        boolean oneRelation = matches.stream()
                        .map(entry -> String.valueOf(entry.qualifier))
                        .distinct()
                        .count()
                == 1;
        List<VisibleColumn> best = oneRelation && !exact.isEmpty() ? exact : matches;
        if (best.stream().map(VisibleColumn::field).distinct().count() > 1) {
            String cure = oneRelation
                    ? "give the columns different names with AS"
                    : "write "
                            + best.stream()
                                    .map(entry -> entry.qualifier + "." + entry.name)
                                    .collect(Collectors.joining(" or "));
            throw new ScriptException(reference.place(), "the column '" + name.text() + "' is ambiguous; " + cure);
        }
        return best.get(0);
    }

    private boolean reaches(Term.Reference reference) {
        return claims(reference) || (enclosing != null && enclosing.reaches(reference));
    }

    /** A relation hides one of its name further out, whatever columns it has. */
    private boolean claims(Term.Reference reference) {
        Name qualifier = reference.qualifier();
        return qualifier == null ? has(reference.name()) : entries.stream().anyMatch(entry -> entry.isOf(qualifier));
    }

    private List<VisibleColumn> reachable(@Nullable Name qualifier) {
        if (qualifier == null) {
            return keep(entry -> entry.visibility != Visibility.QUALIFIED).entries;
        }
        List<VisibleColumn> own = keep(entry -> entry.isOf(qualifier)).entries;
        if (own.isEmpty()) {
            List<String> known = entries.stream()
                    .flatMap(entry -> Stream.ofNullable(entry.qualifier))
                    .toList();
            throw ScriptException.unknown(qualifier.place(), "relation", qualifier.text(), known);
        }
        return own;
    }

    private static ScriptException unknown(Name name, List<VisibleColumn> reachable) {
        if (name.is("window_start") || name.is("window_end")) {
            return new ScriptException(
                    name.place(),
                    "unknown column '" + name.text()
                            + "'; only a stepped window, such as [TUMBLE 1 MINUTE], offers it, and a view must select it to pass it on");
        }
        return ScriptException.unknown(
                name.place(),
                "column",
                name.text(),
                reachable.stream().map(VisibleColumn::name).toList());
    }
}
