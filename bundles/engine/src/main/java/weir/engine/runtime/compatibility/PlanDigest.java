package weir.engine.runtime.compatibility;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.time.TimeAmount;
import weir.engine.planner.endpoint.SourceDefinition;

/** Works out the digests of a plan and its steps. They are stored, so what goes into them must never change. */
final class PlanDigest {
    private final Map<Plan, StepId> ids = new LinkedHashMap<>();
    private final Map<Plan, DigestedRows> rows = new HashMap<>();
    private final Map<String, Integer> repeats = new HashMap<>();
    private final Plan plan;

    /**
     * What filters and projections make of the rows of another step.
     *
     * @param origin the digest of that step
     * @param columns by name, the digest of each one's value
     * @param conditions the digests of those that the rows have passed
     */
    private record DigestedRows(String origin, Map<String, String> columns, SortedSet<String> conditions) {
        String digest() {
            return digestOf(List.of(
                    origin, List.copyOf(columns.keySet()), List.copyOf(columns.values()), List.copyOf(conditions)));
        }

        String valueOf(Expression expression) {
            return expression instanceof Expression.Reference column
                    ? requireNonNull(columns.get(column.name()))
                    : digestOf(List.of(
                            headOf(expression),
                            expression.arguments().stream().map(this::valueOf).toList()));
        }
    }

    PlanDigest(Plan plan) {
        this.plan = plan;
        for (Plan step : plan.steps()) {
            rows.put(step, rowsOf(step));
        }
    }

    Map<Plan, StepId> ids() {
        return ids;
    }

    /** It covers every step. */
    String ofResult() {
        return requireNonNull(rows.get(plan)).digest();
    }

    private DigestedRows rowsOf(Plan step) {
        List<DigestedRows> inputs = step.inputs().stream()
                .map(input -> requireNonNull(rows.get(input)))
                .toList();
        if (step.is(Project.KIND) && step.equals(Project.of(step).plan())) {
            DigestedRows input = inputs.get(0);
            var columns = new LinkedHashMap<String, String>();
            Project.of(step)
                    .columns()
                    .forEach(
                            column -> columns.merge(column.name(), input.valueOf(column.expression()), String::concat));
            return withOptionalId(step, input, new DigestedRows(input.origin, columns, input.conditions));
        }
        if (step.is(Filter.KIND) && step.equals(Filter.of(step).plan())) {
            DigestedRows input = inputs.get(0);
            var conditions = new TreeSet<>(input.conditions);
            Filter.of(step).condition().conjuncts().stream()
                    .filter(condition -> !condition.equals(Expression.Literal.TRUE))
                    .forEach(condition -> conditions.add(input.valueOf(condition)));
            return withOptionalId(step, input, new DigestedRows(input.origin, input.columns, conditions));
        }
        String digest = digestOf(List.of(
                step.kind(),
                withoutOptions(step).parameters(),
                step.carriedInputs(),
                step.own().names(),
                step.own().types(),
                inputs.stream().map(DigestedRows::digest).toList()));
        name(step, step.kind(), digest);
        var columns = new LinkedHashMap<String, String>();
        step.schema().names().forEach(name -> columns.put(name, "column " + name));
        return new DigestedRows(digest, columns, new TreeSet<>());
    }

    private DigestedRows withOptionalId(Plan step, DigestedRows input, DigestedRows output) {
        name(step, StepId.OPTIONAL + step.kind(), digestOf(List.of(step.kind(), input.digest(), output.digest())));
        return output;
    }

    /** Steps with one digest compute the same, so it does not matter which gets which number. */
    private void name(Plan step, String prefix, String digest) {
        ids.put(step, new StepId(prefix + ":" + digest + ":" + repeats.merge(digest, 1, Integer::sum)));
    }

    /** The options of a source have no say, so that a password or a broker may change. */
    static Plan withoutOptions(Plan step) {
        return step.is(Scan.KIND) ? SourceDefinition.withOptions(step, Options.NONE, Path.of("")) : step;
    }

    static String digestOf(Object value) {
        var text = new StringBuilder();
        spell(value, text);
        return UUID.nameUUIDFromBytes(text.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    /** All of an expression but its arguments, and its place in the script. */
    private static List<Object> headOf(Expression expression) {
        if (expression instanceof Expression.Literal literal) {
            return List.of("literal", Stream.ofNullable(literal.value()).toList(), literal.type());
        }
        if (expression instanceof Expression.Reference column) {
            return List.of("column", column.name(), column.type());
        }
        return expression instanceof Expression.Call call
                ? List.of("call", call.function(), call.type())
                : List.of("marker", ((Expression.Marker) expression).name(), expression.type());
    }

    private static void spell(Object value, StringBuilder text) {
        if (value instanceof List<?> list) {
            text.append('(');
            list.forEach(element -> spell(element, text));
            text.append(')');
        } else if (value instanceof Map<?, ?> map) {
            spell(List.of(new ArrayList<>(map.keySet()), new ArrayList<>(map.values())), text);
        } else if (value instanceof Parameters parameters) {
            var sorted = new TreeMap<>(parameters.asMap());
            spell(List.of(List.copyOf(sorted.keySet()), List.copyOf(sorted.values())), text);
        } else if (value instanceof Assignment assignment) {
            spell(List.of(assignment.name(), assignment.expression()), text);
        } else if (value instanceof Expression expression) {
            spell(List.of(headOf(expression), expression.arguments()), text);
        } else if (value instanceof TimeAmount duration) {
            spell(List.of(duration.amount(), duration.unit().name()), text);
        } else if (value instanceof String word) {
            text.append(word.length()).append('"').append(word);
        } else {
            // Versions of Java differ in the decimal digits that they give a double.
            text.append(value instanceof Double number ? Double.toHexString(number) : value)
                    .append(';');
        }
    }
}
