package weir.engine.runtime.subscription;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import weir.api.engine.Job;
import weir.api.state.StateReader;
import weir.engine.runtime.intake.reader.IntakeCounts;
import weir.engine.runtime.store.ImmutableStateBytes;

/** What a session's live streams have read and dropped, over all their publishers, open and closed. Any thread may call it. */
final class SessionStreamRowCounts {
    private final Set<SharedLiveStreamIntake> open = new LinkedHashSet<>();

    /** By the publishers' ids. A checkpoint may still hold such a publisher, for a failed query to go on from. */
    private final Map<String, Job.Intake> lately = new LinkedHashMap<>();

    /** Of the publishers that are gone for good, by their streams. */
    private final Map<String, Job.Intake> earlier = new LinkedHashMap<>();

    synchronized void opened(SharedLiveStreamIntake publisher) {
        open.add(publisher);
    }

    synchronized void closed(SharedLiveStreamIntake publisher) {
        if (!open.remove(publisher)) {
            return;
        }
        if (publisher.id().isEmpty()) {
            add(publisher.report());
        } else {
            lately.put(publisher.id(), publisher.report());
        }
    }

    /** Takes the counts of publishers that are gone for good. */
    synchronized void add(Job.Intake counts) {
        addTo(earlier, counts);
    }

    synchronized List<Job.Intake> report() {
        var all = new LinkedHashMap<>(earlier);
        lately.values().forEach(counts -> addTo(all, counts));
        open.forEach(publisher -> addTo(all, publisher.report()));
        return List.copyOf(all.values());
    }

    /** The publishers that a checkpoint has yet to save, and the counts of all that it does not hold. */
    record UnsavedCounts(List<SharedLiveStreamIntake> open, ImmutableStateBytes closed) {}

    /** @param held the ids of the publishers that the checkpoint holds. Other closed ones never come back */
    synchronized UnsavedCounts beside(Set<String> held) {
        for (var each = lately.entrySet().iterator(); each.hasNext(); ) {
            Map.Entry<String, Job.Intake> counts = each.next();
            if (!held.contains(counts.getKey())) {
                add(counts.getValue());
                each.remove();
            }
        }
        return new UnsavedCounts(
                open.stream()
                        .filter(publisher -> !held.contains(publisher.id()))
                        .toList(),
                ImmutableStateBytes.of(
                        out -> out.writeList(earlier.values(), counts -> IntakeCounts.write(out, counts))));
    }

    void restore(ImmutableStateBytes closed) {
        if (!closed.isEmpty()) {
            StateReader in = closed.reader();
            in.readList(() -> IntakeCounts.read(in)).forEach(this::add);
        }
    }

    private static void addTo(Map<String, Job.Intake> byStream, Job.Intake counts) {
        byStream.merge(counts.name().toLowerCase(Locale.ROOT), counts, IntakeCounts::sum);
    }
}
