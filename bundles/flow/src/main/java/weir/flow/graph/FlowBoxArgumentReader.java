package weir.flow.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.problem.NameSuggestion;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.Invocation;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.flow.text.FlowBox;
import weir.flow.text.FlowBoxArgument;

/** Reads one box's arguments as its kind requires. A kind that is not relational is a window or an operator of some bundle. */
final class FlowBoxArgumentReader {
    private static final List<String> RELATIONAL = List.of(
            "filter",
            "map",
            "aggregate",
            "join",
            "unnest",
            "union",
            "intersect",
            "except",
            "distinct",
            "sort",
            "top",
            "istream",
            "dstream",
            "rstream",
            "view",
            "output");
    private static final int MANY = Integer.MAX_VALUE;

    private final FlowBox box;
    private final FlowScriptGraph graph;
    private final Place place;
    private final List<FlowBoxArgument> positional = new ArrayList<>();
    private final Map<String, FlowBoxArgument> labelled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    FlowBoxArgumentReader(FlowBox box, FlowScriptGraph graph) {
        this.box = box;
        this.graph = graph;
        this.place = box.kind().place();
        for (FlowBoxArgument argument : box.arguments()) {
            Name label = argument.label();
            if (label == null) {
                positional.add(argument);
            } else if (labelled.put(label.text(), argument) != null) {
                throw new ScriptException(
                        label.place(), "the argument " + label.text() + " is given twice; remove one");
            }
        }
    }

    FlowBoxAsSelect boxOutput() {
        if (box.quoted()) {
            return provided();
        }
        String kind = box.kind().text().toLowerCase(Locale.ROOT);
        return switch (kind) {
            case "filter" ->
                takes(2, 2, "input, condition").filter(positional.get(1).term(), inputName(), place);
            case "map" -> takes(2, MANY, "input, expression AS name, ...").map(items(), inputName(), place);
            case "aggregate" -> aggregate();
            case "join" -> join();
            case "unnest" -> unnest();
            case "union", "intersect", "except" ->
                combination(Select.SetOperator.valueOf(kind.toUpperCase(Locale.ROOT)));
            case "distinct" -> takes(1, 1, "input").distinct(box.kind());
            case "sort" -> takes(2, MANY, "input, key DESC, ...").ordered(orderings(1), null, 0, box.kind());
            case "top" -> top();
            case "istream", "dstream", "rstream" ->
                takes(1, 1, "input")
                        .yielding(Select.Yield.valueOf(kind.toUpperCase(Locale.ROOT)), box.kind(), graph.settings());
            default -> provided();
        };
    }

    Statement view() {
        return new Statement.CreateView(box.name(), false, takes(1, 1, "input").select());
    }

    Statement output() {
        Select select = takes(1, 1, "input", "to", "emit").select();
        FlowBoxArgument emit = labelled.get("emit");
        if (emit != null) {
            select = new Select.Emitted(select, choice(emit, "emit mode", Select.Emit.class), emit.place());
        }
        Name sink = find("to").map(to -> name(to, "the name of a sink")).orElse(null);
        return new Statement.CreateQuery(box.name(), false, sink, select);
    }

    private FlowBoxAsSelect aggregate() {
        FlowBoxAsSelect input = takes(
                Stream.of("by", "rollup", "cube").anyMatch(labelled::containsKey) ? 1 : 2,
                MANY,
                "input, COUNT(*) AS n, ...",
                "by",
                "rollup",
                "cube",
                "having",
                "include_empty");
        var aggregateArguments = new FlowBoxAsSelect.AggregateArguments(
                members("by").map(FlowBoxArgument::item).toList(),
                members("rollup").map(FlowBoxArgument::item).toList(),
                members("cube").map(FlowBoxArgument::item).toList(),
                find("having").map(FlowBoxArgument::term).orElse(null),
                find("include_empty")
                        .filter(FlowBoxArgumentReader::isTrue)
                        .map(FlowBoxArgument::place)
                        .orElse(null));
        return input.aggregate(items(), aggregateArguments, inputName(), box.kind());
    }

    private FlowBoxAsSelect join() {
        check(2, 2, "left, right", "on", "using", "type", "matching");
        JoinType type = find("type")
                .map(word -> choice(word, "type of join", JoinType.class))
                .orElse(JoinType.INNER);
        Term on = find("on").map(FlowBoxArgument::term).orElse(null);
        List<Name> using = members("using")
                .map(column -> name(column, "the name of a column"))
                .toList();
        if ((on != null && !using.isEmpty()) || (on == null && using.isEmpty() && type != JoinType.INNER)) {
            throw new ScriptException(place, "give this join either on => condition or using => (columns)");
        }
        From.Matching matching = find("matching")
                .map(word -> choice(word, "kind of matching", From.Matching.class))
                .orElse(From.Matching.PAIRS);
        return new FlowJoinBoxTranslator(type, matching, on, using, place)
                .of(side(positional.get(0)), side(positional.get(1)));
    }

    private FlowBoxAsSelect unnest() {
        FlowBoxAsSelect input = takes(2, MANY, "input, array AS name, ...", "ordinality", "outer");
        return input.unnest(
                items(),
                find("ordinality")
                        .map(column -> name(column, "the name of a new column"))
                        .orElse(null),
                find("outer").filter(FlowBoxArgumentReader::isTrue).isPresent(),
                inputName(),
                box.name());
    }

    private FlowJoinBoxTranslator.JoinInput side(FlowBoxArgument argument) {
        Name input = inputName(argument.withoutAlias());
        return new FlowJoinBoxTranslator.JoinInput(
                graph.read(input), argument.alias().orElse(input));
    }

    private FlowBoxAsSelect combination(Select.SetOperator operator) {
        FlowBoxAsSelect boxOutput = takes(2, MANY, "first, second, ...", "all");
        boolean all = find("all").filter(FlowBoxArgumentReader::isTrue).isPresent();
        for (FlowBoxArgument next : positional.subList(1, positional.size())) {
            boxOutput = boxOutput.combined(operator, all, graph.read(inputName(next)), place);
        }
        return boxOutput;
    }

    private FlowBoxAsSelect top() {
        FlowBoxAsSelect input = takes(2, MANY, "input, 3, key DESC, ...", "offset");
        return input.ordered(
                orderings(2),
                positional.get(1).count(),
                find("offset").map(FlowBoxArgument::count).orElse(0L),
                box.kind());
    }

    private FlowBoxAsSelect provided() {
        var arguments = new ArrayList<Invocation.Argument>();
        for (FlowBoxArgument argument : box.arguments()) {
            if (argument.alias().isPresent()) {
                throw new ScriptException(
                        place,
                        "'" + box.kind().text() + "' is no box that names columns with AS"
                                + NameSuggestion.of(box.kind().text(), RELATIONAL));
            }
            arguments.add(new Invocation.Argument(argument.label(), value(argument, arguments.isEmpty())));
        }
        return FlowBoxAsSelect.reading(
                new From.Applied(new Invocation(box.kind(), List.copyOf(arguments))),
                FlowBoxAsSelect.WindowState.OPEN,
                place);
    }

    private Term value(FlowBoxArgument argument, boolean first) {
        Name label = argument.label();
        boolean partition = label != null && label.is("partition_by");
        Optional<Name> input =
                argument.name().filter(name -> (first && label == null) || (!partition && graph.hasBox(name)));
        if (input.isPresent()) {
            return graph.read(input.get()).asArgument(input.get());
        }
        List<FlowBoxArgument> members = argument.members();
        return members.size() > 1
                ? new Term.Tuple(members.stream().map(FlowBoxArgument::term).toList(), argument.place())
                : argument.term();
    }

    /** Checks the arguments of a box whose first is its input, and gives that. */
    private FlowBoxAsSelect takes(int least, int most, String usage, String... labels) {
        check(least, most, usage, labels);
        return graph.read(inputName());
    }

    private void check(int least, int most, String usage, String... labels) {
        String form = box.kind().text() + "(" + usage
                + Arrays.stream(labels)
                        .map(label -> " [, " + label + " => ...]")
                        .collect(Collectors.joining()) + ")";
        for (FlowBoxArgument argument : box.arguments()) {
            Name label = argument.label();
            if (label != null && Arrays.stream(labels).noneMatch(label::is)) {
                String cure = labels.length == 0 ? "; write " + form : NameSuggestion.of(label.text(), List.of(labels));
                throw new ScriptException(label.place(), "unknown argument '" + label.text() + "'" + cure);
            }
        }
        if (positional.size() < least) {
            throw new ScriptException(place, "an argument is missing; write " + form);
        }
        if (positional.size() > most) {
            throw new ScriptException(positional.get(most).place(), "this argument is one too many; write " + form);
        }
    }

    private Name inputName() {
        return inputName(positional.get(0));
    }

    private static Name inputName(FlowBoxArgument argument) {
        return name(argument, "the name of a stream, a table or a box; boxes do not nest, so assign each to a name");
    }

    private static Name name(FlowBoxArgument argument, String what) {
        return argument.name().orElseThrow(() -> new ScriptException(argument.place(), "expected " + what));
    }

    private List<Select.Item> items() {
        return positional.stream().skip(1).map(FlowBoxArgument::item).toList();
    }

    private List<Term.Ordering> orderings(int start) {
        return positional.stream().skip(start).map(FlowBoxArgument::ordering).toList();
    }

    private Optional<FlowBoxArgument> find(String label) {
        return Optional.ofNullable(labelled.get(label));
    }

    private Stream<FlowBoxArgument> members(String label) {
        return find(label).stream().flatMap(list -> list.members().stream());
    }

    private static boolean isTrue(FlowBoxArgument flag) {
        return flag.choice("truth value", List.of("true", "false")).equals("true");
    }

    private static <E extends Enum<E>> E choice(FlowBoxArgument word, String what, Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        return type.getEnumConstants()[names.indexOf(word.choice(what, names))];
    }
}
