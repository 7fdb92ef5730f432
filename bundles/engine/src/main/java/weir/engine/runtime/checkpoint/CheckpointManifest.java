package weir.engine.runtime.checkpoint;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import weir.api.engine.Query;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.catalog.StoredCatalog;
import weir.engine.runtime.graph.SavedNode;
import weir.engine.runtime.graph.SavedOperatorState;
import weir.engine.planner.plan.OutdatedLabels;
import weir.engine.runtime.query.SavedOutputs;
import weir.engine.runtime.subscription.SavedPublisher;
import weir.engine.runtime.subscription.SavedStreams;
import weir.engine.runtime.subscription.SavedSubscription;
import weir.engine.runtime.store.StoredBytes;
import weir.engine.runtime.store.CheckpointFiles;
import weir.engine.runtime.store.ChecksummedSections;

/** A checkpoint as sections: the catalog, then the manifest, and then each state that the manifest names by its number. */
final class CheckpointManifest {
    private static final int FIRST_STATE = 2;

    private CheckpointManifest() {}

    /** @param catalog the bytes of the checkpoint's stored catalog */
    static List<byte[]> write(Checkpoint checkpoint, byte[] catalog) {
        var writer = new Writer();
        ChecksummedSections.writeList(writer.out, checkpoint.streams().hubs(), writer::write);
        writer.write(checkpoint.streams().closedCounts());
        checkpoint.queries().forEach(writer::write);
        StoredWindowEdges.write(writer.out, checkpoint.queries());
        var sections = new ArrayList<>(List.of(catalog, writer.out.toBytes()));
        sections.addAll(writer.states);
        return sections;
    }

    static Checkpoint read(CheckpointFiles.Stored file, Function<byte[], StoredCatalog> catalogOf) {
        StoredCatalog stored = catalogOf.apply(file.sections().get(0));
        var reader = new Reader(file);
        var streams = new SavedStreams(ChecksummedSections.readList(reader.in, reader::readHub), reader.readStateOfFormat2());
        return new Checkpoint(
                stored.catalog(),
                StoredWindowEdges.read(
                        reader.in,
                        stored.queries().stream()
                                .map(query -> reader.in.version() > 1
                                        ? query
                                        : new StoredCatalog.Planned(
                                                OutdatedLabels.marked(query.query()), query.recipe()))
                                .map(reader::readQuery)
                                .toList()),
                streams);
    }

    private static final class Writer {
        final StateWriter out = new StateWriter();
        final List<byte[]> states = new ArrayList<>();
        private final IdentityHashMap<SavedNode, Integer> numbers = new IdentityHashMap<>();

        void write(SavedPublisher hub) {
            out.writeString(hub.id());
            out.writeString(hub.stream());
            out.writeLong(hub.handed());
            write(hub.state());
            write(hub.account());
        }

        void write(SavedQuery query) {
            out.writeLong(query.id());
            out.writeBoolean(query.listed());
            out.writeString(query.state().name());
            out.writeString(query.reason());
            write(query.outlets().state());
            write(query.outlets().dropped());
            ChecksummedSections.writeList(out, query.outlets().attachments(), out::writeString);
            out.writeLong(query.lane());
            ChecksummedSections.writeList(out, query.nodes(), this::write);
        }

        /** One that queries share is written where it is first met. */
        private void write(SavedNode node) {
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
            }
            out.writeBoolean(node.tap() != null);
            if (node.tap() != null) {
                write(node.tap().get());
            }
        }

        private void write(SavedSubscription tap) {
            out.writeString(tap.hub());
            out.writeLong(tap.handed());
            write(tap.backlog());
            write(tap.later());
            ChecksummedSections.writeList(out, tap.attachments(), out::writeString);
        }

        private void write(StoredBytes state) {
            out.writeInt(FIRST_STATE + states.size());
            states.add(state.array());
        }
    }

    private static final class Reader {
        final StateReader in;
        private final List<byte[]> sections;
        private final List<SavedNode> nodes = new ArrayList<>();

        Reader(CheckpointFiles.Stored file) {
            sections = file.sections();
            in = new StateReader(sections.get(1), file.version());
        }

        SavedPublisher readHub() {
            return new SavedPublisher(in.readString(), in.readString(), in.readLong(), readState(), readStateOfFormat2());
        }

        StoredBytes readStateOfFormat2() {
            return in.version() < 2 ? StoredBytes.NONE : readState();
        }

        SavedQuery readQuery(StoredCatalog.Planned planned) {
            return new SavedQuery(
                    in.readLong(),
                    planned,
                    in.readBoolean(),
                    Query.State.valueOf(in.readString()),
                    in.readString(),
                    readOutlets(),
                    in.readLong(),
                    ChecksummedSections.readList(in, this::readNode));
        }

        private SavedOutputs readOutlets() {
            StoredBytes state = readState();
            StoredBytes dropped = readStateOfFormat2();
            return new SavedOutputs(state, ChecksummedSections.readList(in, in::readString), dropped);
        }

        private SavedNode readNode() {
            int number = in.readInt();
            if (number == nodes.size()) {
                nodes.add(new SavedNode(
                        in.readLong(),
                        in.readLong(),
                        in.readBoolean() ? new SavedOperatorState(readState(), in.readInt()) : null,
                        in.readBoolean() ? readTap() : null));
            }
            return nodes.get(number);
        }

        private Supplier<SavedSubscription> readTap() {
            var tap = new SavedSubscription(
                    in.readString(), in.readLong(), readState(), readState(), ChecksummedSections.readList(in, in::readString));
            return () -> tap;
        }

        private StoredBytes readState() {
            return new StoredBytes(sections.get(in.readInt()));
        }
    }
}
