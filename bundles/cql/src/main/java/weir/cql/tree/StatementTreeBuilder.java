package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.problem.NameSuggestion;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Builds statements, with their columns and options. */
public final class StatementTreeBuilder {
    private static final List<String> DROPPABLE =
            List.of("STREAM", "TABLE", "VIEW", "SINK", "QUERY", "FUNCTION", "AGGREGATE");

    private final ScriptSourceText source;
    private final TermTreeBuilder terms;
    private final SelectTreeBuilder selects;

    public StatementTreeBuilder(ScriptSourceText source, Options settings) {
        this.source = source;
        this.terms = new TermTreeBuilder(source, settings);
        this.selects = new SelectTreeBuilder(source, terms);
    }

    public Statement statement(CqlParser.StatementContext statement) {
        if (statement instanceof CqlParser.SettingContext setting) {
            return new Statement.Setting(entry(setting.key(), setting.value()));
        }
        if (statement instanceof CqlParser.CreationContext creation) {
            return definition(creation.definition(), creation.REPLACE() != null);
        }
        if (statement instanceof CqlParser.RemovalContext removal) {
            return removal(removal);
        }
        return query(null, false, Options.NONE, ((CqlParser.UnnamedQueryContext) statement).delivery());
    }

    private Statement definition(CqlParser.DefinitionContext definition, boolean replace) {
        if (definition instanceof CqlParser.StreamDefinitionContext stream) {
            return new Statement.CreateStream(
                    source.name(stream.name(0)),
                    replace,
                    columns(stream.columns()),
                    key(stream.columns()),
                    stream.time == null ? null : source.name(stream.time),
                    duration(stream.slack),
                    duration(stream.late),
                    options(stream.optionList(), stream.name(0)));
        }
        if (definition instanceof CqlParser.TableDefinitionContext table) {
            return new Statement.CreateTable(
                    source.name(table.name()),
                    replace,
                    columns(table.columns()),
                    key(table.columns()),
                    options(table.optionList(), table.name()));
        }
        if (definition instanceof CqlParser.SinkDefinitionContext sink) {
            return new Statement.CreateSink(source.name(sink.name()), replace, options(sink.optionList(), sink.name()));
        }
        if (definition instanceof CqlParser.ViewDefinitionContext view) {
            return new Statement.CreateView(
                    source.name(view.name()),
                    replace,
                    selects.withColumnNames(selects.select(view.query()), view.name(), view.names()));
        }
        if (definition instanceof CqlParser.FunctionDefinitionContext function) {
            Term body = terms.term(function.expression());
            return new Statement.CreateFunction(
                    source.name(function.name()),
                    replace,
                    typedNames(function.typedNames()),
                    function.type() == null ? body : terms.cast(body, function.type()));
        }
        if (definition instanceof CqlParser.AggregateDefinitionContext aggregate) {
            return new Statement.CreateAggregate(
                    source.name(aggregate.name()),
                    replace,
                    typedNames(aggregate.parameters),
                    typedNames(aggregate.stateColumns),
                    terms.terms(aggregate.first),
                    terms.terms(aggregate.next),
                    terms.term(aggregate.expression()));
        }
        if (definition instanceof CqlParser.MaterializedViewDefinitionContext view) {
            return new Statement.CreateMaterializedView(
                    source.name(view.name()),
                    replace,
                    options(view.optionList(), view.name()),
                    selects.select(view.query()));
        }
        if (definition instanceof CqlParser.QueryDefinitionContext query) {
            Options options = query.optionList() == null ? Options.NONE : options(query.optionList(), query.name());
            return query(source.name(query.name()), replace, options, query.delivery());
        }
        var declaration = (CqlParser.DeclarationContext) definition;
        return new Statement.Declare(
                source.name(declaration.kind),
                replace,
                source.name(declaration.target),
                selects.names(declaration.names()),
                declaration.origin == null ? null : source.name(declaration.origin),
                options(declaration.optionList(), declaration.kind));
    }

    private List<Statement.TypedName> typedNames(CqlParser.TypedNamesContext list) {
        return list.typedName().stream()
                .map(each -> new Statement.TypedName(
                        source.name(each.name()), terms.type(each.type()).type()))
                .toList();
    }

    private Statement query(@Nullable Name name, boolean replace, Options options, CqlParser.DeliveryContext delivery) {
        Name sink = delivery.name() == null ? null : source.name(delivery.name());
        return new Statement.CreateQuery(name, replace, options, sink, selects.select(delivery.query()));
    }

    private Statement removal(CqlParser.RemovalContext removal) {
        Name kind = removal.kind == null ? new Name("VIEW", source.place(removal)) : source.name(removal.kind);
        Name target = source.name(removal.target);
        boolean ifExists = removal.EXISTS() != null;
        if (removal.ON() != null) {
            return new Statement.Undeclare(kind, ifExists, target);
        }
        if (DROPPABLE.stream().noneMatch(kind::is)) {
            throw new ScriptException(
                    kind.place(),
                    "cannot drop a '" + kind.text() + "' by name (a declaration goes with DROP " + kind.text() + " ON "
                            + target.text() + ")" + NameSuggestion.of(kind.text(), DROPPABLE));
        }
        return new Statement.Drop(kind, ifExists, target);
    }

    private List<ColumnDefinition> columns(CqlParser.ColumnsContext columns) {
        return columns.column().stream().map(this::column).toList();
    }

    private Term.@Nullable Interval duration(CqlParser.@Nullable AmountContext amount) {
        return amount == null ? null : new DurationAndRowCountParser(source).duration(amount);
    }

    /** A PRIMARY KEY stands after the columns, or after its one column. */
    private List<Name> key(CqlParser.ColumnsContext columns) {
        List<Name> key = selects.names(columns.names());
        for (CqlParser.ColumnContext column : columns.column()) {
            if (column.PRIMARY() != null && !key.isEmpty()) {
                throw source.error(
                        column.PRIMARY().getSymbol(),
                        "there can be only one PRIMARY KEY; list its columns after the others, as in PRIMARY KEY (a, b)");
            }
            key = column.PRIMARY() == null ? key : List.of(source.name(column.name()));
        }
        return key;
    }

    private ColumnDefinition column(CqlParser.ColumnContext column) {
        Name name = source.name(column.name());
        if (column.expression() != null) {
            return new ColumnDefinition.Computed(name, terms.term(column.expression()));
        }
        var type = terms.type(column.type());
        List<String> headers = column.headers() == null
                ? List.of()
                : column.headers().TEXT().stream()
                        .map(header -> ScriptSourceText.unquoted(header.getSymbol()))
                        .toList();
        String format = column.format() == null ? null : ScriptSourceText.unquoted(column.format().stop);
        return new ColumnDefinition.Read(
                name,
                type.type(),
                type.date(),
                headers,
                format,
                column.METADATA() != null,
                !column.notNull().isEmpty());
    }

    private Options options(CqlParser.@Nullable OptionListContext list, ParserRuleContext owner) {
        if (list == null) {
            return new Options(List.of(), source.place(owner));
        }
        var entries = new ArrayList<Options.Entry>();
        var keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (var option : list.option()) {
            Options.Entry entry = entry(option.key(), option.value());
            if (!keys.add(entry.key())) {
                throw new ScriptException(
                        entry.keyPlace(), "the option " + entry.key() + " is given twice; remove one");
            }
            entries.add(entry);
        }
        return new Options(entries, source.place(list));
    }

    private Options.Entry entry(CqlParser.KeyContext key, CqlParser.ValueContext value) {
        String name = key.TEXT() != null
                ? ScriptSourceText.unquoted(key.start)
                : key.anyName().stream().map(part -> source.name(part).text()).collect(Collectors.joining("."));
        String text = value.NUMBER() == null ? ScriptSourceText.unquoted(value.start) : ScriptSourceText.typed(value);
        return new Options.Entry(name, source.place(key), text, source.place(value));
    }
}
