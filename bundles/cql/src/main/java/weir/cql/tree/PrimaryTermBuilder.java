package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.problem.Place;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Builds literals, references, calls, and the forms that SQL spells with keywords. */
record PrimaryTermBuilder(ScriptSourceText source, TermTreeBuilder terms) {
    Term term(CqlParser.PrimaryContext primary) {
        if (primary instanceof CqlParser.ReferenceContext reference) {
            return reference.anyName() == null
                    ? new Term.Reference(null, source.name(reference.name()))
                    : new Term.Reference(source.name(reference.name()), source.name(reference.anyName()));
        }
        if (primary instanceof CqlParser.ConstantContext) {
            return constant(primary.start);
        }
        if (primary instanceof CqlParser.CallContext call) {
            return call(call);
        }
        if (primary instanceof CqlParser.BracketedContext bracketed) {
            if (bracketed.expressions().COMMA(0) != null) {
                throw source.error(
                        primary.start,
                        "a list in brackets is not a value; leave the brackets out, or compare its parts one by one");
            }
            return terms.term(bracketed.expressions().expression(0));
        }
        if (primary instanceof CqlParser.SubqueryContext subquery) {
            Select select = terms.select(subquery.query());
            return subquery.EXISTS() == null
                    ? new Term.Relation(select, source.place(primary))
                    : new Term.Exists(select, source.place(primary));
        }
        if (primary instanceof CqlParser.ArrayContext array) {
            return terms.call(
                    "array", array.start, terms.terms(array.expressions()).toArray(Term[]::new));
        }
        if (primary instanceof CqlParser.DurationContext duration) {
            return new DurationAndRowCountParser(source).sumOfIntervals(duration.interval());
        }
        if (primary instanceof CqlParser.MomentContext moment) {
            return new SqlTypeName(Type.TIMESTAMP, moment.DATE() != null)
                    .cast(constant(moment.stop), false, source.place(moment));
        }
        return keywordForm(primary);
    }

    Term number(@Nullable Token minus, CqlParser.NumberContext number) {
        var quantities = new DurationAndRowCountParser(source);
        return number.unit == null
                ? terms.asVersion1()
                        ? quantities.number(minus, number.start)
                        : quantities.exactNumber(minus, number.start)
                : quantities.duration(minus, number.start, number.unit);
    }

    /** A cast, a subscript or a field. */
    Term suffixed(Term operand, CqlParser.SuffixContext suffix, Place place) {
        if (suffix.type() != null) {
            return cast(operand, suffix.type(), false, place);
        }
        return suffix.expression() != null
                ? terms.call("subscript", suffix.start, operand, terms.term(suffix.expression()))
                : terms.call(
                        "field",
                        suffix.stop,
                        operand,
                        new Term.Literal(source.name(suffix.anyName()).text(), source.place(suffix.stop)));
    }

    /** A cast to VARCHAR(n) cuts. In version 1.0 it did not, and one to DECIMAL(p, s) rounded a DOUBLE. */
    Term cast(Term operand, CqlParser.TypeContext type, boolean orNull, Place place) {
        SqlTypeName name = terms.type(type);
        Term cast = name.cast(operand, orNull, place);
        if (!(type.elementType() instanceof CqlParser.PlainTypeContext plain)) {
            return cast;
        }
        Token size = terms.asVersion1() ? plain.scale : name.type() == Type.STRING ? plain.size : null;
        return size == null
                ? cast
                : Term.Call.of(
                        terms.asVersion1() ? "round" : "left",
                        place,
                        cast,
                        new DurationAndRowCountParser(source).number(null, size));
    }

    private Term constant(Token token) {
        Object value = switch (token.getType()) {
            case CqlParser.TRUE -> true;
            case CqlParser.FALSE -> false;
            case CqlParser.NULL -> null;
            default -> ScriptSourceText.unquoted(token);
        };
        return new Term.Literal(value, source.place(token));
    }

    private Term keywordForm(CqlParser.PrimaryContext form) {
        if (form instanceof CqlParser.ChoiceContext choice) {
            return choice(choice);
        }
        if (form instanceof CqlParser.ConversionContext conversion) {
            return cast(
                    terms.term(conversion.expression()),
                    conversion.type(),
                    conversion.TRY_CAST() != null,
                    source.place(form));
        }
        if (form instanceof CqlParser.ExtractionContext extraction) {
            Token field = extraction.TEXT() == null
                    ? extraction.name().start
                    : extraction.TEXT().getSymbol();
            return terms.call(
                    "extract",
                    form.start,
                    field(ScriptSourceText.unquoted(field), source.place(field)),
                    terms.term(extraction.expression()));
        }
        if (form instanceof CqlParser.SearchContext search) {
            return terms.call(
                    "position",
                    form.start,
                    terms.concatenation(search.concatenation()),
                    terms.term(search.expression()));
        }
        if (form instanceof CqlParser.SliceContext slice) {
            Term whole = terms.term(slice.whole);
            Term first = slice.first == null ? new Term.Literal(1L, source.place(form)) : terms.term(slice.first);
            return slice.length == null
                    ? terms.call("substring", form.start, whole, first)
                    : terms.call("substring", form.start, whole, first, terms.term(slice.length));
        }
        return trimming((CqlParser.TrimmingContext) form);
    }

    private Term choice(CqlParser.ChoiceContext choice) {
        Term subject = choice.subject == null ? null : terms.term(choice.subject);
        var branches = new ArrayList<Term.When>();
        for (var branch : choice.branch()) {
            Term condition = terms.term(branch.condition);
            branches.add(new Term.When(
                    subject == null ? condition : terms.call("=", branch.condition.start, subject, condition),
                    terms.term(branch.result)));
        }
        return new Term.Case(
                List.copyOf(branches),
                choice.otherwise == null ? null : terms.term(choice.otherwise),
                source.place(choice));
    }

    private Term trimming(CqlParser.TrimmingContext trimming) {
        String function = trimming.LEADING() != null ? "ltrim" : trimming.TRAILING() != null ? "rtrim" : "trim";
        if (trimming.second == null) {
            return terms.call(function, trimming.start, terms.term(trimming.expression(0)));
        }
        Term first = terms.term(trimming.first);
        Term second = terms.term(trimming.second);
        return trimming.comma == null
                ? terms.call(function, trimming.start, second, first)
                : terms.call(function, trimming.start, first, second);
    }

    private Term call(CqlParser.CallContext call) {
        Name function = source.name(call.function());
        var arguments = new ArrayList<>(
                call.star() == null ? terms.terms(call.expressions()) : List.of(terms.star(call.star())));
        if (call.placing() != null) {
            if (!function.is("overlay")) {
                throw source.error(call.placing().start, "only OVERLAY takes PLACING");
            }
            call.placing().expression().forEach(argument -> arguments.add(terms.term(argument)));
        } else if (call.TO() != null) {
            if (!function.is("floor")) {
                throw source.error(call.TO().getSymbol(), "only FLOOR takes TO, as in FLOOR(ts TO HOUR)");
            }
            function = new Name("date_trunc", function.place());
            arguments.add(0, field(source.name(call.name()).text(), source.place(call.name())));
        } else if ((function.is("timestampdiff") || function.is("timestampadd"))
                && !arguments.isEmpty()
                && arguments.get(0) instanceof Term.Reference unit
                && unit.qualifier() == null) {
            arguments.set(0, field(unit.name().text(), unit.place()));
        }
        var built = new Term.Call(
                function,
                arguments,
                call.quantifier() != null && call.quantifier().DISTINCT() != null,
                call.filter() == null ? null : terms.term(call.filter().expression()),
                new OverTreeBuilder(source, terms).over(call));
        return call.orderBy() == null ? built : new OrderedAggregateBuilder(source, terms).ordered(built, call);
    }

    /** A field or a unit of time, which functions take as text. */
    private static Term field(String name, Place place) {
        return new Term.Literal(name.toLowerCase(Locale.ROOT), place);
    }
}
