package weir.kit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import weir.api.cluster.TaskFactory;
import weir.api.cluster.ClusterQuery;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.ReaderTask;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterTask;
import weir.api.cluster.StageTask;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.time.EventTime;

/**
 * Hosts a query's tasks on one thread, as roughly as a cluster may: tasks take turns and parcels overtake each other at random, and
 * now and then every task is saved and made anew.
 */
final class SimulatedCluster {
    private record Address(int stage, int shard) {}

    private final ClusterQuery division;
    private final TaskFactory blueprint;
    private final int shards;
    private final SplittableRandom random;
    private final List<ReaderTask> readers = new ArrayList<>();
    private final Map<Address, StageTask> workers = new LinkedHashMap<>();

    /** For each sender and address, the parcels under way. */
    private final Map<List<Address>, Deque<byte[]>> channels = new LinkedHashMap<>();

    SimulatedCluster(ClusterPlanner sharder, Query query, int shards, long seed) {
        this.shards = shards;
        division = sharder.divide(query, shards);
        blueprint = sharder.open(division.blueprint());
        random = new SplittableRandom(seed);
    }

    /** Runs it to its end, and gives what its inputs took in. */
    List<Job.Intake> run() {
        try {
            start(division.readers(), Map.of());
            while (readers.stream().anyMatch(reader -> reader.watermark() != EventTime.END)) {
                step();
            }
            readers.forEach(ClusterTask::flush);
            for (int stage = 0; stage <= division.stages(); stage++) {
                drain();
                workers.values().forEach(ClusterTask::flush);
            }
            workers.values().forEach(StageTask::finish);
            drain();
            save();
            division.end(null);
            return division.intakes();
        } finally {
            tasks().forEach(ClusterTask::close);
        }
    }

    private void start(List<byte[]> ofReaders, Map<Address, byte[]> ofWorkers) {
        readers.clear();
        for (byte[] state : ofReaders) {
            readers.add(blueprint.reader(state, postOf(new Address(0, readers.size())), () -> {}));
        }
        for (int stage = 1; stage <= division.stages(); stage++) {
            for (int shard = 0; shard < shards; shard++) {
                var address = new Address(stage, shard);
                workers.put(address, blueprint.worker(stage, shard, ofWorkers.get(address), false, postOf(address)));
            }
        }
    }

    private MessageChannel postOf(Address sender) {
        return (stage, shard, parcel) -> channels.computeIfAbsent(
                        List.of(sender, new Address(stage, shard)), first -> new ArrayDeque<>())
                .add(parcel);
    }

    private void step() {
        int roll = random.nextInt(200);
        if (roll < 50) {
            var unused = oneOf(readers).read();
        } else if (roll < 100) {
            oneOf(tasks()).flush();
        } else if (roll < 199) {
            var unused = deliverOne();
        } else if (readers.stream().noneMatch(reader -> reader.watermark() == EventTime.END)) {
            drain();
            Map<Address, byte[]> ofWorkers = save();
            List<byte[]> ofReaders = readers.stream().map(ClusterTask::save).toList();
            tasks().forEach(ClusterTask::close);
            start(ofReaders, ofWorkers);
        }
    }

    private Map<Address, byte[]> save() {
        var states = new HashMap<Address, byte[]>();
        workers.forEach((address, worker) -> states.put(address, worker.save()));
        workers.values().forEach(worker -> worker.commit().run());
        return states;
    }

    private void drain() {
        for (boolean more = true; more; ) {
            more = deliverOne();
        }
    }

    private boolean deliverOne() {
        channels.values().removeIf(Deque::isEmpty);
        if (channels.isEmpty()) {
            return false;
        }
        var channel = oneOf(List.copyOf(channels.entrySet()));
        Address address = channel.getKey().get(1);
        byte[] parcel = channel.getValue().remove();
        if (address.stage == MessageChannel.SUBMITTER) {
            var unused = division.receive(parcel);
        } else {
            requireNonNull(workers.get(address)).receive(parcel);
        }
        return true;
    }

    private List<ClusterTask> tasks() {
        return Stream.<ClusterTask>concat(readers.stream(), workers.values().stream()).toList();
    }

    private <T> T oneOf(List<T> some) {
        return some.get(random.nextInt(some.size()));
    }
}
