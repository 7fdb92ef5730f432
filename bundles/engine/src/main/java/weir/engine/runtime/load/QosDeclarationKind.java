package weir.engine.runtime.load;

import weir.api.bind.Declaration;
import weir.api.bind.PlanContext;
import weir.api.bind.QueryDeclarationKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;

/** {@code CREATE QOS ON query}. */
final class QosDeclarationKind implements QueryDeclarationKind {
    @Override
    public Description describe() {
        return Description.of(
                QualityOfService.KIND,
                "Says what a query's results are worth when they are late or rest on fewer rows.",
                QualityOfService.LATENCY,
                QualityOfService.DELIVERED,
                QualityOfService.AT_LEAST);
    }

    @Override
    public Plan declare(Declaration declaration, PlanContext context) {
        Name name = declaration.relation().name();
        throw new ScriptException(
                name.place(),
                "CREATE QOS is declared on a query, and " + name.text() + " is none; name one with CREATE QUERY");
    }

    @Override
    public void checkOnQuery(Options options) {
        var unused = new QualityOfService(options);
    }
}
