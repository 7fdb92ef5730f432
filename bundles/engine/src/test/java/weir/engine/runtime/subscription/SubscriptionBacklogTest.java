package weir.engine.runtime.subscription;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Batch;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogSegmentFolder;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.ImmutableStateBytes;

class SubscriptionBacklogTest {
    @TempDir
    Path folder;

    private Log<BacklogEntry> newLog() {
        return new Log<>(BacklogEntry.CODEC, new LogSegmentFolder.Numbered(folder), 0, new HeapBudget());
    }

    /** One row, whose time is also the watermark after it. */
    private static BacklogEntry row(long time) {
        return new BacklogEntry(IntakeBatch.of(Batch.at(time, List.of(), 1), time), time - 1, time, System.nanoTime());
    }

    private static void take(Log<BacklogEntry> log, SubscriptionBacklog backlog, long time) {
        backlog.follow();
        log.append(row(time));
    }

    private static boolean miss(Log<BacklogEntry> log, SubscriptionBacklog backlog, long time) {
        boolean first = backlog.skip(row(time));
        log.append(row(time));
        return first;
    }

    private static List<String> drain(SubscriptionBacklog backlog) throws IOException {
        var given = new ArrayList<String>();
        for (BacklogEntry entry = backlog.poll(); entry != null; entry = backlog.poll()) {
            Span span = entry.batch().span();
            given.add(
                    entry.batch().losses().isEmpty()
                            ? "row " + span.start()
                            : "void " + span.start() + " to " + span.end());
        }
        return given;
    }

    @Test
    void allThatIsMissedInARowIsOneLossBetweenTheRowsOnEitherSide() throws IOException {
        Log<BacklogEntry> log = newLog();
        var backlog = new SubscriptionBacklog(log);
        take(log, backlog, 1);
        assertThat(List.of(miss(log, backlog, 2), miss(log, backlog, 3))).containsExactly(true, false);
        take(log, backlog, 4);
        assertThat(miss(log, backlog, 5)).isTrue();

        assertThat(backlog.rows()).isEqualTo(2);
        assertThat(backlog.bytes()).isEqualTo(2 * row(1).batch().footprint());
        assertThat(drain(backlog)).containsExactly("row 1", "void 1 to 4", "row 4", "void 4 to 6");
        assertThat(backlog.bytes()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSavedCopyHasWhatItsOriginalTookOrMissedAfterTheCopyWasMade() throws IOException {
        Log<BacklogEntry> log = newLog();
        var backlog = new SubscriptionBacklog(log);
        take(log, backlog, 1);
        miss(log, backlog, 2);
        SubscriptionBacklog copy = backlog.copy();
        miss(log, backlog, 3);
        take(log, backlog, 4);
        assertThat(drain(backlog)).containsExactly("row 1", "void 1 to 4", "row 4");
        copy.stopFollowing();
        take(log, backlog, 5);

        Log<BacklogEntry> restoredLog = newLog();
        restoredLog.restore(
                ImmutableStateBytes.of(out -> log.save(out, copy.ranges())).reader());
        var restored = new SubscriptionBacklog(restoredLog);
        restored.restore(ImmutableStateBytes.of(copy::save).reader());
        assertThat(drain(restored)).containsExactly("row 1", "void 1 to 3", "row 3", "row 4");
    }

    @Test
    void clearingGivesUpEveryRange() {
        Log<BacklogEntry> log = newLog();
        var backlog = new SubscriptionBacklog(log);
        take(log, backlog, 1);
        miss(log, backlog, 2);
        take(log, backlog, 3);
        take(log, backlog, 4);
        assertThat(folder).isNotEmptyDirectory();
        backlog.clear();
        assertThat(folder).isEmptyDirectory();
        assertThat(backlog.isEmpty()).isTrue();
    }
}
