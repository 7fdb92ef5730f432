package weir.engine.runtime.view;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/**
 * The columns that a view has had, oldest first. A stored row names the version that wrote it, so an edit that adds or drops a column rewrites
 * nothing. Any thread may use it.
 */
final class ColumnVersions {
    private final List<Version> versions = new CopyOnWriteArrayList<>();

    /** @param from the event time from which its rows are in the place of all earlier versions' */
    private record Version(Schema columns, long from) {}

    ColumnVersions(Schema columns) {
        add(columns, EventTime.BEGINNING);
    }

    int latest() {
        return versions.size() - 1;
    }

    Schema columnsOf(int version) {
        return versions.get(version).columns;
    }

    void add(Schema columns, long from) {
        versions.add(new Version(columns, from));
    }

    void startLatestAt(long from) {
        versions.set(latest(), new Version(columnsOf(latest()), from));
    }

    /** Whether a version's row of an event time still counts. */
    boolean stands(int version, long time) {
        for (int later = version + 1; later < versions.size(); later++) {
            if (time >= versions.get(later).from) {
                return false;
            }
        }
        return true;
    }

    void save(StateWriter out) {
        out.writeList(versions, version -> {
            out.writeList(version.columns.fields(), field -> {
                out.writeString(field.name());
                out.writeString(field.type().name());
            });
            out.writeLong(version.from);
        });
    }

    void restore(StateReader in) {
        versions.clear();
        versions.addAll(in.readList(() -> new Version(
                new Schema(in.readList(() -> new Field(in.readString(), Type.valueOf(in.readString())))),
                in.readLong())));
    }
}
