package weir.cql.tree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.api.time.TimeAmount;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Builds expressions out of operators. What they work on comes from {@link PrimaryTermBuilder}. */
public final class TermTreeBuilder {
    private static final Map<String, String> FUNCTIONS_OF_SYMBOLS = Map.of(
            "&", "bitand",
            "|", "bitor",
            "#", "bitxor",
            "<<", "shift_left",
            ">>", "shift_right",
            "~", "regexp_like",
            "!~", "regexp_like",
            "^@", "starts_with");

    private final ScriptSourceText source;
    private final PrimaryTermBuilder primaries;
    private final boolean asVersion1;

    public TermTreeBuilder(ScriptSourceText source, Options settings) {
        this.asVersion1 = PlanVersionSetting.parsesAsVersion1(settings);
        this.source = source;
        this.primaries = new PrimaryTermBuilder(source, this);
    }

    public Term term(CqlParser.ExpressionContext expression) {
        var operands = new ArrayList<Term>();
        for (var conjunction : expression.conjunction()) {
            var conjuncts = new ArrayList<Term>();
            for (var negation : conjunction.negation()) {
                conjuncts.add(negation(negation));
            }
            operands.add(flat("and", conjunction.AND(0), conjuncts));
        }
        return flat("or", expression.OR(0), operands);
    }

    List<Term> terms(CqlParser.@Nullable ExpressionsContext list) {
        if (list == null) {
            return List.of();
        }
        // A loop, since a stream would cost each level of nesting many more frames of the stack.
        var terms = new ArrayList<Term>();
        for (var expression : list.expression()) {
            terms.add(term(expression));
        }
        return List.copyOf(terms);
    }

    /** An argument of a window or an operator, which unlike any other expression may be a list in brackets. */
    Term argument(CqlParser.ExpressionContext expression) {
        Term.Tuple tuple = tuple(expression);
        return tuple != null ? tuple : term(expression);
    }

    boolean asVersion1() {
        return asVersion1;
    }

    SqlTypeName type(CqlParser.TypeContext type) {
        return SqlTypeName.of(source, type, asVersion1);
    }

    Select select(CqlParser.QueryContext query) {
        return new SelectTreeBuilder(source, this).select(query);
    }

    Term cast(Term operand, CqlParser.TypeContext type) {
        return primaries.cast(operand, type, false, operand.place());
    }

    private Term.@Nullable Tuple tuple(ParserRuleContext expression) {
        ParserRuleContext inner = expression;
        while (inner.getChildCount() == 1 && inner.getChild(0) instanceof ParserRuleContext only) {
            inner = only;
        }
        return inner instanceof CqlParser.BracketedContext list
                        && list.expressions().COMMA(0) != null
                ? new Term.Tuple(terms(list.expressions()), source.place(list))
                : null;
    }

    Term star(CqlParser.StarContext star) {
        return new Term.Star(star.name() == null ? null : source.name(star.name()), source.place(star));
    }

    List<Term.Ordering> orderings(CqlParser.@Nullable OrderByContext orderBy) {
        return orderBy == null
                ? List.of()
                : orderBy.ordering().stream().map(this::ordering).toList();
    }

    private Term.Ordering ordering(CqlParser.OrderingContext ordering) {
        boolean descending = ordering.DESC() != null;
        return new Term.Ordering(
                term(ordering.expression()),
                descending,
                ordering.NULLS() == null ? descending : ordering.FIRST() != null);
    }

    private Term flat(String operator, TerminalNode first, List<Term> operands) {
        return operands.size() == 1
                ? operands.get(0)
                : call(operator, first.getSymbol(), operands.toArray(Term[]::new));
    }

    private Term negation(CqlParser.NegationContext negation) {
        Term term = tested(negation.concatenation(), new ArrayDeque<>(negation.test()), 0);
        List<TerminalNode> nots = negation.NOT();
        for (int i = nots.size() - 1; i >= 0; i--) {
            term = call("not", nots.get(i).getSymbol(), term);
        }
        return term;
    }

    /** An operand under those of the tests after it that bind more tightly than some strength. It takes them from the queue. */
    private Term tested(CqlParser.ConcatenationContext operand, Deque<CqlParser.TestContext> tests, int strength) {
        boolean takesList = tests.peek() instanceof CqlParser.MembershipContext
                || (tests.peek() instanceof CqlParser.ComparisonContext comparison && comparison.query() == null);
        Term.Tuple tuple = takesList && strengthOf(tests.element()) > strength ? tuple(operand) : null;
        Term term = tuple != null ? tuple : concatenation(operand);
        while (!tests.isEmpty() && strengthOf(tests.element()) > strength) {
            term = test(term, tests.remove(), tests);
        }
        return term;
    }

    /** As in PostgreSQL, IS binds less tightly than a comparison, and that less than BETWEEN, IN and LIKE. */
    private int strengthOf(CqlParser.TestContext test) {
        return asVersion1 || test instanceof CqlParser.IdentityContext
                ? 1
                : test instanceof CqlParser.ComparisonContext ? 2 : 3;
    }

    private Term test(Term subject, CqlParser.TestContext test, Deque<CqlParser.TestContext> later) {
        if (test instanceof CqlParser.ComparisonContext comparison) {
            String operator = comparison.operator.getText().replace("!=", "<>");
            if (comparison.array != null) {
                return call(
                        comparison.ALL() == null ? "any_element" : "all_elements",
                        test.start,
                        subject,
                        term(comparison.array),
                        new Term.Literal(operator, source.place(test)));
            }
            if (comparison.query() != null) {
                return new Term.Quantified(
                        subject,
                        new Name(operator, source.place(test)),
                        comparison.ALL() != null,
                        select(comparison.query()));
            }
            if (subject instanceof Term.Tuple list) {
                return ListComparison.of(
                        list, operator, listLike(list, comparison.concatenation()), source.place(test));
            }
            return call(operator, test.start, subject, tested(comparison.concatenation(), later, strengthOf(test)));
        }
        boolean negated = test.getToken(CqlParser.NOT, 0) != null;
        if (test instanceof CqlParser.IdentityContext identity) {
            return identity(subject, identity, negated, later);
        }
        if (test instanceof CqlParser.MembershipContext membership && membership.query() != null) {
            return negatedIf(
                    negated,
                    new Term.Quantified(subject, new Name("=", source.place(test)), false, select(membership.query())));
        }
        var operands = new ArrayList<>(List.of(subject));
        String operator;
        if (test instanceof CqlParser.BetweenContext between) {
            Term low = concatenation(between.low);
            Term high = concatenation(between.high);
            Term within = between(subject, low, high, test.start);
            return negatedIf(
                    negated,
                    between.SYMMETRIC() == null
                            ? within
                            : call("or", test.start, within, between(subject, high, low, test.start)));
        } else if (test instanceof CqlParser.MembershipContext membership && subject instanceof Term.Tuple list) {
            List<Term> equalities = membership.expressions().expression().stream()
                    .map(member -> ListComparison.of(list, "=", listLike(list, member), source.place(test)))
                    .toList();
            return negatedIf(negated, flat("or", membership.IN(), equalities));
        } else if (test instanceof CqlParser.MembershipContext membership) {
            operator = "in";
            operands.addAll(terms(membership.expressions()));
        } else {
            var likeness = (CqlParser.LikenessContext) test;
            operator = likeness.SIMILAR() != null ? "similar_to" : likeness.LIKE() == null ? "ilike" : "like";
            likeness.concatenation().forEach(operand -> operands.add(concatenation(operand)));
        }
        return negatedIf(negated, call(operator, test.start, operands.toArray(Term[]::new)));
    }

    private Term between(Term subject, Term low, Term high, Token at) {
        return call("and", at, call(">=", at, subject, low), call("<=", at, subject, high));
    }

    private Term.Tuple listLike(Term.Tuple list, ParserRuleContext other) {
        Term.Tuple tuple = tuple(other);
        if (tuple == null || tuple.terms().size() != list.terms().size()) {
            throw source.error(
                    other.start, "a list of " + list.terms().size() + " in brackets compares only with another");
        }
        return tuple;
    }

    private Term identity(
            Term subject, CqlParser.IdentityContext test, boolean negated, Deque<CqlParser.TestContext> later) {
        if (test.NULL() != null || test.UNKNOWN() != null) {
            return negatedIf(negated, call("is_null", test.start, subject));
        }
        if (test.DISTINCT() != null) {
            return negatedIf(
                    negated,
                    call("is_distinct", test.start, subject, tested(test.concatenation(), later, strengthOf(test))));
        }
        var truth = new Term.Literal(test.TRUE() != null, source.place(test.stop));
        return negatedIf(!negated, call("is_distinct", test.start, subject, truth));
    }

    private static Term negatedIf(boolean negated, Term term) {
        return negated ? Term.Call.of("not", term.place(), term) : term;
    }

    Term concatenation(CqlParser.ConcatenationContext concatenation) {
        return chain(concatenation.sum(), concatenation.operators, this::sum);
    }

    private Term sum(CqlParser.SumContext sum) {
        return chain(sum.product(), sum.operators, this::product);
    }

    private Term product(CqlParser.ProductContext product) {
        // A power binds more tightly, but a rule of its own would cost each level of nesting more of the stack.
        var factors = new ArrayList<>(List.of(signed(product.signed(0))));
        var operators = new ArrayList<Token>();
        for (int i = 0; i < product.operators.size(); i++) {
            Token operator = product.operators.get(i);
            Term next = signed(product.signed(i + 1));
            if (operator.getText().equals("^")) {
                factors.add(call("power", operator, factors.remove(factors.size() - 1), next));
            } else {
                factors.add(next);
                operators.add(operator);
            }
        }
        return chain(factors, operators, factor -> factor);
    }

    private <T> Term chain(List<T> operands, List<Token> operators, Function<T, Term> operand) {
        Term term = operand.apply(operands.get(0));
        for (int i = 0; i < operators.size(); i++) {
            term = binary(operators.get(i), term, operand.apply(operands.get(i + 1)));
        }
        return term;
    }

    private Term binary(Token operator, Term left, Term right) {
        String symbol = operator.getText();
        Term call = symbol.endsWith("~*")
                ? call("regexp_like", operator, left, right, new Term.Literal("i", source.place(operator)))
                : call(FUNCTIONS_OF_SYMBOLS.getOrDefault(symbol, symbol), operator, left, right);
        return negatedIf(symbol.startsWith("!"), call);
    }

    private Term signed(CqlParser.SignedContext signed) {
        Deque<Token> signs = new ArrayDeque<>(signed.signs);
        signs.removeIf(sign -> sign.getType() == CqlParser.PLUS);
        boolean endsInMinus = !signs.isEmpty() && signs.getLast().getType() == CqlParser.MINUS;
        Term term = signed.primary() instanceof CqlParser.NumberContext number
                ? primaries.number(endsInMinus ? signs.removeLast() : null, number)
                : primaries.term(signed.primary());
        for (var suffix : signed.suffix()) {
            term = primaries.suffixed(term, suffix, source.place(signed.primary()));
        }
        while (!signs.isEmpty()) {
            Token sign = signs.removeLast();
            boolean negates = sign.getType() == CqlParser.MINUS;
            term = negates && term instanceof Term.Interval interval
                    ? new Term.Interval(
                            new TimeAmount(
                                    -interval.amount().amount(),
                                    interval.amount().unit()),
                            source.place(sign))
                    : call(negates ? "negate" : "bitnot", sign, term);
        }
        return term;
    }

    Term call(String function, Token at, Term... arguments) {
        return Term.Call.of(function, source.place(at), arguments);
    }
}
