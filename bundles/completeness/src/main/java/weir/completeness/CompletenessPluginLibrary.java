package weir.completeness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.gaps.LeafOutagesKind;
import weir.completeness.kinds.EvidenceDeclarationKind;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.label.CompletenessLabelFunction;
import weir.completeness.label.CompletenessLabelKind;
import weir.completeness.label.EmptyGroupRowsKind;
import weir.completeness.label.MergeShardLabelsKind;
import weir.completeness.label.NonEmptySliceMarkerKind;
import weir.completeness.label.ShardEvidenceKind;
import weir.completeness.ledger.AppendWatermarkColumnKind;
import weir.completeness.ledger.DropDamagedRowsKind;
import weir.completeness.ledger.EvidenceTimeShiftKind;
import weir.completeness.plan.AddLabelStepsRewrite;
import weir.completeness.plan.DelayWindowsForEvidenceRewrite;
import weir.completeness.roster.HierarchyDeclaration;
import weir.completeness.roster.ListRosterLeavesKind;
import weir.completeness.roster.RosterLookupKind;
import weir.completeness.watch.CompletenessWatchKind;

/** Publishes the bundle's plug-ins, and keeps track of the kinds of evidence that other bundles add. */
@Component(service = Library.class)
public final class CompletenessPluginLibrary implements Library {
    private final EvidenceKindRegistry kinds = new EvidenceKindRegistry();

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC, updated = "addKind")
    public void addKind(EvidenceKind kind, Map<String, Object> properties) {
        kinds.add(kind, properties.get("service.ranking") instanceof Integer ranking ? ranking : 0);
    }

    public void removeKind(EvidenceKind kind) {
        kinds.remove(kind);
    }

    @Override
    public List<Plugin> plugins() {
        var plugins = new ArrayList<Plugin>(List.of(CompletenessLabelFunction.values()));
        plugins.addAll(List.of(
                new HierarchyDeclaration(),
                new EvidenceDeclarationKind(kinds),
                new AddLabelStepsRewrite(),
                new DelayWindowsForEvidenceRewrite(kinds),
                new RosterLookupKind(),
                new EvidenceTimeShiftKind(),
                new DropDamagedRowsKind(),
                new AppendWatermarkColumnKind(),
                new CompletenessLabelKind(kinds),
                new ShardEvidenceKind(kinds),
                new MergeShardLabelsKind(),
                new NonEmptySliceMarkerKind(),
                new EmptyGroupRowsKind(kinds),
                new LeafOutagesKind(kinds),
                new ListRosterLeavesKind(),
                new CompletenessWatchKind(kinds)));
        return plugins;
    }
}
