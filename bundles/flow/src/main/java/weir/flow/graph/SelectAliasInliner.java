package weir.flow.graph;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Term;

/** The result columns of a block, for a box that adds to that block and so must speak of what the block reads. */
final class SelectAliasInliner {
    private static final List<String> WINDOW_BOUNDS = List.of("window_start", "window_end");

    private final List<Select.Item> items;
    private final Name input;
    private final boolean joined;
    private final Map<String, Select.Item> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> repeated = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> used = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final TermReferenceReplacer substitution;

    /** The columns of a block that the box knows as {@code input}. */
    SelectAliasInliner(Select.Block block, Name input) {
        this.items = block.items();
        this.input = input;
        substitution = new TermReferenceReplacer(
                this::definition, items.stream().allMatch(item -> item.term() instanceof Term.Star));
        From from = block.from();
        while (from instanceof From.Joined join
                && join.right() instanceof From.Aliased right
                && right.input() instanceof From.Unnest) {
            from = join.left();
        }
        this.joined = from instanceof From.Joined;
        for (Select.Item item : items) {
            if (!(item.term() instanceof Term.Star) && byName.put(item.title(), item) != null) {
                repeated.add(item.title());
            }
        }
    }

    /** Whether an item of an aggregate gives one of its keys. */
    static boolean lists(Select.Item item, Select.Item key) {
        return item.text().equalsIgnoreCase(key.text()) || item.title().equalsIgnoreCase(key.title());
    }

    Term resolve(Term term) {
        return substitution.apply(term);
    }

    List<Select.Item> resolve(List<Select.Item> later) {
        return later.stream().flatMap(this::resolve).toList();
    }

    /** Whether what was resolved has mentioned every column. */
    boolean allUsed() {
        return used.containsAll(byName.keySet());
    }

    /** Whether what was resolved has an OVER, whose value a later filter would change. */
    boolean sawOver() {
        return substitution.sawOver();
    }

    private Stream<Select.Item> resolve(Select.Item item) {
        if (item.term() instanceof Term.Star star && isOwn(star.qualifier())) {
            used.addAll(byName.keySet());
            return items.stream();
        }
        Term term = resolve(item.term());
        if (item.alias() == null && item.term() instanceof Term.Reference column && !isNamed(term, column.name())) {
            return Stream.of(new Select.Item(term, column.name(), item.text()));
        }
        return Stream.of(new Select.Item(term, item.alias(), item.text()));
    }

    private Term definition(Term.Reference column) {
        Name row = column.qualifier();
        if (row != null && !isOwn(row)) {
            Select.Item whole = byName.get(row.text());
            return whole == null || isNamed(whole.term(), row)
                    ? column
                    : Term.Call.of(
                            "field",
                            column.name().place(),
                            definition(new Term.Reference(null, row)),
                            new Term.Literal(column.name().text(), column.name().place()));
        }
        String name = column.name().text();
        if (repeated.contains(name)) {
            throw new ScriptException(
                    column.place(), "'" + input.text() + "' has two columns named '" + name + "'; rename one with AS");
        }
        used.add(name);
        Select.Item item = byName.get(name);
        if (item != null) {
            return item.term();
        }
        // A sole argument need be no column: a macro may take it for another kind of name, as QUALITY does.
        if (items.stream().noneMatch(each -> each.term() instanceof Term.Star)
                && !WINDOW_BOUNDS.contains(name.toLowerCase(Locale.ROOT))
                && !substitution.isSoleArgument(column)) {
            throw ScriptException.unknown(column.place(), "column", name, byName.keySet());
        }
        return new Term.Reference(null, column.name());
    }

    private boolean isOwn(@Nullable Name qualifier) {
        return qualifier == null || (!joined && qualifier.is(input.text()));
    }

    private static boolean isNamed(Term term, Name name) {
        return term instanceof Term.Reference column && column.name().is(name.text());
    }
}
