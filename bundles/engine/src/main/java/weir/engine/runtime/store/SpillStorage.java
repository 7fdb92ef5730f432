package weir.engine.runtime.store;

import java.io.IOException;

/** Where bytes wait on disk. Any thread may call it, and an interrupt breaks nothing. */
public interface SpillStorage {
    /** @param rows how many rows are lost if the bytes are */
    SpilledBytes put(byte[] bytes, long rows) throws IOException;

    /** One that a checkpoint names. */
    SpilledBytes find(String name);

    /** Bytes that never change. */
    interface SpilledBytes {
        String name();

        long rows();

        byte[] read() throws IOException;

        void release();
    }
}
