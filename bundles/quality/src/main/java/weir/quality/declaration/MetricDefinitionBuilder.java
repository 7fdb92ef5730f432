package weir.quality.declaration;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.jspecify.annotations.Nullable;
import weir.api.bind.Operand;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.syntax.PlanVersionSetting;
import weir.quality.metric.Capability;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;
import weir.quality.ontology.Ontology;
import weir.quality.ontology.OntologyRelationBinding;
import weir.quality.plan.DoubleExpressionBuilder;
import weir.quality.plan.MetricDefinition;
import weir.quality.plan.MetricSignature;
import weir.quality.rules.MetricRuleLoader;
import weir.quality.steps.DeviceValueLookupOperator;

/** One metric while its kind defines it. */
public final class MetricDefinitionBuilder extends OntologyResource implements Metric {
    private final MetricSignature header;
    private final MetricKind kind;
    private final List<MetricDefinition.MetricStep> steps = new ArrayList<>();
    private final List<Assignment> errorBounds = new ArrayList<>();
    private final List<Assignment> standardErrors = new ArrayList<>();
    private @Nullable Expression reason;

    MetricDefinitionBuilder(OntologyRelationBinding context, Node node, MetricKind kind, MetricSignature header) {
        super(context, node, kind.namespace());
        this.kind = kind;
        this.header = header;
    }

    MetricDefinition define() {
        context.context().uses(kind);
        Expression value = kind.define(this);
        var unexplained = new MetricDefinition(
                header, List.copyOf(steps), value, DoubleExpressionBuilder.UNKNOWN, errorBounds, standardErrors);
        Expression why = Objects.requireNonNullElseGet(
                reason, () -> unexplained.listOfReads(kind.describe().name()));
        return new MetricDefinition(
                header, List.copyOf(steps), value, why, List.copyOf(errorBounds), List.copyOf(standardErrors));
    }

    /** The rules that two properties give, as a text and as files, checked and ready for a plan. */
    public Parameters rules(Parameter texts, Parameter files) {
        var rules = new MetricRuleLoader(context, header);
        for (Triple text : values(texts)) {
            rules.addLiteral(text);
        }
        for (Triple file : values(files)) {
            rules.addFile(
                    ontology.folder()
                            .open(
                                    Ontology.textOf(file.getObject()),
                                    ontology.documentOf(file),
                                    "dq:" + files.name(),
                                    ontology.placeOf(file)),
                    ontology.prefixesOf(file));
        }
        return rules.finish(ontology.placeOf(node));
    }

    @Override
    public String name() {
        return header.name();
    }

    @Override
    public Operand relation() {
        return context.relation();
    }

    @Override
    public Expression call(String function, Expression... arguments) {
        return context.context().call(function, Place.NOWHERE, arguments);
    }

    @Override
    public Expression step(String operator, Parameters parameters, Type type) {
        return add(operator, parameters, type, false);
    }

    @Override
    public Expression stepInOrder(String operator, Parameters parameters, Type type) {
        return add(operator, parameters, type, true);
    }

    private Expression add(String operator, Parameters parameters, Type type, boolean inOrder) {
        var column = new Field(context.relation().plan().schema().unusedName("step " + steps.size()), type);
        steps.add(new MetricDefinition.MetricStep(operator, parameters, column, inOrder));
        return Expression.Reference.to(column);
    }

    @Override
    public Optional<Expression> ofDevice(Capability capability) {
        if (!has(DEVICE)) {
            return Optional.empty();
        }
        Expression device = column(DEVICE);
        if (device.type() != Type.STRING && device.type() != Type.BIGINT) {
            throw wrong(DEVICE, "dq:device must name a STRING or a BIGINT column");
        }
        Map<Object, Double> numbers = new SensorCapabilityReader(
                        ontology,
                        has(OBSERVES) ? one(OBSERVES).getObject() : null,
                        PlanVersionSetting.isVersion1(context.context().settings()))
                .stating(capability, device.type());
        return numbers.isEmpty()
                ? Optional.empty()
                : Optional.of(step(
                        DeviceValueLookupOperator.KIND,
                        DeviceValueLookupOperator.parameters(device, numbers),
                        Type.DOUBLE));
    }

    @Override
    public void stateErrorBound(Expression column, Expression error) {
        errorBounds.add(new Assignment(((Expression.Reference) column).name(), error));
    }

    @Override
    public void stateStandardError(Expression column, Expression error) {
        standardErrors.add(new Assignment(((Expression.Reference) column).name(), error));
    }

    @Override
    public void stateReason(Expression text) {
        reason = text;
    }
}
