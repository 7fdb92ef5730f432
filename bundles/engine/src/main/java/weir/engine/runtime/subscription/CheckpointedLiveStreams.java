package weir.engine.runtime.subscription;

import java.util.List;
import java.util.stream.Stream;
import weir.engine.runtime.history.SavedHistory;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * The live streams in a checkpoint.
 *
 * @param closedCounts what was read and dropped by the publishers that it does not hold
 */
public record CheckpointedLiveStreams(
        List<CheckpointedStreamIntake> publishers,
        ImmutableStateBytes closedCounts,
        List<SavedHistory> closedHistories) {
    public List<SavedHistory> histories() {
        return Stream.concat(
                        publishers.stream().flatMap(each -> Stream.ofNullable(each.history())),
                        closedHistories.stream())
                .toList();
    }
}
