package weir.flow.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Select;
import weir.api.syntax.Term;

/**
 * What leaves a box, as the select that gives it. A subquery's result is a stream, so while a window is open each box
 * adds to one block, and only one that cannot do so wraps it in another.
 */
record FlowBoxAsSelect(Select select, WindowState window, LastClause clause) {
    /** The later constants prevail where box outputs meet. */
    enum WindowState {
        NONE,
        /** The select reads a provided box, which may be a window. */
        OPEN,
        /** Such a select became a subquery without the user asking for it. */
        ENDED;

        WindowState with(WindowState other) {
            return compareTo(other) < 0 ? other : this;
        }
    }

    /** What the select has done last. */
    enum LastClause {
        /** At most filtered what it reads. */
        READ,
        MAPPED,
        GROUPED,
        /** Something that no filter, map or aggregate can follow in the same block. */
        FINISHED
    }

    /** The labelled arguments of an aggregate. */
    record AggregateArguments(
            List<Select.Item> keys,
            List<Select.Item> rollup,
            List<Select.Item> cube,
            @Nullable Term having,
            @Nullable Place includeEmpty) {}

    static FlowBoxAsSelect of(Name relation) {
        return reading(new From.Named(relation), WindowState.NONE, relation.place());
    }

    static FlowBoxAsSelect reading(From from, WindowState window, Place place) {
        return new FlowBoxAsSelect(SelectBlockEditor.readingAll(from, place), window, LastClause.READ);
    }

    FlowBoxAsSelect filter(Term condition, Name input, Place place) {
        FlowBoxAsSelect base = extensible(place);
        Term resolved = base.columns(input).resolve(condition);
        Select.Block block = base.clause == LastClause.GROUPED
                ? SelectBlockEditor.having(base.block(), resolved)
                : SelectBlockEditor.where(base.block(), resolved);
        return new FlowBoxAsSelect(block, base.window, base.clause);
    }

    FlowBoxAsSelect map(List<Select.Item> items, Name input, Place place) {
        FlowBoxAsSelect base = extensible(place);
        Select.Block block = base.block();
        SelectAliasInliner columns = base.columns(input);
        List<Select.Item> resolved = columns.resolve(items);
        if (base.clause == LastClause.GROUPED
                && block.groupBy().isEmpty()
                && block.having() == null
                && !columns.allUsed()) {
            // With no key, only its aggregates make the block one, and the map may have left them out.
            Term count = Term.Call.of("count", place, new Term.Star(null, place));
            block = SelectBlockEditor.having(block, Term.Call.of(">=", place, count, new Term.Literal(0L, place)));
        }
        LastClause next = columns.sawOver()
                ? LastClause.FINISHED
                : base.clause == LastClause.READ ? LastClause.MAPPED : base.clause;
        return new FlowBoxAsSelect(SelectBlockEditor.selecting(block, resolved), base.window, next);
    }

    /** The input's columns, and then those that the collections and the ordinality are named for. */
    FlowBoxAsSelect unnest(
            List<Select.Item> collections, @Nullable Name ordinality, boolean outer, Name input, Name box) {
        Place place = box.place();
        FlowBoxAsSelect base = clause == LastClause.GROUPED ? wrapped(place) : extensible(place);
        Select.Block block = base.block();
        SelectAliasInliner columns = base.columns(input);
        var names = new ArrayList<Name>();
        for (Select.Item collection : collections) {
            if (collection.alias() == null) {
                throw new ScriptException(
                        collection.term().place(), "name the column of the elements, as in tags AS tag");
            }
            names.add(collection.alias());
        }
        Optional.ofNullable(ordinality).ifPresent(names::add);
        var elements = new From.Unnest(
                collections.stream().map(each -> columns.resolve(each.term())).toList(), ordinality != null, place);
        var joined = new From.Joined(
                requireNonNull(block.from()),
                outer ? JoinType.LEFT : JoinType.INNER,
                new From.Aliased(elements, box, names),
                new Term.Literal(true, place),
                List.of(),
                place);
        var items = new ArrayList<>(block.items());
        if (items.stream().noneMatch(item -> item.term() instanceof Term.Star star && star.qualifier() == null)) {
            names.forEach(name -> items.add(new Select.Item(new Term.Reference(box, name), null, name.text())));
        }
        return new FlowBoxAsSelect(
                SelectBlockEditor.reading(SelectBlockEditor.selecting(block, items), joined), base.window, base.clause);
    }

    /** Keys that are not among the items come before them. */
    FlowBoxAsSelect aggregate(List<Select.Item> items, AggregateArguments arguments, Name input, Name kind) {
        FlowBoxAsSelect base =
                (clause == LastClause.GROUPED ? wrapped(kind.place()) : extensible(kind.place())).inItsWindow(kind);
        SelectAliasInliner columns = base.columns(input);
        Function<Select.Item, Term> asKey = key -> neverAPosition(columns.resolve(key.term()));
        Function<List<Select.Item>, List<List<Term>>> asParts =
                keys -> keys.stream().map(asKey).map(List::of).toList();
        var groupBy = new ArrayList<>(arguments.keys.stream().map(asKey).toList());
        if (!arguments.rollup.isEmpty()) {
            groupBy.add(Term.GroupingSets.rollup(asParts.apply(arguments.rollup), kind.place()));
        }
        if (!arguments.cube.isEmpty()) {
            groupBy.add(Term.GroupingSets.cube(asParts.apply(arguments.cube), kind.place()));
        }
        Stream<Select.Item> unlisted = Stream.of(arguments.keys, arguments.rollup, arguments.cube)
                .flatMap(List::stream)
                .filter(key -> items.stream().noneMatch(item -> SelectAliasInliner.lists(item, key)));
        Select.Block block = SelectBlockEditor.grouped(
                SelectBlockEditor.selecting(
                        base.block(),
                        columns.resolve(Stream.concat(unlisted, items.stream()).toList())),
                List.copyOf(groupBy),
                arguments.includeEmpty);
        if (arguments.having != null) {
            block = SelectBlockEditor.having(block, columns.resolve(arguments.having));
        }
        return new FlowBoxAsSelect(block, base.window, columns.sawOver() ? LastClause.FINISHED : LastClause.GROUPED);
    }

    FlowBoxAsSelect distinct(Name kind) {
        FlowBoxAsSelect base =
                (select instanceof Select.Block && !yields() ? this : wrapped(kind.place())).inItsWindow(kind);
        return new FlowBoxAsSelect(
                SelectBlockEditor.giving(base.block(), Select.Yield.DEFAULT, true), base.window, LastClause.FINISHED);
    }

    FlowBoxAsSelect ordered(List<Term.Ordering> keys, @Nullable Long limit, long offset, Name kind) {
        if (select instanceof Select.Ordered sorted && sorted.limit() == null && !yields()) {
            var allKeys =
                    Stream.concat(keys.stream(), sorted.orderBy().stream()).toList();
            return new FlowBoxAsSelect(
                    new Select.Ordered(sorted.input(), allKeys, limit, offset, kind.place()), window, clause);
        }
        FlowBoxAsSelect base =
                (select instanceof Select.Ordered || yields() ? wrapped(kind.place()) : this).inItsWindow(kind);
        return new FlowBoxAsSelect(
                new Select.Ordered(base.select, keys, limit, offset, kind.place()), base.window, LastClause.FINISHED);
    }

    FlowBoxAsSelect yielding(Select.Yield mode, Name kind, Options settings) {
        FlowBoxAsSelect base = (yields() ? wrapped(kind.place()) : this).inItsWindow(kind);
        Select given = PlanVersionSetting.isVersion1(settings)
                ? SelectBlockEditor.yieldingInFirstBlock(base.select, mode)
                : SelectBlockEditor.yielding(base.select, mode, kind.place());
        return new FlowBoxAsSelect(given, WindowState.NONE, LastClause.FINISHED);
    }

    FlowBoxAsSelect combined(Select.SetOperator operator, boolean all, FlowBoxAsSelect other, Place place) {
        Select left = yields() ? wrapped(place).select : select;
        Select right = other.yields() ? other.wrapped(place).select : other.select;
        return new FlowBoxAsSelect(
                new Select.Combined(left, operator, all, right, place), window.with(other.window), LastClause.FINISHED);
    }

    /** As the input of a provided box. */
    Term asArgument(Name name) {
        return clause == LastClause.READ && block().where() == null && block().from() instanceof From.Named
                ? new Term.Reference(null, name)
                : new Term.Relation(select, name.place());
    }

    /** This as a stream, read by a new block. */
    FlowBoxAsSelect wrapped(Place place) {
        return reading(
                new From.Subquery(select, place),
                window == WindowState.NONE ? WindowState.NONE : WindowState.ENDED,
                place);
    }

    Select.Block block() {
        return (Select.Block) select;
    }

    private FlowBoxAsSelect extensible(Place place) {
        return clause == LastClause.READ || (window == WindowState.OPEN && clause != LastClause.FINISHED)
                ? this
                : wrapped(place);
    }

    /** Refuses a box that would seem to work on each window, yet would work on the whole stream. */
    private FlowBoxAsSelect inItsWindow(Name kind) {
        if (window == WindowState.ENDED) {
            throw new ScriptException(
                    kind.place(),
                    "the window before this " + kind.text() + " has ended, since its input is a result already;"
                            + " put a new window box between them, or view(...) to take the whole stream of results");
        }
        return this;
    }

    /** GROUP BY takes a bare whole number for the position of a result column. */
    private static Term neverAPosition(Term key) {
        return key instanceof Term.Literal constant && constant.value() instanceof Long
                ? new Term.Cast(key, Type.BIGINT, key.place())
                : key;
    }

    private boolean yields() {
        return SelectBlockEditor.yields(select);
    }

    private SelectAliasInliner columns(Name input) {
        return new SelectAliasInliner(block(), input);
    }
}
