package weir.cql.tree;

import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Builds OVER clauses, and spells out the names that a WINDOW clause gives them. */
record OverTreeBuilder(ScriptSourceText source, TermTreeBuilder terms) {
    Term.@Nullable Over over(CqlParser.CallContext call) {
        var over = call.over();
        if (over == null) {
            if (!call.nullTreatment().isEmpty()) {
                throw source.error(call.nullTreatment(0).start, "this needs OVER (...) after the call");
            }
            return null;
        }
        List<CqlParser.NamedWindowContext> named = namedWindowsAround(over);
        Term.Over window = over.name() == null ? window(over.overWindow(), named) : named(over.name(), named);
        boolean ignoreNulls = call.nullTreatment().stream().anyMatch(treatment -> treatment.IGNORE() != null);
        return new Term.Over(window.partitionBy(), window.orderBy(), window.frame(), ignoreNulls);
    }

    /** Those of the block that it is in, or whose ORDER BY it is in. Within a WINDOW clause there are none, so no name can lead to itself. */
    private static List<CqlParser.NamedWindowContext> namedWindowsAround(ParserRuleContext over) {
        for (ParserRuleContext outer = over;
                outer != null && !(outer instanceof CqlParser.NamedWindowContext);
                outer = outer.getParent()) {
            if (outer instanceof CqlParser.QueryContext query) {
                return namedWindowsOf(query.union().intersection().operand().block());
            }
            if (outer instanceof CqlParser.BlockContext block) {
                return namedWindowsOf(block);
            }
        }
        return List.of();
    }

    private static List<CqlParser.NamedWindowContext> namedWindowsOf(CqlParser.@Nullable BlockContext block) {
        return block == null || block.namedWindows() == null
                ? List.of()
                : block.namedWindows().namedWindow();
    }

    private Term.Over named(CqlParser.NameContext reference, List<CqlParser.NamedWindowContext> known) {
        Name name = source.name(reference);
        List<CqlParser.NamedWindowContext> found = known.stream()
                .filter(each -> name.is(source.name(each.name()).text()))
                .toList();
        if (found.isEmpty()) {
            throw ScriptException.unknown(
                    name.place(),
                    "window",
                    name.text(),
                    known.stream().map(each -> source.name(each.name()).text()).toList());
        }
        if (found.size() > 1) {
            throw source.error(found.get(1).start, "there are two windows called '" + name.text() + "'; rename one");
        }
        return window(found.get(0).overWindow(), known.subList(0, known.indexOf(found.get(0))));
    }

    private Term.Over window(CqlParser.OverWindowContext window, List<CqlParser.NamedWindowContext> known) {
        var own = new Term.Over(
                terms.terms(window.expressions()),
                terms.orderings(window.orderBy()),
                window.overFrame() == null ? null : frame(window.overFrame()),
                false);
        if (window.base == null) {
            return own;
        }
        Term.Over base = named(window.base, known);
        if (!own.partitionBy().isEmpty()
                || base.frame() != null
                || !(own.orderBy().isEmpty() || base.orderBy().isEmpty())) {
            throw source.error(
                    window.base.start,
                    "a window that builds on another can only add the ORDER BY and the frame that the other lacks; to use it as it is, leave out the brackets");
        }
        return new Term.Over(
                base.partitionBy(), own.orderBy().isEmpty() ? base.orderBy() : own.orderBy(), own.frame(), false);
    }

    private Term.Frame frame(CqlParser.OverFrameContext frame) {
        return new Term.Frame(
                Term.FrameUnit.valueOf(frame.unit.getText().toUpperCase(Locale.ROOT)),
                bound(frame.frameBound(0)),
                frame.BETWEEN() == null
                        ? new Term.FrameBound(Term.FrameSide.CURRENT_ROW, null)
                        : bound(frame.frameBound(1)),
                source.place(frame));
    }

    private Term.FrameBound bound(CqlParser.FrameBoundContext bound) {
        return new Term.FrameBound(
                bound.CURRENT() != null
                        ? Term.FrameSide.CURRENT_ROW
                        : bound.PRECEDING() != null ? Term.FrameSide.PRECEDING : Term.FrameSide.FOLLOWING,
                bound.concatenation() == null ? null : terms.concatenation(bound.concatenation()));
    }
}
