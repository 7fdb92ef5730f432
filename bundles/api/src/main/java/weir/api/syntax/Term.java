package weir.api.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Type;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/** An unbound expression. */
@ProviderType
public sealed interface Term {
    Place place();

    /** A column, or in an argument of an operator, a relation. */
    record Reference(@Nullable Name qualifier, Name name) implements Term {
        @Override
        public Place place() {
            return (qualifier == null ? name : qualifier).place();
        }
    }

    /** {@code *} or {@code a.*}, in a select list or as an argument. */
    record Star(@Nullable Name qualifier, Place place) implements Term {}

    /**
     * A Boolean, a Long, a BigDecimal, a Double, a String, or null for NULL. {@code TIMESTAMP '...'} is a {@link Cast} of a String,
     * and {@code DATE '...'} a call of {@code date} on that.
     */
    record Literal(@Nullable Object value, Place place) implements Term {}

    /** {@code INTERVAL '5' MINUTE}, or {@code 5 MINUTES}. */
    record Interval(TimeAmount amount, Place place) implements Term {}

    /** A cast to DATE is a call of {@code date} on a cast to TIMESTAMP. With {@code orNull}, it is a TRY_CAST. */
    record Cast(Term operand, Type type, boolean orNull, Place place) implements Term {
        public Cast(Term operand, Type type, Place place) {
            this(operand, type, false, place);
        }
    }

    /**
     * A function, an aggregate, a macro or an operator. Operators have these names: {@code + - * / % || = <> < <= > >=},
     * {@code negate}, {@code not}, {@code and} and {@code or} (two or more arguments), {@code is_null}, {@code
     * is_distinct}, {@code in} (the value, then the list), {@code like} and {@code ilike} (the text, the pattern and
     * perhaps an escape), {@code extract} (the field as text, then the time), and {@code if} (a condition and two values).
     * {@code a[i]} is {@code subscript}, a field after
     * anything but one name is {@code field} (the row, then the name as text), {@code ARRAY[...]} is {@code array}, and {@code ->} and {@code ->>} are themselves.
     * A language spells BETWEEN and the negated forms with these.
     */
    record Call(
            Name function,
            List<Term> arguments,
            boolean distinct,
            @Nullable Term filter,
            @Nullable Over over) implements Term {
        public Call {
            arguments = List.copyOf(arguments);
        }

        public static Call of(String function, Place place, Term... arguments) {
            return new Call(new Name(function, place), List.of(arguments), false, null, null);
        }

        @Override
        public Place place() {
            return function.place();
        }
    }

    /** {@code CASE WHEN ... END}. A language spells the form with an operand as comparisons. */
    record Case(List<When> branches, @Nullable Term otherwise, Place place) implements Term {}

    /** {@code (a, b)}, as an argument of a window or an operator, or before IN and a subquery. */
    record Tuple(List<Term> terms, Place place) implements Term {}

    /** A subquery: a relation as an argument of an operator, and elsewhere the value of its one row. */
    record Relation(Select select, Place place) implements Term {}

    /** {@code EXISTS (select)}. */
    record Exists(Select select, Place place) implements Term {}

    /**
     * {@code subject operator ANY (select)}, or with ALL. IN is {@code = ANY}.
     *
     * @param subject a {@link Tuple} if the select has several columns
     */
    record Quantified(Term subject, Name operator, boolean all, Select select) implements Term {
        @Override
        public Place place() {
            return operator.place();
        }
    }

    /** ROLLUP, CUBE or GROUPING SETS, spelled out, as an entry of GROUP BY. */
    record GroupingSets(List<List<Term>> sets, Place place) implements Term {
        /** As in PostgreSQL. */
        private static final int LARGEST_CUBE = 12;

        /** All the parts, and then ever fewer of the first. */
        public static GroupingSets rollup(List<List<Term>> parts, Place place) {
            var sets = new ArrayList<List<Term>>();
            for (int size = parts.size(); size >= 0; size--) {
                sets.add(parts.subList(0, size).stream().flatMap(List::stream).toList());
            }
            return new GroupingSets(sets, place);
        }

        /** Every choice of the parts. */
        public static GroupingSets cube(List<List<Term>> parts, Place place) {
            if (parts.size() > LARGEST_CUBE) {
                throw new ScriptException(
                        place,
                        "a CUBE takes at most " + LARGEST_CUBE
                                + " keys; list the sets that you need with GROUPING SETS");
            }
            var sets = new ArrayList<List<Term>>();
            for (int left = 0; left < 1 << parts.size(); left++) {
                var set = new ArrayList<Term>();
                for (int part = 0; part < parts.size(); part++) {
                    if ((left >> (parts.size() - 1 - part) & 1) == 0) {
                        set.addAll(parts.get(part));
                    }
                }
                sets.add(List.copyOf(set));
            }
            return new GroupingSets(sets, place);
        }
    }

    /** One branch of a {@link Case}. */
    record When(Term condition, Term result) {}

    /** {@code [IGNORE NULLS] OVER (PARTITION BY ... ORDER BY ... frame)}. A language spells out the names of a WINDOW clause. */
    record Over(
            List<Term> partitionBy,
            List<Ordering> orderBy,
            @Nullable Frame frame,
            boolean ignoreNulls) {
        public Over(List<Term> partitionBy, List<Ordering> orderBy) {
            this(partitionBy, orderBy, null, false);
        }
    }

    /** {@code ROWS BETWEEN start AND end}, or with RANGE or GROUPS. */
    record Frame(FrameUnit unit, FrameBound start, FrameBound end, Place place) {}

    /** What the distances of a {@link Frame} count. */
    enum FrameUnit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** @param distance null for UNBOUNDED, and for the current row */
    record FrameBound(FrameSide side, @Nullable Term distance) {}

    /** Where a {@link FrameBound} lies. */
    enum FrameSide {
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING
    }

    /** One term of an ORDER BY. Unless the user says otherwise, NULLs are the largest values. */
    record Ordering(Term term, boolean descending, boolean nullsFirst) {}
}
