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
import weir.completeness.gaps.GapsKind;
import weir.completeness.kinds.EvidenceDeclaration;
import weir.completeness.kinds.EvidenceKinds;
import weir.completeness.label.EmptyGroupRowsKind;
import weir.completeness.label.LabelFunction;
import weir.completeness.label.LabelKind;
import weir.completeness.label.MergeShardLabelsKind;
import weir.completeness.label.NonEmptySliceMarkerKind;
import weir.completeness.label.ShardEvidenceKind;
import weir.completeness.ledger.AppendWatermarkColumnKind;
import weir.completeness.ledger.DropDamagedRowsKind;
import weir.completeness.ledger.StatementTimeShiftKind;
import weir.completeness.plan.AddLabels;
import weir.completeness.plan.DelayEarlyWindows;
import weir.completeness.roster.HierarchyDeclaration;
import weir.completeness.roster.ListRosterLeavesKind;
import weir.completeness.roster.RosterLookupKind;
import weir.completeness.watch.CompletenessWatchKind;

/** Publishes the bundle's plug-ins, and keeps track of the kinds of evidence that other bundles add. */
@Component(service = Library.class)
public final class CompletenessLibrary implements Library {
    private final EvidenceKinds kinds = new EvidenceKinds();

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC, updated = "addKind")
    public void addKind(EvidenceKind kind, Map<String, Object> properties) {
        kinds.add(kind, properties.get("service.ranking") instanceof Integer ranking ? ranking : 0);
    }

    public void removeKind(EvidenceKind kind) {
        kinds.remove(kind);
    }

    @Override
    public List<Plugin> plugins() {
        var plugins = new ArrayList<Plugin>(List.of(LabelFunction.values()));
        plugins.addAll(List.of(
                new HierarchyDeclaration(),
                new EvidenceDeclaration(kinds),
                new AddLabels(),
                new DelayEarlyWindows(kinds),
                new RosterLookupKind(),
                new StatementTimeShiftKind(),
                new DropDamagedRowsKind(),
                new AppendWatermarkColumnKind(),
                new LabelKind(kinds),
                new ShardEvidenceKind(kinds),
                new MergeShardLabelsKind(),
                new NonEmptySliceMarkerKind(),
                new EmptyGroupRowsKind(kinds),
                new GapsKind(kinds),
                new ListRosterLeavesKind(),
                new CompletenessWatchKind(kinds)));
        return plugins;
    }
}
