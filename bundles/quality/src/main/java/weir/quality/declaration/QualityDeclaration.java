package weir.quality.declaration;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import weir.api.bind.Declaration;
import weir.api.bind.DeclarationKind;
import weir.api.bind.PlanContext;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.quality.metric.MetricKind;
import weir.quality.ontology.JenaClassLoading;
import weir.quality.ontology.Ontology;
import weir.quality.ontology.OntologyFileResolver;
import weir.quality.rules.MetricRuleLoader;

/** {@code CREATE QUALITY ON relation WITH (ontology = 'file')}. Every metric is checked, whether or not a query asks for it. */
public final class QualityDeclaration implements DeclarationKind {
    private static final Parameter ONTOLOGY =
            Parameter.required("ontology", Parameter.Kind.TEXT, "a file in Turtle, RDF/XML or JSON-LD");

    private final Supplier<List<MetricKind>> kinds;

    public QualityDeclaration(Supplier<List<MetricKind>> kinds) {
        this.kinds = kinds;
    }

    @Override
    public Description describe() {
        return Description.of("quality", "Gives a relation's rows the metrics of an ontology.", ONTOLOGY)
                .reading(MetricRuleLoader.ENGINE, OntologyFileResolver.MAX_SIZE);
    }

    @Override
    public Plan declare(Declaration declaration, PlanContext context) {
        Options options = declaration.options();
        if (declaration.from() != null || !declaration.columns().isEmpty()) {
            throw new ScriptException(
                    declaration.kind().place(),
                    "CREATE QUALITY takes neither columns nor FROM; the ontology names the columns");
        }
        Path file;
        try {
            file = declaration.folder().resolve(options.text(ONTOLOGY));
        } catch (InvalidPathException noPath) {
            throw options.wrong(ONTOLOGY, "the path of a file");
        }
        try {
            return JenaClassLoading.call(() -> new OntologyMetrics(
                            new Ontology(file, context.settings(), options.placeOf(ONTOLOGY)),
                            kinds.get(),
                            options.placeOf(ONTOLOGY))
                    .on(declaration.relation(), context));
        } catch (OutOfMemoryError tooLarge) {
            throw new ScriptException(
                    options.placeOf(ONTOLOGY),
                    "this ontology does not fit in the heap; give Java more, as in JAVA_OPTS=-Xmx1g, or put its facts in a table and join that");
        }
    }

    @Override
    public boolean isFollowed() {
        return true;
    }
}
