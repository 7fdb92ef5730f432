package weir.engine.planner.plan;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.property.Lineage;

/**
 * The declarations on one query. They stand in the last step of its plan, as they were written, so that whoever has the plan
 * has them too.
 *
 * @param shedding the options of CREATE SHEDDING
 * @param from the one stream that its shedder is for, or else the empty text
 * @param qos the options of CREATE QOS
 */
public record QueryDeclarations(
        @Nullable Options shedding, String from, @Nullable Options qos) {
    public static final QueryDeclarations NONE = new QueryDeclarations(null, "", null);
    private static final String KIND = "terms";

    public static QueryDeclarations of(Plan query) {
        if (!query.is(KIND)) {
            return NONE;
        }
        Parameters parameters = query.parameters();
        return new QueryDeclarations(
                read(parameters, "shedding"),
                parameters.find("from", String.class).orElse(""),
                read(parameters, "qos"));
    }

    /** A finished plan with these terms. */
    public Plan on(Plan query) {
        Parameters parameters = Parameters.NONE
                .with("shedding", stored(shedding))
                .with("from", from.isEmpty() ? null : from)
                .with("qos", stored(qos));
        return equals(NONE) ? query : Plan.carrying(KIND, parameters, List.of(query), Schema.EMPTY);
    }

    private static @Nullable Options read(Parameters parameters, String name) {
        return parameters
                .find(name, Parameters.class)
                .map(options -> Options.of(
                        options.asMap().keySet().stream().collect(Collectors.toMap(key -> key, options::text))))
                .orElse(null);
    }

    private static @Nullable Parameters stored(@Nullable Options options) {
        if (options == null) {
            return null;
        }
        Parameters texts = Parameters.NONE;
        for (var option : options.toMap().entrySet()) {
            texts = texts.with(option.getKey(), option.getValue());
        }
        return texts;
    }

    /** Passes the results on as they are. */
    public static final class QueryDeclarationsKind implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of(KIND, "Holds the declarations on a query.");
        }

        @Override
        public Operator.Stateless create(Plan step, OperatorContext context) {
            return (input, rows, out) -> out.emit(rows);
        }

        @Override
        public Lineage lineage(Plan step) {
            return new Lineage.RowByRow();
        }
    }
}
