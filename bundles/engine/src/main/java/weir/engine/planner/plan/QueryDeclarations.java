package weir.engine.planner.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.load.SheddingDeclarationKind;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.engine.planner.endpoint.SourceDefinition;

/**
 * The declarations on one query. They stand in the last step of its plan, as they were written, so that whoever has the plan
 * has them too.
 *
 * @param options those of each, by the name of its kind in lower case
 * @param from the one stream that its shedder is for, or else the empty text
 */
public record QueryDeclarations(Map<String, Options> options, String from) {
    public static final QueryDeclarations NONE = new QueryDeclarations(Map.of(), "");

    private static final String KIND = "terms";
    private static final String FROM = "from";

    public static QueryDeclarations of(Plan query) {
        if (!query.is(KIND)) {
            return NONE;
        }
        var options = new HashMap<String, Options>();
        query.parameters().asMap().forEach((kind, value) -> {
            if (value instanceof Parameters texts) {
                options.put(kind, SourceDefinition.optionsOf(texts));
            }
        });
        return new QueryDeclarations(
                options, query.parameters().find(FROM, String.class).orElse(""));
    }

    public Optional<Options> find(String kind) {
        return Optional.ofNullable(options.get(kind.toLowerCase(Locale.ROOT)));
    }

    /** @param given null drops the declaration */
    public QueryDeclarations with(String kind, @Nullable Options given) {
        var changed = new HashMap<>(options);
        changed.compute(kind.toLowerCase(Locale.ROOT), (same, earlier) -> given);
        return new QueryDeclarations(changed, from);
    }

    public QueryDeclarations withFrom(String stream) {
        return new QueryDeclarations(options, stream);
    }

    /** A finished plan with these declarations. */
    public Plan on(Plan query) {
        Parameters parameters = Parameters.NONE
                .with(
                        SheddingDeclarationKind.NAME,
                        find(SheddingDeclarationKind.NAME)
                                .map(SourceDefinition::textsOf)
                                .orElse(null))
                .with(FROM, from.isEmpty() ? null : from);
        for (var declaration : new TreeMap<>(options).entrySet()) {
            parameters = parameters.with(declaration.getKey(), SourceDefinition.textsOf(declaration.getValue()));
        }
        return options.isEmpty() ? query : Plan.carrying(KIND, parameters, List.of(query), Schema.EMPTY);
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
