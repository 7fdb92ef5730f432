package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import weir.api.problem.Place;
import weir.api.syntax.From;
import weir.api.syntax.Invocation;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Builds selects and what they read. */
final class SelectTreeBuilder {
    private final ScriptSourceText source;
    private final TermTreeBuilder terms;
    private final DurationAndRowCountParser quantities;

    SelectTreeBuilder(ScriptSourceText source, TermTreeBuilder terms) {
        this.source = source;
        this.terms = terms;
        this.quantities = new DurationAndRowCountParser(source);
    }

    Select select(CqlParser.QueryContext query) {
        Select select = ordered(union(query.union()), query);
        var emit = query.emit();
        if (emit != null) {
            Select.Emit mode = switch (emit.stop.getType()) {
                case CqlParser.CHANGES -> Select.Emit.CHANGES;
                case CqlParser.COMPLETE -> Select.Emit.WHEN_COMPLETE;
                default -> Select.Emit.FINAL;
            };
            select = new Select.Emitted(select, mode, source.place(emit));
        }
        var definitions = query.namedQuery();
        for (int i = definitions.size() - 1; i >= 0; i--) {
            var named = definitions.get(i);
            select = new Select.With(
                    source.name(named.name()),
                    withColumnNames(select(named.query()), named.name(), named.names()),
                    select,
                    source.place(i == 0 ? query : named));
        }
        return select;
    }

    /** The definition of a view, or of a name of WITH, that may have a list of columns. */
    Select withColumnNames(Select select, CqlParser.NameContext name, CqlParser.@Nullable NamesContext columns) {
        if (columns == null) {
            return select;
        }
        Place place = source.place(columns);
        return new Select.Block(
                Select.Yield.DEFAULT,
                false,
                List.of(new Select.Item(new Term.Star(null, place), null, "*")),
                new From.Aliased(new From.Subquery(select, place), source.name(name), names(columns)),
                null,
                List.of(),
                null,
                null,
                place);
    }

    List<Name> names(CqlParser.@Nullable NamesContext list) {
        return list == null ? List.of() : list.name().stream().map(source::name).toList();
    }

    private Select ordered(Select input, CqlParser.QueryContext query) {
        var limit = query.limit();
        var skip = query.skip();
        var first = query.orderBy() != null ? query.orderBy() : limit != null ? limit : skip;
        if (first == null) {
            return input;
        }
        return new Select.Ordered(
                input,
                terms.orderings(query.orderBy()),
                limit == null || limit.ALL() != null
                        ? null
                        : Long.valueOf(
                                limit.NUMBER() == null
                                        ? 1
                                        : quantities.count(limit.NUMBER().getSymbol())),
                skip == null ? 0 : quantities.count(skip.NUMBER().getSymbol()),
                source.place(first));
    }

    private Select union(CqlParser.UnionContext union) {
        Select select = intersection(union.intersection());
        for (var step : union.unionStep()) {
            select = combined(select, step.start, step.quantifier(), intersection(step.intersection()));
        }
        return select;
    }

    private Select intersection(CqlParser.IntersectionContext intersection) {
        Select select = operand(intersection.operand());
        for (var step : intersection.intersectionStep()) {
            select = combined(select, step.start, step.quantifier(), operand(step.operand()));
        }
        return select;
    }

    private Select combined(
            Select left, Token operator, CqlParser.@Nullable QuantifierContext quantifier, Select right) {
        boolean all = quantifier != null && quantifier.ALL() != null;
        return new Select.Combined(
                left, Select.SetOperator.valueOf(keyword(operator)), all, right, source.place(operator));
    }

    private Select operand(CqlParser.OperandContext operand) {
        if (operand.VALUES() != null) {
            return new Select.Values(
                    operand.valueRow().stream()
                            .map(row -> terms.terms(row.expressions()))
                            .toList(),
                    source.place(operand));
        }
        return operand.block() == null ? select(operand.query()) : block(operand.block());
    }

    private Select block(CqlParser.BlockContext block) {
        var quantifier = block.selection().quantifier();
        return new Select.Block(
                block.yields == null ? Select.Yield.DEFAULT : Select.Yield.valueOf(keyword(block.yields)),
                quantifier != null && quantifier.DISTINCT() != null,
                block.selection().item().stream().map(this::item).toList(),
                block.joined() == null ? null : from(block),
                block.where == null ? null : terms.term(block.where),
                new GroupingTreeBuilder(source, terms).groupBy(block.groupings()),
                block.includeEmpty() == null ? null : source.place(block.includeEmpty()),
                block.having() == null ? null : terms.term(block.having().expression()),
                block.qualify() == null ? null : terms.term(block.qualify().expression()),
                source.place(block));
    }

    private Select.Item item(CqlParser.ItemContext item) {
        if (item.star() != null) {
            return new Select.Item(terms.star(item.star()), null, ScriptSourceText.typed(item.star()));
        }
        Token last = item.expression().stop;
        if (item.bareAlias() != null && last.getType() == CqlParser.NUMBER && ScriptSourceText.touch(last, item.stop)) {
            throw source.error(
                    last,
                    "'" + last.getText() + item.stop.getText()
                            + "' is no number; a name that starts with a digit needs \"double quotes\"");
        }
        var alias = item.AS() == null ? item.bareAlias() : item.anyName();
        return new Select.Item(
                terms.term(item.expression()),
                alias == null ? null : source.name(alias),
                ScriptSourceText.typed(item.expression()));
    }

    private From from(CqlParser.BlockContext block) {
        From from = joined(block.joined().source(), block.joined().join());
        for (var step : block.commaStep()) {
            From right = joined(step.joined().source(), step.joined().join());
            from = new From.Joined(from, JoinType.INNER, right, null, List.of(), source.place(step));
        }
        return from;
    }

    private From joined(CqlParser.SourceContext first, List<CqlParser.JoinContext> joins) {
        From from = aliasedAndWindowed(first);
        for (var join : joins) {
            from = new From.Joined(
                    from,
                    join.side == null ? JoinType.INNER : JoinType.valueOf(keyword(join.side)),
                    join.matching == null ? From.Matching.PAIRS : From.Matching.valueOf(keyword(join.matching)),
                    aliasedAndWindowed(join.source()),
                    join.expression() == null ? null : terms.term(join.expression()),
                    names(join.names()),
                    source.place(join));
        }
        return from;
    }

    /** In the order typed, so that a window can use an alias that comes before it. */
    private From aliasedAndWindowed(CqlParser.SourceContext input) {
        From from = relation(input.relation());
        for (var suffix : input.children) {
            if (suffix instanceof CqlParser.AliasContext alias) {
                from = new From.Aliased(
                        from, source.name(alias.AS() == null ? alias.bareAlias() : alias.name()), names(alias.names()));
            } else if (suffix instanceof CqlParser.WindowContext window) {
                from = new WindowTreeBuilder(source, terms, this).windowed(from, window);
            }
        }
        return from;
    }

    private From relation(CqlParser.RelationContext relation) {
        if (relation.UNNEST() != null) {
            return new From.Unnest(
                    terms.terms(relation.expressions()), relation.ORDINALITY() != null, source.place(relation));
        }
        if (relation.LATERAL() != null) {
            return new From.Lateral(select(relation.query()), source.place(relation));
        }
        if (relation.name() != null) {
            return new From.Named(source.name(relation.name()));
        }
        if (relation.invocation() != null) {
            return new From.Applied(invocation(relation.invocation()));
        }
        return relation.query() == null
                ? joined(relation.source(), relation.join())
                : new From.Subquery(select(relation.query()), source.place(relation));
    }

    Invocation invocation(CqlParser.InvocationContext invocation) {
        var arguments = new ArrayList<Invocation.Argument>();
        for (var argument : invocation.argument()) {
            arguments.add(new Invocation.Argument(
                    argument.anyName() == null ? null : source.name(argument.anyName()), value(argument)));
        }
        return new Invocation(source.name(invocation.name()), List.copyOf(arguments));
    }

    private Term value(CqlParser.ArgumentContext argument) {
        if (argument.query() != null) {
            return new Term.Relation(
                    select(argument.query()), source.place(argument.OPEN().getSymbol()));
        }
        return argument.star() == null ? terms.argument(argument.expression()) : terms.star(argument.star());
    }

    private static String keyword(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }
}
