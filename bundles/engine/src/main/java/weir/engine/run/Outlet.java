package weir.engine.run;

import java.io.IOException;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.io.Encoder;
import weir.api.io.Sink;

/** One of the places where a query's rows go. */
interface Outlet {
    /** What a message calls it. */
    String title();

    default void open() throws IOException {}

    void write(Batch rows) throws IOException;

    /** @param lasting whether the lull may be long */
    void idle(boolean lasting) throws IOException;

    /** The query has ended or was stopped, so what was written stands. */
    default void finish() throws IOException {}

    /** The last call, however the query fared. */
    void close(Query.Status status) throws IOException;

    /** A program's listener. */
    record Listening(Query.Listener listener) implements Outlet {
        @Override
        public String title() {
            return "a listener";
        }

        @Override
        public void write(Batch rows) {
            listener.rows(rows);
        }

        @Override
        public void idle(boolean lasting) {
            listener.idle();
        }

        @Override
        public void close(Query.Status status) {
            listener.finished(status);
        }
    }

    /** A stream of bytes. A query that fails leaves its rows so far there, and nothing if it gave none. */
    final class Printing implements Outlet {
        private final Encoder encoder;
        private boolean unflushed;

        Printing(Encoder encoder) {
            this.encoder = encoder;
        }

        @Override
        public String title() {
            return "writing the results";
        }

        @Override
        public void write(Batch rows) throws IOException {
            unflushed = true;
            encoder.write(rows);
        }

        @Override
        public void idle(boolean lasting) throws IOException {
            if (unflushed) {
                unflushed = false;
                encoder.flush();
            }
        }

        @Override
        public void finish() throws IOException {
            unflushed = false;
            encoder.finish();
        }

        @Override
        public void close(Query.Status status) throws IOException {
            idle(true);
        }
    }

    /** A sink. A query that fails commits nothing more. */
    final class Sinking implements Outlet {
        private final String name;
        private final Sink sink;
        private boolean opened;
        private boolean uncommitted;

        Sinking(String name, Sink sink) {
            this.name = name;
            this.sink = sink;
        }

        @Override
        public String title() {
            return "writing to " + name;
        }

        @Override
        public void open() throws IOException {
            opened = true;
            sink.open();
        }

        @Override
        public void write(Batch rows) throws IOException {
            uncommitted = true;
            sink.write(rows);
        }

        @Override
        public void idle(boolean lasting) throws IOException {
            if (lasting && uncommitted) {
                finish();
            }
        }

        @Override
        public void finish() throws IOException {
            uncommitted = false;
            if (opened) {
                sink.commit(sink.prepare());
            }
        }

        @Override
        public void close(Query.Status status) throws IOException {
            if (opened) {
                sink.close();
            }
        }
    }
}
