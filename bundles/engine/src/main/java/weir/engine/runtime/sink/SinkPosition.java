package weir.engine.runtime.sink;

import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * Where a sink stands before the first commit batch that waits for it.
 *
 * @param prepared what the sink gave for that place; empty if it cannot tell which commits stand
 * @param columns what it was made for
 * @param foreign whether it had other options then
 */
record SinkPosition(ImmutableStateBytes prepared, SinkColumns columns, boolean foreign) {
    SinkPosition(byte[] prepared, SinkColumns columns) {
        this(new ImmutableStateBytes(prepared), columns, false);
    }
}
