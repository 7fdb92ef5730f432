package weir.operators;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.operators.aggregate.AggregateKind;
import weir.operators.asof.AsofJoinKind;
import weir.operators.changes.DropRetractionsKind;
import weir.operators.changes.RelationChangesKind;
import weir.operators.changes.RestoreRetractionsKind;
import weir.operators.frame.FrameKind;
import weir.operators.join.JoinKind;
import weir.operators.join.order.OrderJoins;
import weir.operators.optimiser.FoldConstants;
import weir.operators.optimiser.KeepRowTimesForRevisions;
import weir.operators.optimiser.MergeProjections;
import weir.operators.optimiser.PruneColumns;
import weir.operators.optimiser.PushDownShedding;
import weir.operators.optimiser.PushFilters;
import weir.operators.optimiser.PushLimitIntoRank;
import weir.operators.optimiser.RemoveNeedlessTimeSorts;
import weir.operators.optimiser.SkipUnneededRetractions;
import weir.operators.optimiser.SortInputsOfHistorySteps;
import weir.operators.optimiser.UseSlicedWindowAggregates;
import weir.operators.rank.RankKind;
import weir.operators.simple.AppendEventTimeKind;
import weir.operators.simple.DroppedRowsKind;
import weir.operators.simple.FilterKind;
import weir.operators.simple.LagKind;
import weir.operators.simple.ProjectKind;
import weir.operators.simple.SingleRowSourceKind;
import weir.operators.simple.TimeSortKind;
import weir.operators.simple.UnionKind;
import weir.operators.unnest.UnnestKind;
import weir.operators.window.WindowStepKind;

/** The stock operators and rewrites. Each becomes a plug-in of its own, which another of the same name can replace. */
@Component(service = Library.class)
public final class OperatorLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(
                new FilterKind(),
                new ProjectKind(),
                new TimeSortKind(),
                new UnionKind(),
                new LagKind(),
                new UnnestKind(),
                new DroppedRowsKind(),
                new SingleRowSourceKind(),
                new AppendEventTimeKind(),
                new WindowStepKind(),
                new AggregateKind(),
                new AsofJoinKind(),
                new JoinKind(),
                new RankKind(),
                new FrameKind(),
                new RelationChangesKind(),
                new DropRetractionsKind(),
                new RestoreRetractionsKind(),
                new SortInputsOfHistorySteps(),
                new FoldConstants(),
                new MergeProjections(),
                new PruneColumns(false),
                new PruneColumns(true),
                new PushFilters(),
                new OrderJoins(),
                new PushDownShedding(),
                new UseSlicedWindowAggregates(),
                new KeepRowTimesForRevisions(),
                new PushLimitIntoRank(),
                new RemoveNeedlessTimeSorts(),
                new SkipUnneededRetractions());
    }
}
