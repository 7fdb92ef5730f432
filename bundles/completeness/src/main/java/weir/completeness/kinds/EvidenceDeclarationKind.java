package weir.completeness.kinds;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.api.bind.Declaration;
import weir.api.bind.DeclarationKind;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.roster.RosterHierarchy;

/** {@code CREATE COMPLETENESS ON stream FROM statements} and {@code ... WITH (options)}. */
public final class EvidenceDeclarationKind implements DeclarationKind {
    private static final Parameter VALID =
            Parameter.optional("valid", Parameter.Kind.TEXT, "a condition that a row must meet to count as evidence");

    private final EvidenceKindRegistry kinds;

    public EvidenceDeclarationKind(EvidenceKindRegistry kinds) {
        this.kinds = kinds;
    }

    /** Each kind's options are optional here, and are checked again once the kind is known. */
    @Override
    public Description describe() {
        var options = new LinkedHashMap<String, Parameter>();
        kinds.byName().values().stream()
                .flatMap(kind -> kind.describe().parameters().stream())
                .forEach(option -> options.putIfAbsent(
                        option.name(), Parameter.optional(option.name(), Parameter.Kind.TEXT, option.help())));
        options.put(VALID.name(), VALID);
        return new Description(
                "completeness",
                "Says how to know that no row of a stream is missing.",
                List.copyOf(options.values()),
                List.of());
    }

    @Override
    public Plan declare(Declaration declaration, PlanContext context) {
        RosterHierarchy.declaredStream(declaration, context);
        if (!declaration.columns().isEmpty()) {
            throw new ScriptException(
                    declaration.columns().get(0).place(),
                    "CREATE COMPLETENESS takes no columns; levels belong in CREATE HIERARCHY");
        }
        Operand from = declaration.from();
        Options options = declaration.options();
        EvidenceKind kind = from == null ? chosenByOption(declaration) : kinds.named(StatementEvidenceKind.NAME);
        context.uses(kind);
        var allowed = new ArrayList<>(kind.describe().parameters());
        if (from == null) {
            allowed.add(VALID);
        }
        options.check(allowed);
        Plan stream = declaration.relation().plan();
        Expression valid = options.has(VALID)
                ? context.expression(options.text(VALID), options.placeOf(VALID), stream)
                : Expression.Literal.TRUE;
        if (valid.type() != Type.BOOLEAN) {
            throw options.wrong(VALID, "a condition, such as 'value IS NOT NULL'");
        }
        return new DeclaredEvidence(
                        kind.describe().name(),
                        kind.bind(declaration, context),
                        valid,
                        from == null ? null : from.plan())
                .on(stream);
    }

    private EvidenceKind chosenByOption(Declaration declaration) {
        Map<String, EvidenceKind> offered = kinds.byName();
        offered.remove(StatementEvidenceKind.NAME);
        List<String> chosen = offered.keySet().stream()
                .filter(name -> declaration.options().find(name).isPresent())
                .toList();
        if (chosen.size() != 1) {
            throw new ScriptException(
                    declaration.kind().place(),
                    chosen.isEmpty()
                            ? "name the evidence: FROM a relation of statements, or WITH one of "
                                    + String.join(", ", offered.keySet())
                            : String.join(" and ", chosen)
                                    + " are different kinds of evidence; declare each by itself, and they add up");
        }
        return kinds.named(chosen.get(0));
    }
}
