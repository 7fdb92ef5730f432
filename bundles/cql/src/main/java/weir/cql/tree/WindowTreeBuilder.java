package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.syntax.From;
import weir.api.syntax.Invocation;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Spells each form of window as the invocation of the stock window that it is sugar for. */
final class WindowTreeBuilder {
    private final ScriptSourceText source;
    private final TermTreeBuilder terms;
    private final SelectTreeBuilder selects;
    private final DurationAndRowCountParser quantities;

    WindowTreeBuilder(ScriptSourceText source, TermTreeBuilder terms, SelectTreeBuilder selects) {
        this.source = source;
        this.terms = terms;
        this.selects = selects;
        this.quantities = new DurationAndRowCountParser(source);
    }

    From windowed(From input, CqlParser.WindowContext window) {
        var keys = new ArrayList<>(terms.terms(window.expressions()));
        if (window.frame() instanceof CqlParser.LatestContext latest) {
            keys.addAll(terms.terms(latest.expressions()));
        }
        return new From.Windowed(input, List.copyOf(keys), invocation(window.frame()));
    }

    private Invocation invocation(CqlParser.FrameContext frame) {
        if (frame instanceof CqlParser.ProvidedContext provided) {
            return selects.invocation(provided.invocation());
        }
        if (frame instanceof CqlParser.TumblingContext tumbling) {
            return tumbling.amount().rows == null
                    ? aligned(named("tumble", frame, duration("range", tumbling.amount())), tumbling.alignment())
                    : unaligned(rows(frame, tumbling.amount(), tumbling.amount()), tumbling.alignment());
        }
        if (frame instanceof CqlParser.RangingContext ranging) {
            return ranging(ranging);
        }
        if (frame instanceof CqlParser.CountedContext counted) {
            return rows(frame, counted.size, counted.step);
        }
        if (frame instanceof CqlParser.LandmarkContext landmark) {
            return landmark.size.rows == null
                    ? aligned(
                            named(
                                    "landmark",
                                    frame,
                                    duration("reset", landmark.size),
                                    duration("slide", landmark.step)),
                            landmark.alignment())
                    : unaligned(
                            named("landmark_rows", frame, count("reset", landmark.size), count("slide", landmark.step)),
                            landmark.alignment());
        }
        if (frame instanceof CqlParser.SessionContext session) {
            return named("session", frame, duration("gap", session.amount()));
        }
        if (frame instanceof CqlParser.ValueRangeContext range) {
            return named(
                    "value_range",
                    frame,
                    argument("range", distance(range.amount())),
                    argument("on", terms.term(range.expression())));
        }
        if (frame instanceof CqlParser.LatestContext latest) {
            return latest.WHERE() == null
                    ? named("latest", frame)
                    : named("latest", frame, argument("where", terms.term(latest.expression())));
        }
        if (frame instanceof CqlParser.PunctuatedContext punctuated) {
            return named("until", frame, argument("condition", terms.term(punctuated.expression())));
        }
        return named(frame instanceof CqlParser.InstantContext ? "now" : "unbounded", frame);
    }

    private Invocation ranging(CqlParser.RangingContext range) {
        if (range.size.rows != null) {
            return unaligned(rows(range, range.size, range.step), range.alignment());
        }
        return range.step == null
                ? named("range", range, duration("range", range.size))
                : aligned(
                        named("hop", range, duration("range", range.size), duration("slide", range.step)),
                        range.alignment());
    }

    private Invocation rows(
            CqlParser.FrameContext frame, CqlParser.AmountContext size, CqlParser.@Nullable AmountContext step) {
        return step == null
                ? named("rows", frame, count("count", size))
                : named("rows", frame, count("count", size), count("slide", step));
    }

    private Invocation aligned(Invocation window, CqlParser.AlignmentContext alignment) {
        var arguments = new ArrayList<>(window.arguments());
        if (alignment.offset() != null) {
            arguments.add(duration("offset", alignment.offset().amount()));
        }
        if (alignment.closed() != null && alignment.closed().RIGHT() != null) {
            arguments.add(argument("closed", new Term.Literal("right", source.place(alignment.closed()))));
        }
        return new Invocation(window.name(), List.copyOf(arguments));
    }

    private Invocation unaligned(Invocation window, CqlParser.@Nullable AlignmentContext alignment) {
        if (alignment != null && alignment.getChildCount() > 0) {
            throw source.error(
                    alignment.start, "a window of rows takes no OFFSET or CLOSED; they place a window in time");
        }
        return window;
    }

    private Invocation.Argument duration(String name, CqlParser.AmountContext amount) {
        return argument(name, quantities.duration(amount));
    }

    private Invocation.Argument count(String name, CqlParser.AmountContext amount) {
        if (amount.NUMBER() == null || amount.unit != null || amount.minus != null) {
            throw source.error(amount.start, "this window counts rows, so it needs a number of rows here, such as 100");
        }
        return argument(name, new Term.Literal(quantities.count(amount.start), source.place(amount)));
    }

    private Term distance(CqlParser.AmountContext amount) {
        if (amount.NUMBER() == null || amount.unit != null || amount.rows != null) {
            throw source.error(
                    amount.start, "RANGE ... ON takes a number with no unit; for the event time, leave ON out");
        }
        return quantities.number(amount.minus, amount.NUMBER().getSymbol());
    }

    private static Invocation.Argument argument(String name, Term value) {
        return new Invocation.Argument(new Name(name, value.place()), value);
    }

    private Invocation named(String name, CqlParser.FrameContext frame, Invocation.Argument... arguments) {
        return new Invocation(new Name(name, source.place(frame)), List.of(arguments));
    }
}
