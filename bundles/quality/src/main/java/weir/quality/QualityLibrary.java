package weir.quality;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.quality.declaration.QualityDeclaration;
import weir.quality.dqv.DqvFormat;
import weir.quality.kinds.StockMetricKinds;
import weir.quality.metric.MetricKind;
import weir.quality.plan.AddQualityAttributes;
import weir.quality.plan.MeasurementErrorMacro;
import weir.quality.plan.MetricsTableKind;
import weir.quality.plan.QualityAttributeMacro;
import weir.quality.plan.QualityPlaceholderStep;
import weir.quality.plan.WorstReasonAggregate;
import weir.quality.rules.RulesMetricOperator;
import weir.quality.steps.AgeMetricOperator;
import weir.quality.steps.DeviceValueLookupOperator;
import weir.quality.steps.ExpressionMetricOperator;
import weir.quality.steps.RegexMetricOperator;
import weir.quality.steps.StuckValueMetricOperator;
import weir.quality.steps.ValueJumpMetricOperator;

/** Publishes the bundle's plug-ins, and keeps track of the kinds of metric that other bundles add. */
@Component(service = Library.class)
public final class QualityLibrary implements Library {
    private final Map<MetricKind, Integer> rankings = Collections.synchronizedMap(new LinkedHashMap<>());

    /** Offers one more kind of metric. Of two with one name, the higher {@code service.ranking} wins, then the later. */
    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC, updated = "addKind")
    public void addKind(MetricKind kind, Map<String, Object> properties) {
        rankings.put(kind, properties.get("service.ranking") instanceof Integer ranking ? ranking : 0);
    }

    public void removeKind(MetricKind kind) {
        rankings.remove(kind);
    }

    @Override
    public List<Plugin> plugins() {
        return List.of(
                new QualityDeclaration(this::kinds),
                QualityAttributeMacro.QUALITY,
                QualityAttributeMacro.REASON,
                MeasurementErrorMacro.ERROR_BOUND,
                MeasurementErrorMacro.STANDARD_ERROR,
                new AddQualityAttributes(),
                new WorstReasonAggregate(),
                new QualityPlaceholderStep.QualityAnnotationKind(),
                new MetricsTableKind(),
                new ExpressionMetricOperator(),
                new StuckValueMetricOperator(),
                new ValueJumpMetricOperator(),
                new AgeMetricOperator(),
                new RegexMetricOperator(),
                new DeviceValueLookupOperator(),
                new RulesMetricOperator(),
                new DqvFormat());
    }

    private List<MetricKind> kinds() {
        var ranked = new ArrayList<Map.Entry<MetricKind, Integer>>();
        StockMetricKinds.all().forEach(kind -> ranked.add(Map.entry(kind, 0)));
        rankings.forEach((kind, ranking) -> ranked.add(Map.entry(kind, ranking)));
        ranked.sort(Map.Entry.comparingByValue());
        var byClass = new LinkedHashMap<String, MetricKind>();
        ranked.forEach(entry -> byClass.put(
                entry.getKey().namespace() + entry.getKey().describe().name(), entry.getKey()));
        return List.copyOf(byClass.values());
    }
}
