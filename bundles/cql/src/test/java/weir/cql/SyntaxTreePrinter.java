package weir.cql;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.syntax.From;
import weir.api.syntax.Invocation;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;

/** Parses CQL, and prints its trees on one line, without their places and without the parts that are absent. */
final class SyntaxTreePrinter {
    private static final Set<Object> ABSENT = Set.of(false, List.of(), Select.Yield.DEFAULT, From.Matching.PAIRS);

    private SyntaxTreePrinter() {}

    static List<Statement> parse(String text) {
        return parse(text, Options.NONE);
    }

    static List<Statement> parse(String text, Options settings) {
        return new CqlLanguage().parse(new Script("test.cql", text, Path.of("")), settings);
    }

    static String ofScript(String text) {
        return parse(text).stream().map(SyntaxTreePrinter::print).collect(joining("; "));
    }

    static String ofExpression(String text) {
        return print(new CqlLanguage().parseExpression(text, new Place("test.cql", 1, 1, ""), Options.NONE));
    }

    static String ofSelect(String text) {
        return print(select(text));
    }

    static String ofFrom(String text) {
        return print(((Select.Block) select("SELECT * FROM " + text)).from());
    }

    static Select select(String text) {
        return ((Statement.CreateQuery) parse(text).get(0)).select();
    }

    private static String print(Object node) {
        if (node instanceof Name name) {
            return name.text();
        } else if (node instanceof String text) {
            return "'" + text + "'";
        } else if (node instanceof List<?> list) {
            return "[" + all(list) + "]";
        } else if (node instanceof Term.Literal literal) {
            return print(literal.value());
        } else if (node instanceof Term.Interval interval) {
            return "<" + interval.amount() + ">";
        } else if (node instanceof Term.Reference column) {
            return qualified(column.qualifier(), column.name().text());
        } else if (node instanceof Term.Star star) {
            return qualified(star.qualifier(), "*");
        } else if (node instanceof Term.Call call && !call.distinct() && call.filter() == null && call.over() == null) {
            return call.function().text() + "(" + all(call.arguments()) + ")";
        } else if (node instanceof Invocation invocation) {
            return invocation.name().text() + "(" + all(invocation.arguments()) + ")";
        } else if (node instanceof Invocation.Argument argument) {
            return (argument.name() == null ? "" : argument.name().text() + ":") + print(argument.value());
        } else if (node instanceof Select.Item item) {
            return print(item.term())
                    + (item.alias() == null ? "" : " as " + item.alias().text());
        } else if (node instanceof From.Named named) {
            return named.name().text();
        } else if (node instanceof Options options) {
            return options.toMap().toString();
        } else if (node instanceof Options.Entry entry) {
            return entry.key() + "=" + entry.value();
        }
        return node instanceof Record record ? components(record) : String.valueOf(node);
    }

    /** Flags, and places that serve as flags, print as their names. */
    private static String components(Record record) {
        var parts = new StringJoiner(" ", record.getClass().getSimpleName() + "{", "}");
        for (var component : record.getClass().getRecordComponents()) {
            try {
                Object value = component.getAccessor().invoke(record);
                if (value != null
                        && !ABSENT.contains(value)
                        && !component.getName().equals("place")) {
                    parts.add(value instanceof Boolean || value instanceof Place ? component.getName() : print(value));
                }
            } catch (ReflectiveOperationException inaccessible) {
                throw new IllegalStateException(inaccessible);
            }
        }
        return parts.toString();
    }

    private static String qualified(Name qualifier, String name) {
        return qualifier == null ? name : qualifier.text() + "." + name;
    }

    private static String all(List<?> nodes) {
        return nodes.stream().map(SyntaxTreePrinter::print).collect(joining(", "));
    }
}
