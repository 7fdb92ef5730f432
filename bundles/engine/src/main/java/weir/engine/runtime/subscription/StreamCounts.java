package weir.engine.runtime.subscription;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import weir.api.engine.Job;
import weir.api.state.StateReader;
import weir.engine.runtime.intake.IntakeCounts;
import weir.engine.runtime.store.StoredBytes;
import weir.engine.runtime.store.ChecksummedSections;

/** What a session's live streams have read and dropped, over all their hubs, open and closed. Any thread may call it. */
final class StreamCounts {
    private final Set<StreamPublisher> open = new LinkedHashSet<>();

    /** By the hubs' ids. A checkpoint may still hold such a hub, for a failed query to go on from. */
    private final Map<String, Job.Intake> lately = new LinkedHashMap<>();

    /** Of the hubs that are gone for good, by their streams. */
    private final Map<String, Job.Intake> earlier = new LinkedHashMap<>();

    synchronized void opened(StreamPublisher hub) {
        open.add(hub);
    }

    synchronized void closed(StreamPublisher hub) {
        if (!open.remove(hub)) {
            return;
        }
        if (hub.id().isEmpty()) {
            add(hub.report());
        } else {
            lately.put(hub.id(), hub.report());
        }
    }

    /** Takes the counts of hubs that are gone for good. */
    synchronized void add(Job.Intake counts) {
        addTo(earlier, counts);
    }

    synchronized List<Job.Intake> report() {
        var all = new LinkedHashMap<>(earlier);
        lately.values().forEach(counts -> addTo(all, counts));
        open.forEach(hub -> addTo(all, hub.report()));
        return List.copyOf(all.values());
    }

    /** The hubs that a checkpoint has yet to save, and the counts of all that it does not hold. */
    record Rest(List<StreamPublisher> open, StoredBytes closed) {}

    /** @param held the ids of the hubs that the checkpoint holds. Other closed ones never come back */
    synchronized Rest beside(Set<String> held) {
        for (var each = lately.entrySet().iterator(); each.hasNext(); ) {
            Map.Entry<String, Job.Intake> hub = each.next();
            if (!held.contains(hub.getKey())) {
                add(hub.getValue());
                each.remove();
            }
        }
        return new Rest(
                open.stream().filter(hub -> !held.contains(hub.id())).toList(),
                StoredBytes.of(out -> ChecksummedSections.writeList(out, earlier.values(), counts -> IntakeCounts.write(out, counts))));
    }

    void restore(StoredBytes closed) {
        if (!closed.isEmpty()) {
            StateReader in = closed.reader();
            ChecksummedSections.readList(in, () -> IntakeCounts.read(in)).forEach(this::add);
        }
    }

    private static void addTo(Map<String, Job.Intake> byStream, Job.Intake counts) {
        byStream.merge(counts.name().toLowerCase(Locale.ROOT), counts, IntakeCounts::sum);
    }
}
