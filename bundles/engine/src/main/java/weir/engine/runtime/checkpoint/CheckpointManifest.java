package weir.engine.runtime.checkpoint;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.api.engine.Query;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.expression.V1WindowBoundsCutover;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.graph.SavedGraphNode;
import weir.engine.runtime.graph.SavedOperatorState;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.history.SavedHistory;
import weir.engine.runtime.query.CheckpointedPendingResults;
import weir.engine.runtime.state.KeyedStateSnapshot;
import weir.engine.runtime.store.CheckpointFiles;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.subscription.CheckpointedLiveStreams;
import weir.engine.runtime.subscription.CheckpointedStreamIntake;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;

/** A checkpoint as sections: the catalog, then the manifest, and then each state that the manifest names by its number. */
final class CheckpointManifest {
    private static final int FIRST_STATE = 2;

    private CheckpointManifest() {}

    /** @param catalog the bytes of the checkpoint's stored catalog */
    static List<byte[]> write(Checkpoint checkpoint, byte[] catalog) {
        var writer = new ManifestWriter();
        writer.out.writeList(checkpoint.streams().publishers(), writer::write);
        writer.write(checkpoint.streams().closedCounts());
        writer.out.writeList(checkpoint.streams().closedHistories(), writer::write);
        checkpoint.queries().forEach(writer::write);

        var sections = new ArrayList<>(List.of(catalog, writer.out.toBytes()));
        sections.addAll(writer.states);
        return sections;
    }

    static Checkpoint read(CheckpointFiles.StoredCheckpoint file, StoredCatalog stored) {
        var reader = new ManifestReader(file);
        var streams = new CheckpointedLiveStreams(
                reader.in.readList(reader::readPublisher), reader.readState(), reader.in.readList(reader::readHistory));
        return new Checkpoint(
                stored.catalog(),
                stored.queries().stream().map(reader::readQuery).toList(),
                streams);
    }

    private static final class ManifestWriter {
        final StateWriter out = new StateWriter();
        final List<byte[]> states = new ArrayList<>();
        private final IdentityHashMap<SavedGraphNode, Integer> numbers = new IdentityHashMap<>();
        private final IdentityHashMap<byte[], Integer> sectionNumbers = new IdentityHashMap<>();

        void write(CheckpointedStreamIntake publisher) {
            out.writeString(publisher.id());
            out.writeString(publisher.stream());
            out.writeLong(publisher.batches());
            write(publisher.state());
            write(publisher.counts());
            out.writeList(Stream.ofNullable(publisher.history()).toList(), this::write);
        }

        void write(SavedHistory history) {
            out.writeString(history.name());
            out.writeBoolean(history.ofTable());
            write(history.state());
            out.writeList(history.attachments(), out::writeString);
        }

        void write(CheckpointedQuery query) {
            out.writeLong(query.id());
            out.writeLong(V1WindowBoundsCutover.until(
                    query.storedPlan().query().environment().settings()));
            out.writeBoolean(query.listed());
            out.writeString(query.state().name());
            out.writeString(query.reason());
            write(query.outputs().state());
            write(query.outputs().dropped());
            write(query.outputs().version());
            out.writeList(query.outputs().attachments(), out::writeString);
            out.writeLong(query.taskThread());
            out.writeList(query.nodes().nodes().entrySet(), step -> {
                out.writeString(step.getKey().text());
                write(step.getValue());
            });
        }

        /** One that queries share is written where it is first met. */
        private void write(SavedGraphNode node) {
            Integer number = numbers.putIfAbsent(node, numbers.size());
            out.writeInt(number == null ? numbers.size() - 1 : number);
            if (number != null) {
                return;
            }
            out.writeLong(node.told());
            out.writeLong(node.watermark());
            out.writeBoolean(node.state() != null);
            if (node.state() != null) {
                write(node.state().bytes());
                out.writeInt(node.state().version());
                node.state().keyed().write(out);
            }
            out.writeBoolean(node.subscription() != null);
            if (node.subscription() != null) {
                write(node.subscription().get());
            }
        }

        private void write(CheckpointedStreamSubscription savedSubscription) {
            out.writeString(savedSubscription.publisher());
            out.writeLong(savedSubscription.batches());
            write(savedSubscription.state());
            write(savedSubscription.log());
            out.writeList(savedSubscription.attachments(), out::writeString);
        }

        /** One that several name, as a stream's subscriptions do its log, is stored once. */
        private void write(ImmutableStateBytes state) {
            out.writeInt(sectionNumbers.computeIfAbsent(state.array(), first -> {
                states.add(first);
                return FIRST_STATE + states.size() - 1;
            }));
        }
    }

    private static final class ManifestReader {
        final StateReader in;
        private final List<byte[]> sections;
        private final List<SavedGraphNode> nodes = new ArrayList<>();

        ManifestReader(CheckpointFiles.StoredCheckpoint file) {
            sections = file.sections();
            in = new StateReader(sections.get(1), file.version());
        }

        CheckpointedStreamIntake readPublisher() {
            return new CheckpointedStreamIntake(
                    in.readString(),
                    in.readString(),
                    in.readLong(),
                    readState(),
                    readState(),
                    in.readList(this::readHistory).stream().findFirst().orElse(null));
        }

        SavedHistory readHistory() {
            return new SavedHistory(in.readString(), in.readBoolean(), readState(), in.readList(in::readString));
        }

        CheckpointedQuery readQuery(StoredCatalog.StoredPlan plan) {
            return new CheckpointedQuery(
                    in.readLong(),
                    plan.withFormerEdgesUntil(in.readLong()),
                    in.readBoolean(),
                    Query.State.valueOf(in.readString()),
                    in.readString(),
                    readOutputs(),
                    in.readLong(),
                    readSubgraph());
        }

        private SavedQueryGraphState readSubgraph() {
            var steps = new LinkedHashMap<StepId, SavedGraphNode>();
            for (int left = in.readInt(); left > 0; left--) {
                steps.put(new StepId(in.readString()), readNode());
            }
            return new SavedQueryGraphState(steps);
        }

        private CheckpointedPendingResults readOutputs() {
            ImmutableStateBytes state = readState();
            ImmutableStateBytes dropped = readState();
            ImmutableStateBytes version = readState();
            return new CheckpointedPendingResults(state, in.readList(in::readString), dropped, version);
        }

        private SavedGraphNode readNode() {
            int number = in.readInt();
            if (number == nodes.size()) {
                nodes.add(new SavedGraphNode(
                        in.readLong(),
                        in.readLong(),
                        in.readBoolean()
                                ? new SavedOperatorState(readState(), in.readInt(), KeyedStateSnapshot.read(in))
                                : null,
                        in.readBoolean() ? readSubscription() : null));
            }
            return nodes.get(number);
        }

        private Supplier<CheckpointedStreamSubscription> readSubscription() {
            var savedSubscription = new CheckpointedStreamSubscription(
                    in.readString(), in.readLong(), readState(), readState(), in.readList(in::readString));
            return () -> savedSubscription;
        }

        ImmutableStateBytes readState() {
            return new ImmutableStateBytes(sections.get(in.readInt()));
        }
    }
}
