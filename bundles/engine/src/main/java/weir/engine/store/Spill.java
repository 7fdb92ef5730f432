package weir.engine.store;

import java.io.IOException;

/** Where bytes wait on disk. Any thread may call it, and an interrupt breaks nothing. */
public interface Spill {
    Chunk put(byte[] bytes) throws IOException;

    /** One that a checkpoint names. */
    Chunk find(String name);

    /** Bytes that never change. */
    interface Chunk {
        String name();

        byte[] read() throws IOException;

        void release();
    }
}
