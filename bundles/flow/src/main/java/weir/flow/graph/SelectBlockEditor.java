package weir.flow.graph;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.problem.Place;
import weir.api.syntax.From;
import weir.api.syntax.Select;
import weir.api.syntax.Term;

/** Copies of a select with one clause changed. */
final class SelectBlockEditor {
    private SelectBlockEditor() {}

    static Select.Block readingAll(From from, Place place) {
        var all = new Select.Item(new Term.Star(null, place), null, "*");
        return new Select.Block(Select.Yield.DEFAULT, false, List.of(all), from, null, List.of(), null, null, place);
    }

    static Select.Block reading(Select.Block b, From from) {
        return new Select.Block(
                b.yields(),
                b.distinct(),
                b.items(),
                from,
                b.where(),
                b.groupBy(),
                b.includeEmpty(),
                b.having(),
                b.place());
    }

    static Select.Block where(Select.Block b, Term condition) {
        return new Select.Block(
                b.yields(),
                b.distinct(),
                b.items(),
                b.from(),
                both(b.where(), condition),
                b.groupBy(),
                b.includeEmpty(),
                b.having(),
                b.place());
    }

    static Select.Block having(Select.Block b, Term condition) {
        return new Select.Block(
                b.yields(),
                b.distinct(),
                b.items(),
                b.from(),
                b.where(),
                b.groupBy(),
                b.includeEmpty(),
                both(b.having(), condition),
                b.place());
    }

    static Select.Block selecting(Select.Block b, List<Select.Item> items) {
        return new Select.Block(
                b.yields(),
                b.distinct(),
                items,
                b.from(),
                b.where(),
                b.groupBy(),
                b.includeEmpty(),
                b.having(),
                b.place());
    }

    static Select.Block grouped(Select.Block b, List<Term> keys, @Nullable Place includeEmpty) {
        return new Select.Block(
                b.yields(), b.distinct(), b.items(), b.from(), b.where(), keys, includeEmpty, b.having(), b.place());
    }

    static Select.Block giving(Select.Block b, Select.Yield yields, boolean distinct) {
        return new Select.Block(
                yields, distinct, b.items(), b.from(), b.where(), b.groupBy(), b.includeEmpty(), b.having(), b.place());
    }

    /** Only a block can say how it becomes a stream, so a set operation is read by a new one. */
    static Select yielding(Select select, Select.Yield mode, Place place) {
        if (select instanceof Select.Block block) {
            return giving(block, mode, block.distinct());
        }
        if (select instanceof Select.Ordered sorted && sorted.input() instanceof Select.Block block) {
            return new Select.Ordered(
                    yielding(block, mode, place), sorted.orderBy(), sorted.limit(), sorted.offset(), sorted.place());
        }
        return yielding(readingAll(new From.Subquery(select, place), place), mode, place);
    }

    /** Version 1.0 had the first block of a set operation say it. */
    static Select yieldingInFirstBlock(Select select, Select.Yield mode) {
        if (select instanceof Select.Ordered sorted) {
            return new Select.Ordered(
                    yieldingInFirstBlock(sorted.input(), mode),
                    sorted.orderBy(),
                    sorted.limit(),
                    sorted.offset(),
                    sorted.place());
        }
        if (select instanceof Select.Combined set) {
            return new Select.Combined(
                    yieldingInFirstBlock(set.left(), mode), set.operator(), set.all(), set.right(), set.place());
        }
        return yielding(select, mode, select.place());
    }

    /** Whether the select says how it becomes a stream. */
    static boolean yields(Select select) {
        Select first = select;
        while (!(first instanceof Select.Block block)) {
            first = first instanceof Select.Ordered sorted ? sorted.input() : ((Select.Combined) first).left();
        }
        return block.yields() != Select.Yield.DEFAULT;
    }

    /** One flat AND. */
    static Term both(@Nullable Term first, Term second) {
        return first == null
                ? second
                : Term.Call.of(
                        "and",
                        first.place(),
                        Stream.concat(conjuncts(first), conjuncts(second)).toArray(Term[]::new));
    }

    private static Stream<Term> conjuncts(Term term) {
        return term instanceof Term.Call call && call.function().is("and")
                ? call.arguments().stream()
                : Stream.of(term);
    }
}
