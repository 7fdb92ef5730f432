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
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterQuery;
import weir.api.cluster.ClusterTask;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.ReaderTask;
import weir.api.cluster.StageTask;
import weir.api.cluster.TaskFactory;
import weir.api.engine.Job;
import weir.api.time.EventTime;

/**
 * Hosts a query's tasks on one thread, as roughly as a cluster may: tasks take turns and messages overtake each other at random, and
 * now and then every task is saved and made anew.
 */
final class SimulatedCluster {
    private record TaskAddress(int stage, int shard) {}

    private final ClusterQuery clusterQuery;
    private final TaskFactory factory;
    private final int shards;
    private final SplittableRandom random;
    private final List<ReaderTask> readers = new ArrayList<>();
    private final Map<TaskAddress, StageTask> workers = new LinkedHashMap<>();

    /** For each sender and address, the messages under way. */
    private final Map<List<TaskAddress>, Deque<byte[]>> channels = new LinkedHashMap<>();

    SimulatedCluster(ClusterPlanner planner, ClusterQuery clusterQuery, int shards, long seed) {
        this.shards = shards;
        this.clusterQuery = clusterQuery;
        factory = planner.open(clusterQuery.blueprint());
        random = new SplittableRandom(seed);
    }

    /** Runs it until its readers have taken some rows, and saves it. What it gives has no results. */
    SimulatedSavepoint stopAfter(long rows) {
        try {
            start(clusterQuery.readers(), Map.of());
            while (readers.stream().mapToLong(ClusterTask::rows).sum() < rows
                    && readers.stream().anyMatch(reader -> reader.watermark() != EventTime.END)) {
                var unused = oneOf(readers).read();
                tasks().forEach(ClusterTask::flush);
                drain();
            }
            Map<List<Integer>, byte[]> ofWorkers = save();
            drain();
            clusterQuery.end(null);
            return new SimulatedSavepoint(
                    clusterQuery.savedPlan(),
                    shards,
                    readers.stream().map(ClusterTask::save).toList(),
                    ofWorkers,
                    List.of());
        } finally {
            tasks().forEach(ClusterTask::close);
        }
    }

    /** Runs it to its end, from saved states or with none from the start, and gives what its inputs took in. */
    List<Job.Intake> run(List<byte[]> ofReaders, Map<List<Integer>, byte[]> ofWorkers) {
        try {
            start(ofReaders.isEmpty() ? clusterQuery.readers() : ofReaders, ofWorkers);
            while (readers.stream().anyMatch(reader -> reader.watermark() != EventTime.END)) {
                step();
            }
            readers.forEach(ClusterTask::flush);
            for (int stage = 0; stage <= clusterQuery.stages(); stage++) {
                drain();
                workers.values().forEach(ClusterTask::flush);
            }
            workers.values().forEach(StageTask::finish);
            drain();
            save();
            clusterQuery.end(null);
            return clusterQuery.intakes();
        } finally {
            tasks().forEach(ClusterTask::close);
        }
    }

    private void start(List<byte[]> ofReaders, Map<List<Integer>, byte[]> ofWorkers) {
        readers.clear();
        for (byte[] state : ofReaders) {
            readers.add(factory.reader(state, postOf(new TaskAddress(0, readers.size())), () -> {}));
        }
        for (int stage = 1; stage <= clusterQuery.stages(); stage++) {
            for (int shard = 0; shard < shards; shard++) {
                var address = new TaskAddress(stage, shard);
                workers.put(
                        address,
                        factory.worker(stage, shard, ofWorkers.get(List.of(stage, shard)), false, postOf(address)));
            }
        }
    }

    private MessageChannel postOf(TaskAddress sender) {
        return (stage, shard, message) -> channels.computeIfAbsent(
                        List.of(sender, new TaskAddress(stage, shard)), first -> new ArrayDeque<>())
                .add(message);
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
            Map<List<Integer>, byte[]> ofWorkers = save();
            List<byte[]> ofReaders = readers.stream().map(ClusterTask::save).toList();
            tasks().forEach(ClusterTask::close);
            start(ofReaders, ofWorkers);
        }
    }

    private Map<List<Integer>, byte[]> save() {
        var states = new HashMap<List<Integer>, byte[]>();
        workers.forEach((address, worker) -> states.put(List.of(address.stage, address.shard), worker.save()));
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
        TaskAddress address = channel.getKey().get(1);
        byte[] message = channel.getValue().remove();
        if (address.stage == MessageChannel.SUBMITTER) {
            var unused = clusterQuery.receive(message);
        } else {
            requireNonNull(workers.get(address)).receive(message);
        }
        return true;
    }

    private List<ClusterTask> tasks() {
        return Stream.<ClusterTask>concat(readers.stream(), workers.values().stream())
                .toList();
    }

    private <T> T oneOf(List<T> some) {
        return some.get(random.nextInt(some.size()));
    }
}
