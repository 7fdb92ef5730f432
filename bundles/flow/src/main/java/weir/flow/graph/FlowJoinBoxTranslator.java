package weir.flow.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Term;

/** A join box. A side's window must stay in the join's own block, so a filter between the two moves into that block. */
record FlowJoinBoxTranslator(
        JoinType type, From.Matching matching, @Nullable Term on, List<Name> using, Place place) {
    /** An input, and the name that qualifies its columns. One that is a join keeps the names of its own sides. */
    record JoinInput(FlowBoxAsSelect boxOutput, Name alias) {
        private JoinInput readable() {
            if (boxOutput.window() == FlowBoxAsSelect.WindowState.OPEN
                    && boxOutput.clause() == FlowBoxAsSelect.LastClause.MAPPED) {
                throw new ScriptException(
                        alias.place(),
                        "a map cannot stand between a window and a join; put it before the window or after the join,"
                                + " or join view(...) of it as a stream");
            }
            boolean inline = boxOutput.clause() == FlowBoxAsSelect.LastClause.READ
                    && (boxOutput.window() == FlowBoxAsSelect.WindowState.OPEN || filter() == null);
            return inline ? this : new JoinInput(boxOutput.wrapped(alias.place()), alias);
        }

        private From from() {
            From from = requireNonNull(boxOutput.block().from());
            if (from instanceof From.Named named && alias.is(named.name().text())) {
                return new From.Named(alias);
            }
            return from instanceof From.Joined ? from : new From.Aliased(from, alias);
        }

        private @Nullable Term filter() {
            Term where = boxOutput.block().where();
            return where == null || boxOutput.block().from() instanceof From.Joined
                    ? where
                    : new TermReferenceReplacer(column -> new Term.Reference(alias, column.name()), false).apply(where);
        }
    }

    FlowBoxAsSelect of(JoinInput first, JoinInput second) {
        JoinInput left = first.readable();
        JoinInput right = second.readable();
        var after = new ArrayList<Term>();
        if (matching != From.Matching.PAIRS && right.filter() != null) {
            throw new ScriptException(
                    right.alias.place(),
                    "a filter cannot stand between a window and this join; put it before the window");
        }
        Term condition = moveFilter(left, type.keepsLeft(), type.keepsRight(), on, after);
        condition = moveFilter(right, type.keepsRight(), type.keepsLeft(), condition, after);

        Select.Block block = SelectBlockEditor.readingAll(
                new From.Joined(left.from(), type, matching, right.from(), condition, using, place), place);
        for (Term filter : after) {
            block = SelectBlockEditor.where(block, filter);
        }
        boolean open = left.boxOutput.window() == FlowBoxAsSelect.WindowState.OPEN
                || right.boxOutput.window() == FlowBoxAsSelect.WindowState.OPEN;
        return new FlowBoxAsSelect(
                block,
                open
                        ? FlowBoxAsSelect.WindowState.OPEN
                        : left.boxOutput.window().with(right.boxOutput.window()),
                FlowBoxAsSelect.LastClause.READ);
    }

    /** Adds a side's filter to those that follow the join, or, where that would lose the other side's rows, to the condition. */
    private @Nullable Term moveFilter(
            JoinInput side, boolean kept, boolean otherKept, @Nullable Term condition, List<Term> after) {
        Term filter = side.filter();
        if (filter == null) {
            return condition;
        }
        if (!otherKept) {
            after.add(filter);
            return condition;
        }
        if (kept || !using.isEmpty()) {
            throw new ScriptException(
                    side.alias.place(),
                    "a filter cannot stand between a window and this outer join; put it before the window");
        }
        return SelectBlockEditor.both(condition, filter);
    }
}
